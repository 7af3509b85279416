// Codex: where it keeps its sessions, its windows, its hooks, and how it is started.
import { parse } from 'smol-toml';
import { attempt } from '../../base/errors';
import { asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import { realPath } from '../../base/workspace';
import {
  handlerGroup,
  modelArgs,
  PLUGIN_ID,
  type Agent,
  type CallPlace,
  type ColdCall,
  type HookPlace,
  type SetupSources,
} from '../agent';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { nestedAnswer } from '../hook-dialect';
import { PARSER } from './parser';

const ROLLOUT = /^rollout-.+\.jsonl(?:\.zst)?$/;
// Codex states 95% of a model's window as the limit, and compacts at 90% of the whole.
const SMALL = 121_600;
const STANDARD = 258_400;
/** Its meter leaves out this much, for the instructions that every thread starts with. */
const BASELINE = 12_000;
const COMPACT_LIMIT = 'model_auto_compact_token_limit';
const REVIEW = 'Codex skips a hook until you trust it: start Codex, type /hooks and approve the Context Surf entries.';

export const LAYOUT: Layout = {
  paths: [
    [/^sessions$/, /^\d{4}$/, /^\d\d$/, /^\d\d$/, ROLLOUT],
    [/^(?:archived_)?sessions$/, ROLLOUT],
  ],
  idFromPath(file) {
    const name = baseName(file);
    // A reverted thread's file has a second id, which names the file and not the thread.
    return /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.exec(name)?.[0] ?? name.replace(/\.jsonl(?:\.zst)?$/, '');
  },
  titleOf(file, id, readText) {
    const home = /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(file)?.[1];
    const index = (home && readText(resolvePath(home, 'session_index.jsonl'))) ?? '';
    // Each renaming appends a line.
    const at = index.lastIndexOf(`"${id}"`);
    if (at === -1) return undefined;
    const end = index.indexOf('\n', at);
    const entry = asObject(parseJson(index.slice(index.lastIndexOf('\n', at) + 1, end === -1 ? undefined : end)));
    return entry.id === id ? asString(entry.thread_name) : undefined;
  },
  isArchived: (file) => /[\\/]archived_sessions[\\/][^\\/]+$/.test(file),
};

export const CODEX: Agent = {
  id: 'codex',
  name: 'Codex',
  packetTitle: 'Codex Context Handoff',
  sessionVariable: 'CODEX_THREAD_ID',
  homes({ home, env }) {
    const usual = resolvePath(home, '.codex');
    return [...new Set([env.CODEX_HOME?.trim() || usual, usual])];
  },
  loader: fileLoader(PARSER, LAYOUT),
  windows: {
    limitOf(model) {
      if (model === null || !/^gpt-[56]/.test(model)) return undefined;
      return model.includes('spark') ? SMALL : STANDARD;
    },
    known: [SMALL, STANDARD, 475_000, 950_000],
    meter: (limit, _model, setup) => ({
      scale: limit,
      floor: limit > BASELINE * 2 ? BASELINE : 0,
      compactsAt: Math.min(Math.round((limit * 90) / 95), setup.seenToCompactAt ?? setup.compactsAt ?? Infinity),
    }),
    readSetup(sources) {
      const own = sources.cwd ? compactLimitIn(`${sources.cwd}/.codex/config.toml`, sources) : undefined;
      return { compactsAt: own ?? compactLimitIn(`${sources.home}/config.toml`, sources) };
    },
  },
  instructions: {
    mainFile: 'AGENTS.md',
    inEachFolder: [['AGENTS.override.md', 'AGENTS.md']],
    readsAboveRepository: false,
    readsSubfolders: true,
    userFiles: ['AGENTS.override.md', 'AGENTS.md'],
    imports: false,
  },
  hooks: {
    events: {
      SessionStart: 'session-start',
      UserPromptSubmit: 'prompt',
      PostToolUse: 'tool',
      Stop: 'turn-end',
      SessionEnd: 'session-end',
    },
    recognises: (payload) => baseName(asString(payload.transcript_path) ?? '').startsWith('rollout-'),
    refine: (call) => call,
    // A field that Codex does not know fails the hook.
    answer: ({ context }, call) => nestedAnswer(call, { additionalContext: context }),
    sizeCap: 10_000,
    compactionLags: false,
    // A replacement hides the exit code, and in code mode it is ignored or makes the script throw.
    replacesOutput: 'never',
    showsMessages: true,
  },
  connection: {
    program: 'codex',
    userFiles: ({ path }) => ({
      hooks: resolvePath(path, 'hooks.json'),
      mcp: resolvePath(path, 'config.toml'),
      skills: resolvePath(path, 'skills'),
    }),
    projectFiles: { hooks: '.codex/hooks.json', mcp: '.codex/config.toml', skills: '.codex/skills' },
    // Not the plugin's name, because Codex loads neither of two skills that share one.
    commands: { prefix: '$surf-', file: 'skills/surf-*/SKILL.md' },
    // Codex warns about a longer timeout for SessionEnd.
    hookEntry: (command, eventName) => handlerGroup(command, { timeout: eventName === 'SessionEnd' ? 3 : 30 }),
    // A server gets only the variables that are named, and ours needs this one to find the sessions.
    serverFields: { env_vars: ['CODEX_HOME'] },
    approvals: { user: [REVIEW], project: ['Codex reads .codex/ only in a project that you have trusted.', REVIEW] },
    hasApproved: ({ places }, read) => places.every((hook) => isTrusted(hook, read('config.toml'))),
    approvalsLapse: true,
    settingsFiles: { user: 'config.toml', project: ['.codex/config.toml'] },
    offSwitch: { path: ['features', 'hooks'], value: false },
    acceptsInHooksFile: [],
    plugin: {
      hooksFile: 'hooks/codex.json',
      rootVariable: 'PLUGIN_ROOT',
      windowsField: 'commandWindows',
      verbs: { add: 'add', remove: 'remove' },
      switchPath: ['plugins', PLUGIN_ID, 'enabled'],
      runsFrom: { copies: 'plugins/cache/context-surf/surf' },
    },
  },
  // One server answers all the threads of an app server.
  mcpClient: { name: /^codex/i, sessionKey: 'threadId', parentKey: 'sessionId' },
  launch: {
    terminal: {
      program: 'codex',
      args: ({ isInteractive, model, prompt }) => [...(isInteractive ? [] : ['exec']), ...modelArgs(model), prompt],
      homeVariables: (folder) => ({ CODEX_HOME: folder }),
    },
    coldCall: { prepare: prepareColdCall },
    threads: {
      serverArgs: ['app-server'],
      openArgs: (threadId, { model, prompt }) => ['resume', ...modelArgs(model), threadId, prompt],
      openCommand: (threadId) => `codex resume ${threadId}`,
      archiveArgs: (threadId) => ['archive', '--remote', 'unix://', threadId],
      view: { extension: 'openai.chatgpt', path: (threadId) => `/local/${threadId}` },
    },
    manualClosing: (threadId) =>
      `Archive the source where it is open, or close it there and run: codex archive ${threadId}`,
  },
};

/** Only naming each server switches it off. `--ignore-user-config` would drop the user's provider too. */
function prepareColdCall({ folder, instructions, readHome }: CallPlace): ReturnType<ColdCall['prepare']> {
  // Codex itself names a fault in its configuration.
  const servers = Object.keys(asObject(attempt(() => parse(readHome('config.toml') ?? '').mcp_servers)));
  const features = ['hooks', 'plugins', 'apps', 'shell_tool', 'view_image', 'multi_agent', 'goals'];
  const settings = [
    'web_search=disabled',
    'notify=[]',
    'project_doc_max_bytes=0',
    'skills.include_instructions=false',
    `model_instructions_file=${JSON.stringify(resolvePath(folder, 'instructions.md'))}`,
    `mcp_servers={${servers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join()}}`,
  ];
  return {
    args: [
      ...['exec', '--ephemeral', '--skip-git-repo-check', '-s', 'read-only'],
      ...features.flatMap((name) => ['--disable', name]),
      ...settings.flatMap((setting) => ['-c', setting]),
      '-',
    ],
    files: { 'instructions.md': instructions },
  };
}

function isTrusted({ source, event, group, index }: HookPlace, config: JsonObject): boolean {
  const place = `:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${group}:${index}`;
  return Object.entries(asObject(asObject(config.hooks).state)).some(([key, value]) => {
    const { trusted_hash: hash, enabled } = asObject(value);
    if (!key.endsWith(place) || !hash || enabled === false) return false;
    const named = key.slice(0, -place.length);
    return named === source || realPath(named) === realPath(source);
  });
}

function compactLimitIn(path: string, sources: SetupSources): number | undefined {
  const text = sources.text(path);
  if (!text?.includes(COMPACT_LIMIT)) return undefined;
  try {
    const config = parse(text);
    const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
    const limit = Number(profile[COMPACT_LIMIT] ?? config[COMPACT_LIMIT]);
    return limit > 0 ? limit : undefined;
  } catch {
    sources.onFault(path);
    return undefined;
  }
}
