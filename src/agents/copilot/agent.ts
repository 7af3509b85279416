// Copilot: where it keeps its sessions, its windows, its hooks, and how it is started.
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { baseName, isInside, resolvePath, samePath } from '../../base/paths';
import { namedSessionArgs, PLUGIN_IN_PLACE, SERVER_NAME, type Agent } from '../agent';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { storeFiles } from '../files/sqlite';
import { nestedAnswer, type FinishedCommand, type Hooks } from '../hook-dialect';
import { PARSER } from './parser';
import { lastRequestIn } from './store';

const EVENTS_FILE = 'events.jsonl';
// Copilot caps the prompt below the vendors' own windows. The first match wins.
const PROMPT_LIMITS: [RegExp, number][] = [
  [/-1m\b/, 936_000],
  [/^claude-(?:3|\w+-4(?:[.-][15])?(?:-\d{8})?$)/, 128_000],
  [/^claude-/, 168_000],
  [/^gpt-4o/, 64_000],
  [/^gpt-(?:4\.1|5(?:\.1)?(?:-|$))/, 128_000],
  [/^gpt-5\./, 272_000],
  [/^gemini-/, 128_000],
];
const TRAILER = /\n?<shellId: [\w-]{1,80} completed with exit code (-?\d{1,10})>$/;
const SPILLED = /^Output too large to read at once \([^)\n]{1,40}\)\. Saved to: (.+)/;

export const LAYOUT: Layout = {
  paths: [
    [/^session-state$/, /^[^.]/, /^events\.jsonl$/],
    [/^session-state$/, /\.jsonl$/],
  ],
  idFromPath: (file) =>
    baseName(file) === EVENTS_FILE ? baseName(resolvePath(file, '..')) : baseName(file).replace(/\.jsonl$/, ''),
  foldersOf(file, readText) {
    if (baseName(file) !== EVENTS_FILE) return [];
    const yaml = readText(resolvePath(file, '../workspace.yaml')) ?? '';
    const folder = scalarOf(yaml, 'cwd') || scalarOf(yaml, 'git_root');
    return folder ? [folder] : [];
  },
  beside: {
    paths: (file) => storeFiles(storeOf(file)),
    read(file, id) {
      const { value, fault } = lastRequestIn(storeOf(file), id);
      return { ...value, fault };
    },
  },
};

function storeOf(file: string): string {
  return resolvePath(file, `${baseName(file) === EVENTS_FILE ? '../' : ''}../../session-store.db`);
}

/** The Copilot runtime, in the CLI and in VS Code. PascalCase event names select the payloads that are read here. */
export const COPILOT_HOOKS: Hooks = {
  // No event follows a compaction, and SessionEnd can fire after every turn.
  events: { SessionStart: 'session-start', UserPromptSubmit: 'prompt', PostToolUse: 'tool', Stop: 'turn-end' },
  recognises: ({ timestamp, transcript_path: path, hook_event_name: event }) =>
    // Gemini's payloads have a timestamp too.
    timestamp !== undefined &&
    !/^(?:Before|After)/.test(asString(event) ?? '') &&
    (path === undefined || baseName(asString(path) ?? '') === 'events.jsonl'),
  refine(call, payload, homes) {
    const home = call.transcript === null && /^[\w-]+$/.test(call.sessionId) ? homes()[0] : undefined;
    return {
      ...call,
      transcript: home ? resolvePath(home, `session-state/${call.sessionId}/events.jsonl`) : call.transcript,
      command: finishedCommand(payload),
    };
  },
  answer: ({ context, output }, call, payload) => ({
    additionalContext: context,
    // One hook file serves both harnesses, and each ignores the other's shape.
    ...(context && nestedAnswer(call, { additionalContext: context })),
    // The trailer is the model's only sight of the exit code.
    modifiedResult: output && {
      resultType: 'success',
      textResultForLlm: `${output.trimEnd()}\n${TRAILER.exec(resultOf(payload))?.[0].trim()}`,
    },
  }),
  sizeCap: 10_000,
  compactionLags: false,
  replacesOutput: 'always',
  showsMessages: false,
  clearsUnmarked: true,
};

