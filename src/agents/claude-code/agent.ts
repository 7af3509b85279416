// Claude Code: where it keeps its sessions, its windows, its hooks, and how it is started.
import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import {
  handlerGroup,
  namedSessionArgs,
  PLUGIN_IN_PLACE,
  type Agent,
  type AgentSetup,
  type Meter,
  type SetupSources,
} from '../agent';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { nestedAnswer, type FinishedCommand } from '../hook-dialect';
import { PARSER, WIDE } from './parser';
import { SHELL_TOOLS } from './tools';

const STANDARD = 200_000;
const LARGE = 1_000_000;
/** The room that the client keeps free for a reply, and with it the room for the summary. */
const REPLY_RESERVE = 20_000;
const RESERVE = 33_000;
/** These models have the large window, but the client meters and compacts them as if it were 400k. */
const METERED_EARLY = /(?:opus|sonnet)-5-6/;
const EARLY_SCALE = 400_000;
/** A compaction below this was forced by one huge result, and says nothing about the window. */
const EARLIEST_COMPACTION = 100_000;

export const LAYOUT: Layout = {
  // Older clients put `agent-<id>.jsonl`, a subagent's file, beside the sessions.
  paths: [[/^projects$/, /./, /^(?!agent-).+\.jsonl$/]],
  idFromPath: (file) => baseName(file).replace(/\.jsonl$/, ''),
};

/** Gateways write `anthropic/claude-opus-4.7`. */
const plainName = (model: string | null): string => (model ?? '').toLowerCase().replace(/(\d)\.(\d)/g, '$1-$2');

export const CLAUDE_CODE: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  shellMarker: 'CLAUDECODE',
  homes({ home, env }) {
    const config = env.XDG_CONFIG_HOME || resolvePath(home, '.config');
    const usual = [resolvePath(home, '.claude'), resolvePath(config, 'claude')];
    const moved = env.CLAUDE_CONFIG_DIR?.trim();
    return moved ? [...new Set([moved, ...usual])] : usual;
  },
  loader: fileLoader(PARSER, LAYOUT),
  openSessions: { folder: 'sessions', idKey: 'sessionId' },
  readStatusInput: (transcript, payload) =>
    transcript.endsWith('.jsonl') ? { transcript, window: windowIn(payload) } : undefined,
  windows: {
    limitOf,
    known: [STANDARD, LARGE],
    meter,
    readSetup,
    variables:
      /^(?:CLAUDE_CODE_(?:AUTO_COMPACT_WINDOW|DISABLE_1M_CONTEXT|USE_BEDROCK)|CLAUDE_AUTOCOMPACT_PCT_OVERRIDE|ANTHROPIC_MODEL|DISABLE_(?:AUTO_)?COMPACT)$/,
  },
  instructions: {
    mainFile: 'CLAUDE.md',
    inEachFolder: [['CLAUDE.md'], ['.claude/CLAUDE.md'], ['CLAUDE.local.md']],
    readsAboveRepository: true,
    readsSubfolders: true,
    ruleFolder: { path: '.claude/rules', suffix: '.md', scopeKey: 'paths', appliesWithoutScope: true },
    userFiles: ['CLAUDE.md'],
    imports: true,
  },
  hooks: {
    events: {
      SessionStart: 'session-start',
      UserPromptSubmit: 'prompt',
      PostToolUse: 'tool',
      PostToolUseFailure: 'tool',
      PreCompact: 'before-compaction',
      Stop: 'turn-end',
      SessionEnd: 'session-end',
    },
    recognises: (payload) =>
      /[\\/]projects[\\/][^\\/]+[\\/][\da-f-]{36}\.jsonl$/.test(asString(payload.transcript_path) ?? ''),
    refine: (call, payload) => ({
      ...call,
      window: windowIn(payload),
      command: finishedCommand(payload),
    }),
    answer: ({ context, output }, call) =>
      nestedAnswer(call, {
        additionalContext: context,
        // Anything less than the whole object is ignored.
        updatedToolOutput: output && { stdout: output, stderr: '', interrupted: false, isImage: false },
      }),
    sizeCap: 10_000,
    compactionLags: true,
    replacesOutput: 'on-success',
    showsMessages: true,
  },
  connection: {
    program: 'claude',
    userFiles: ({ path, isMoved }, { home, env }) => ({
      hooks: resolvePath(path, 'settings.json'),
      mcp: resolvePath(isMoved || env.CLAUDE_CONFIG_DIR ? path : home, '.claude.json'),
      skills: resolvePath(path, 'skills'),
    }),
    projectFiles: { hooks: '.claude/settings.json', mcp: '.mcp.json', skills: '.claude/skills' },
    commands: { prefix: '/surf:', file: 'commands/surf/*.md' },
    hookEntry: (command, _event, args) => handlerGroup(command, { ...(args && { args }), timeout: 30 }),
    usesBashOnWindows: true,
    serverFields: { type: 'stdio' },
    approvals: {
      user: [],
      project: ['Claude Code asks whether to trust this folder, and whether to use the server in its .mcp.json.'],
    },
    settingsFiles: { user: 'settings.json', project: ['.claude/settings.json', '.claude/settings.local.json'] },
    offSwitch: { path: ['disableAllHooks'], value: true },
    acceptsInHooksFile: ['a byte order mark', 'the encoding UTF-16LE'],
    hasStatusLine: true,
    plugin: {
      ...PLUGIN_IN_PLACE,
      hooksFile: 'hooks/hooks.json',
      rootVariable: 'CLAUDE_PLUGIN_ROOT',
      startsSecondServer: true,
    },
  },
  // Its server lives on after `/clear`, with the old id in its environment.
  mcpClient: { name: /^claude-code/i, callKey: 'claudecode/toolUseId' },
  launch: {
    terminal: {
      program: 'claude',
      takesSessionId: true,
      args: (seed) => [...namedSessionArgs(seed), seed.prompt],
      homeVariables: (folder) => ({ CLAUDE_CONFIG_DIR: folder }),
    },
    coldCall: {
      // `--bare` would switch off the user's sign-in too.
      prepare: ({ instructions }) => ({
        args: ['-p', '--safe-mode', '--tools', '', '--no-session-persistence', '--system-prompt', instructions],
        // Its shells and servers have this, and some versions refuse to start with it.
        env: { CLAUDECODE: null },
      }),
    },
    panel: { extension: 'anthropic.claude-code', path: '/open', parameter: 'prompt' },
    manualClosing: () => 'End the source session with /exit, or close its tab.',
  },
};

