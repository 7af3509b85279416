// Gemini CLI: where it keeps its sessions, its windows, its hooks, and how it is started.
import { asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { baseName, isInside, resolvePath, samePath } from '../../base/paths';
import { handlerGroup, modelArgs, type Agent } from '../agent';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { nestedAnswer } from '../hook-dialect';
import { PARSER } from './parser';

const GEMMA = 256_000;
const DEFAULT = 1_048_576;
/** The settings of a sandboxed session stay in the usual folder. */
const SANDBOXED = /\.cache[\\/](?=\.gemini$)/;
const TRUST = 'Gemini CLI runs no hook in a folder until you trust that folder: answer its trust prompt there.';

export const LAYOUT: Layout = {
  paths: [[/^tmp$/, /^[^.]/, /^chats$/, /^session-.*\.jsonl?$/]],
  idFromPath: (file) => baseName(file).replace(/\.jsonl?$/, ''),
  foldersOf(file, readText) {
    const project = resolvePath(file, '../..');
    const root = readText(resolvePath(project, '.project_root'))?.trim();
    if (root) return [root];
    const readHomeFile = (name: string): unknown =>
      parseJson(readText(resolvePath(project, `../../${name}`))?.trim() ?? '');
    const name = baseName(project);
    const projects = asObject(asObject(readHomeFile('projects.json')).projects);
    if (!/^[0-9a-f]{64}$/.test(name)) return Object.keys(projects).filter((folder) => projects[folder] === name);
    // Old versions name the project by a hash of its path, which can only be matched against known paths.
    const known = new Set([...Object.keys(projects), ...Object.keys(asObject(readHomeFile('trustedFolders.json')))]);
    return [...known].filter((folder) => projectHash(folder) === name);
  },
};

export const GEMINI: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  // The variable replaces the user's home, not the `.gemini` folder. In the macOS sandbox it writes below `.cache`.
  homes: ({ home, env }) =>
    [...new Set([env.GEMINI_CLI_HOME || home, home])].flatMap((base) =>
      ['.gemini', '.cache/.gemini'].map((folder) => resolvePath(base, folder)),
    ),
  loader: fileLoader(PARSER, LAYOUT),
  shellMarker: 'GEMINI_CLI',
  windows: {
    limitOf: (model) => (model?.startsWith('gemma-4') ? GEMMA : DEFAULT),
    known: [GEMMA, DEFAULT, 2_097_152],
    meter: (limit, _model, { share = 0.5 }) => ({ scale: limit, compactsAt: Math.round(limit * share) }),
    readSetup({ home, cwd, json }) {
      const share = [
        cwd ? json(`${cwd}/.gemini/settings.json`) : {},
        json(`${home.replace(SANDBOXED, '')}/settings.json`),
      ]
        .map((settings) => asNumber(asObject(settings.model).compressionThreshold))
        .find((value) => value !== undefined && value > 0 && value <= 1);
      return { share };
    },
  },
  instructions: {
    mainFile: 'GEMINI.md',
    inEachFolder: [['GEMINI.md']],
    readsAboveRepository: false,
    readsSubfolders: true,
    userFiles: ['GEMINI.md'],
    imports: true,
  },
  hooks: {
    // No event marks a compaction: PreCompress fires before every request.
    events: {
      SessionStart: 'session-start',
      BeforeAgent: 'prompt',
      AfterTool: 'tool',
      AfterAgent: 'turn-end',
      SessionEnd: 'session-end',
    },
    recognises: (payload) =>
      /^(?:Before|After)(?:Agent|Tool)$/.test(asString(payload.hook_event_name) ?? '') ||
      /[\\/]chats[\\/]session-[^\\/]+$/.test(asString(payload.transcript_path) ?? ''),
    // A subagent's tool calls look just like the main session's. Context given at a start is dropped after /clear,
    // and in a headless run it is put before the prompt, which a resume then forgets.
    refine: (call) => ({ ...call, heard: call.event === 'prompt' }),
    answer: ({ context }, call) => nestedAnswer(call, { additionalContext: context }),
    sizeCap: 10_000,
    compactionLags: false,
    // A replacement reaches the model as an error.
    replacesOutput: 'never',
    showsMessages: true,
  },
  connection: {
    program: 'gemini',
    userFiles: ({ path }) => ({
      hooks: resolvePath(path, 'settings.json'),
      mcp: resolvePath(path, 'settings.json'),
      skills: resolvePath(path, 'skills'),
    }),
    projectFiles: { hooks: '.gemini/settings.json', mcp: '.gemini/settings.json', skills: '.gemini/skills' },
    commands: { prefix: '/surf:', file: 'commands/surf/*.toml' },
    // Its timeouts are in milliseconds.
    hookEntry: (command) => handlerGroup(command, { name: 'context-surf', timeout: 30_000 }),
    approvals: { user: [TRUST], project: [TRUST] },
    hasApproved: ({ root }, read) => root === null || isTrusted(root, read),
    settingsFiles: { user: 'settings.json', project: ['.gemini/settings.json'] },
    offSwitch: { path: ['hooksConfig', 'enabled'], value: false },
    acceptsInHooksFile: ['comments'],
  },
  // It passes nothing that names the session.
  mcpClient: { name: /^gemini/i },
  launch: {
    terminal: {
      program: 'gemini',
      // It gets no id, because it starts a second session once a folder is trusted. It refuses `-i` without a terminal.
      args: ({ isInteractive, model, prompt }) => [...modelArgs(model), isInteractive ? '-i' : '-p', prompt],
      // The variable names the folder that holds `.gemini`.
      homeVariables: (folder) => ({ GEMINI_CLI_HOME: resolvePath(folder, '..') }),
    },
    coldCall: {
      prepare: ({ folder, instructions }) => ({
        args: ['--skip-trust', '--policy', 'deny.toml', '-e', 'none', '--allowed-mcp-server-names', 'none', '-p', ''],
        files: {
          'instructions.md': instructions,
          'deny.toml': '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
          '.gemini/settings.json': JSON.stringify({
            hooksConfig: { enabled: false },
            skills: { enabled: false },
            tools: { core: [] },
          }),
        },
        env: {
          GEMINI_SYSTEM_MD: resolvePath(folder, 'instructions.md'),
          GEMINI_CLI_TRUST_WORKSPACE: 'true',
          NO_BROWSER: 'true',
        },
      }),
      savedIn({ folder, readHome }) {
        const { projects } = asObject(parseJson(readHome('projects.json') ?? ''));
        // On Windows it keeps the path in lower case.
        const name = asString(Object.entries(asObject(projects)).find(([path]) => samePath(path, folder))?.[1]);
        return name && /^\w[\w-]*$/.test(name) ? [`tmp/${name}`, `history/${name}`] : [];
      },
    },
    manualClosing: () => 'End the source session with /quit.',
  },
};

/** Of the rules for folders around `root`, that for the innermost decides. */
function isTrusted(root: string, read: (file: string) => JsonObject): boolean {
  if (asObject(asObject(read('settings.json').security).folderTrust).enabled === false) return true;
  const [rule] = Object.entries(read('trustedFolders.json'))
    .filter(([folder, trust]) => isInside(trust === 'TRUST_PARENT' ? resolvePath(folder, '..') : folder, root))
    .sort(([one], [other]) => other.length - one.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}

function projectHash(folder: string): string {
  // Loaded on demand: an import would cost every hook call several milliseconds.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(folder).digest('hex');
}