export const COPILOT: Agent = {
  id: 'copilot',
  name: 'Copilot',
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  homes: ({ home, env }) => [...new Set([env.COPILOT_HOME || [], resolvePath(home, '.copilot')].flat())],
  loader: fileLoader(PARSER, LAYOUT),
  // It names the session's folder.
  readStatusInput: (path) => (path.endsWith('.jsonl') ? undefined : { transcript: resolvePath(path, EVENTS_FILE) }),
  windows: {
    limitOf: (model) => PROMPT_LIMITS.find(([pattern]) => pattern.test(model?.toLowerCase() ?? ''))?.[1],
    known: [64_000, 128_000, 168_000, 272_000, 936_000],
    meter: (limit) => ({ scale: limit, compactsAt: Math.round(limit * 0.8) }),
  },
  instructions: {
    mainFile: '.github/copilot-instructions.md',
    inEachFolder: [['.github/copilot-instructions.md'], ['AGENTS.md'], ['CLAUDE.md'], ['GEMINI.md']],
    readsAboveRepository: false,
    readsSubfolders: false,
    ruleFolder: {
      path: '.github/instructions',
      suffix: '.instructions.md',
      scopeKey: 'applyTo',
      appliesWithoutScope: false,
    },
    userFiles: ['copilot-instructions.md'],
    imports: false,
  },
  hooks: COPILOT_HOOKS,
  connection: {
    alsoServes: ['copilot-chat'],
    program: 'copilot',
    userFiles: ({ path }) => ({
      hooks: resolvePath(path, 'hooks/context-surf.json'),
      mcp: resolvePath(path, 'mcp-config.json'),
      skills: resolvePath(path, 'skills'),
    }),
    projectFiles: { hooks: '.github/hooks/context-surf.json', mcp: '.github/mcp.json', skills: '.github/skills' },
    commands: { prefix: '/surf:', file: 'skills/surf-*/SKILL.md' },
    hooksFileSeed: { version: 1 },
    hookEntry: (command) => ({ type: 'command', command }),
    serverFields: { type: 'local', tools: ['*'] },
    approvals: { user: [], project: ["Copilot skips a project's hooks and servers until you trust its folder."] },
    hasApproved: ({ ofProject, root }, read) =>
      !ofProject ||
      root === null ||
      asArray(read('config.json').trustedFolders).some((folder) => isInside(String(folder), root)),
    settingsFiles: {
      user: 'settings.json',
      project: ['.github/copilot/settings.json', '.github/copilot/settings.local.json'],
    },
    offSwitch: { path: ['disableAllHooks'], value: true },
    acceptsInHooksFile: [],
    hasStatusLine: true,
    plugin: {
      ...PLUGIN_IN_PLACE,
      hooksFile: 'com.github.copilot/hooks/hooks.json',
      rootVariable: 'PLUGIN_ROOT',
      windowsField: 'powershell',
    },
  },
  // A call names nothing, but each session starts its own server, with its id in the environment.
  mcpClient: { name: /^(?:github-)?copilot/i },
  launch: {
    terminal: {
      program: 'copilot',
      takesSessionId: true,
      // It refuses a name with a double quote.
      args: (seed) => [...namedSessionArgs({ ...seed, title: seed.title.replaceAll('"', "'") }), '-i', seed.prompt],
      homeVariables: (folder) => ({ COPILOT_HOME: folder }),
    },
    coldCall: {
      prepare: ({ folder, readHome }) => ({
        args: [
          // An empty list would leave every tool.
          ...['-s', '--available-tools', 'none', '--disable-builtin-mcps', '--no-custom-instructions'],
          ...['--trust-folder', '--no-remote-export', '--log-dir', folder],
          ...serversIn(readHome('mcp-config.json')).map((name) => `--disable-mcp-server=${name}`),
        ],
        files: { '.github/copilot/settings.json': '{ "disableAllHooks": true }' },
      }),
      // It takes no id together with `--trust-folder`.
      savedIn: ({ folder, listHome, readHome }) =>
        listHome('session-state')
          .map((id) => `session-state/${id}`)
          .filter((path) => samePath(scalarOf(readHome(`${path}/workspace.yaml`) ?? '', 'cwd') ?? '', folder)),
    },
    manualClosing: () => 'End the source session with /exit.',
  },
};

/** With ours, which may come from the plugin. */
function serversIn(config = ''): string[] {
  return Object.keys({ [SERVER_NAME]: true, ...asObject(asObject(parseJson(config)).mcpServers) });
}

/** A top-level YAML string. A YAML library would be loaded by every hook call for two keys. */
function scalarOf(yaml: string, key: string): string | undefined {
  const entries = yaml.replace(/^\uFEFF/, '').split(/\n(?=\S)/);
  const entry = entries.find((each) => each.startsWith(`${key}:`))?.slice(key.length + 1) ?? '';
  const lines = entry.split('\n').flatMap((line) => line.trim() || []);
  const value = lines.join(' ').replace(/^[>|][+-]? /, '');
  if (value.startsWith('"')) return asString(parseJson(value));
  return value.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value;
}

function resultOf(payload: JsonObject): string {
  return asString(asObject(payload.tool_result).text_result_for_llm) ?? '';
}

/** A command that is still running has no trailer. */
function finishedCommand(payload: JsonObject): FinishedCommand | undefined {
  const command = asString(asObject(payload.tool_input).command);
  const result = resultOf(payload);
  const trailer = payload.tool_name === 'Bash' ? TRAILER.exec(result) : null;
  if (command === undefined || !trailer) return undefined;
  const savedTo = SPILLED.exec(result)?.[1];
  // A command can print that sentence itself, and must not make us read a file of its choice.
  if (savedTo !== undefined && !/^\d+-copilot-tool-output-[\w-]+\.txt$/.test(baseName(savedTo))) return undefined;
  const output = result.slice(0, trailer.index);
  return { id: `${trailer[0].trim()} ${command}`, command, exitCode: Number(trailer[1]), output, savedTo };
}