function limitOf(model: string | null, { wideModel, isNarrow, isBedrock }: AgentSetup): number | undefined {
  const name = plainName(model);
  if (!/claude|opus|sonnet|haiku/.test(name) && !WIDE.test(name)) return undefined;
  if (isNarrow) return STANDARD;
  if (WIDE.test(name) || (wideModel !== undefined && name.includes(plainName(wideModel)))) return LARGE;
  if ((isBedrock || name.includes('anthropic.claude')) && name.includes('opus-4-8')) return STANDARD;
  return /claude-(?:[a-z]{1,12}-[5-9]|opus-4-[7-9])(?!\d)/.test(name) ? LARGE : STANDARD;
}

function meter(limit: number, model: string | null, setup: AgentSetup): Meter {
  const name = plainName(model);
  if (setup.neverCompacts) return { scale: limit };
  const scale = Math.min(limit, setup.window ?? (METERED_EARLY.test(name) ? EARLY_SCALE : limit));
  const { share = 1, seenToCompactAt: seen = 0 } = setup;
  const compactsAt = Math.min(scale - RESERVE, Math.floor((scale - REPLY_RESERVE) * share));
  if (seen >= EARLIEST_COMPACTION && seen < compactsAt * 0.85) {
    // A flag such as `--autocompact` leaves no other trace. In the standard window the scale is known.
    return { scale: Math.min(scale, Math.max(STANDARD, seen + RESERVE)), compactsAt: seen };
  }
  // The current client let Sonnet 4.5 pass 200k without compacting. A smaller limit is the user's own budget.
  const isUnproven =
    (limit < STANDARD || (limit === STANDARD && name.includes('sonnet-4-5'))) &&
    setup.window === undefined &&
    share === 1;
  return isUnproven || compactsAt < scale / 20 ? { scale } : { scale, compactsAt };
}

function readSetup({ home, cwd, env, json, text }: SetupSources): AgentSetup {
  const project = cwd ? [`${cwd}/.claude/settings.json`, `${cwd}/.claude/settings.local.json`] : [];
  // The last file that sets something decides.
  const layers = [`${home}/settings.json`, ...project].map((file) => json(file));
  const lastSet = (values: unknown[]): unknown => values.findLast((value) => value !== undefined);
  const setting = (key: string): unknown => lastSet(layers.map((layer) => layer[key]));
  const environments = [env, ...layers.map((layer) => asObject(layer.env))];
  const variable = (name: string): string => String(lastSet(environments.map((each) => each[name])) ?? '');
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(variable(name));
  const window = Number(variable('CLAUDE_CODE_AUTO_COMPACT_WINDOW')) || Number(setting('autoCompactWindow')) || 0;
  const percent = Number.parseFloat(variable('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'));
  const model = variable('ANTHROPIC_MODEL') || (asString(setting('model')) ?? '');
  // `/config` writes this one switch into the client's state file, which can be megabytes long.
  const isSwitchedOff = (): boolean =>
    /"autoCompactEnabled":\s*false/.test(text(`${home}/.claude.json`) ?? text(`${home}.json`) ?? '');
  const enabled = setting('autoCompactEnabled');
  const isDisabled = isOn('DISABLE_AUTO_COMPACT') || isOn('DISABLE_COMPACT') || enabled === false;
  return {
    window: window > RESERVE ? window : undefined,
    share: percent > 0 && percent <= 100 ? percent / 100 : undefined,
    wideModel: WIDE.test(model) ? model.replace(WIDE, '').replace(/plan$/, '') : undefined,
    isNarrow: isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT'),
    isBedrock: isOn('CLAUDE_CODE_USE_BEDROCK'),
    neverCompacts: isDisabled || (enabled === undefined && isSwitchedOff()),
  };
}

/** A failing command fires PostToolUseFailure, which has no response and takes no replacement. */
function finishedCommand(payload: JsonObject): FinishedCommand | undefined {
  const response = asObject(payload.tool_response);
  const command = asString(asObject(payload.tool_input).command);
  const stdout = asString(response.stdout);
  if (!SHELL_TOOLS.includes(asString(payload.tool_name) ?? '') || command === undefined || stdout === undefined)
    return undefined;
  // The last two mark an exit code other than 0 that counts as success, such as grep's 1.
  const marks = ['interrupted', 'isImage', 'backgroundTaskId', 'exitMeaning', 'returnCodeInterpretation'];
  if (marks.some((mark) => response[mark])) return undefined;
  return {
    id: asString(payload.tool_use_id) ?? command,
    command,
    exitCode: 0,
    output: [stdout, asString(response.stderr)].filter(Boolean).join('\n'),
    savedTo: asString(response.persistedOutputPath),
  };
}

function windowIn(payload: JsonObject): number | undefined {
  return asNumber(asObject(payload.context_window).context_window_size);
}
