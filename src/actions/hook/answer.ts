import { existsSync, statSync } from 'node:fs';
import { type HookCall, type HookDialect, readHookCall } from '../../agents/hook-dialect';
import { dialectOf } from '../../agents/hook-dialects';
import { agentById } from '../../agents/list';
import { redact } from '../../secrets/redact';
import { logFault } from '../../storage/fault-log';
import { thisMachine } from '../../storage/home';
import { appendEntry, entriesOf, readJournal } from '../../storage/journal';
import { MEGABYTE } from '../../storage/read-text';
import { loadSettings } from '../../storage/settings';
import { describeError, SurfError } from '../../text/errors';
import { isObject, type JsonObject, parseJson } from '../../text/json';
import { plainText } from '../../text/plain';
import { readSession } from '../../tracking/read-session';
import { sessionKey, type TrackedSession } from '../../tracking/tracked';
import { workspaceRoot } from '../../workspace/root';
import { ENVIRONMENT_ENTRY, isEndRecorded, recordPresence, sessionJournal, WINDOW_ENTRY } from '../session-journal';
import { viewSession } from '../session-view';
import { takeSourceWarning } from '../transfer/destination';
import { asReported } from './as-reported';
import { condensedOutput, keepSessionLog } from './context-mode';
import type { Firing } from './firing';
import { fitBytes } from './fit';
import { greeting } from './greeting';
import { noteHookRan } from './last-run';
import { healthMessage } from './health-message';

/** With Node's start and the rest of the call, this keeps a first call on a huge transcript under a second. */
const READ_BUDGET_MS = 450;
/** Below this size only a busy machine uses up the budget, which is no reason to lose a message. */
const ALWAYS_READ = 2 * MEGABYTE;

/**
 * What to print for one hook call, or undefined for silence. Input that cannot be understood throws.
 * `installedFor` is the agent whose settings named the hook.
 */
export async function answerHook(input: string, installedFor?: string): Promise<JsonObject | undefined> {
  const payload = parsePayload(input);
  const dialect = dialectOf(payload, installedFor);
  if (!dialect) throw new SurfError('the input is from no agent that Context Surf knows');
  const call = readHookCall(dialect, payload, () => agentById(dialect.agent)?.locator.homes(thisMachine()) ?? []);
  if (typeof call === 'string') throw new SurfError(call);
  await attempt(() => noteHookRan(dialect.agent));
  if (call.subagent && !call.command) return undefined;

  const firing = await gather(call, dialect);
  const { command } = call;
  const output = command && (await attempt(() => condensedOutput(firing, command)));
  const context = call.subagent ? '' : await actOnSession(firing);
  return context || output ? dialect.answer({ context: context || undefined, output }, call, payload) : undefined;
}

/** The parser's own message would quote the input, which can hold secrets. */
function parsePayload(input: string): JsonObject {
  if (input.trim() === '') throw new SurfError('the input is empty');
  const payload = parseJson(input);
  if (isObject(payload)) return payload;
  throw new SurfError(`the input (${input.length} characters) is cut off, or no JSON object`);
}

async function gather(call: HookCall, dialect: HookDialect): Promise<Firing> {
  const read = await attempt(() => readTranscript(call, dialect));
  const tracked = read?.problem === undefined ? read : undefined;
  // The session belongs where it started, wherever its shell has gone since.
  const folder = [read?.session.cwd, call.cwd].find((path) => path && existsSync(path));
  const root = folder ? workspaceRoot(folder) : null;
  const { settings } = loadSettings(root);
  const key = tracked?.key ?? sessionKey(dialect.agent, call.sessionId);
  if (!call.subagent) await attempt(() => recordReports(key, call, dialect, tracked));
  const reported = tracked && { ...tracked, session: asReported(tracked.session, call, dialect) };
  const view = reported && (await attempt(() => viewSession(reported, root, settings)));
  return { call, dialect, key, root, settings, view, now: Date.now() };
}

async function readTranscript({ transcript }: HookCall, dialect: HookDialect): Promise<TrackedSession | undefined> {
  if (transcript === null || !existsSync(transcript)) return undefined;
  const budgetMs = statSync(transcript).size > ALWAYS_READ ? READ_BUDGET_MS : undefined;
  const tracked = await readSession(transcript, { budgetMs, agent: agentById(dialect.agent) });
  if (tracked.problem && !tracked.partial && !tracked.isBlank) logFault('hook', tracked.problem);
  return tracked;
}

/** What only a hook gets to know: the window, the agent's environment, and that its program has ended. */
function recordReports(
  key: string,
  { window: limit, event }: HookCall,
  { agent }: HookDialect,
  tracked?: TrackedSession,
): void {
  const id = sessionJournal(key);
  const journal = readJournal(id);
  const model = tracked?.session.model ?? null;
  const known = entriesOf(journal, WINDOW_ENTRY).at(-1);
  if (limit && limit > 0 && (known?.limit !== limit || known.model !== model))
    appendEntry(id, WINDOW_ENTRY, { limit, model });
  const wanted = agentById(agent)?.windows.variables;
  const names = Object.keys(process.env).filter((name) => wanted?.test(name));
  const variables = Object.fromEntries(names.sort().map((name) => [name, process.env[name] ?? '']));
  const before = entriesOf(journal, ENVIRONMENT_ENTRY).at(-1)?.variables ?? {};
  if (JSON.stringify(variables) !== JSON.stringify(before)) appendEntry(id, ENVIRONMENT_ENTRY, { variables });
  const hasEnded = event === 'session-end';
  const isBack = event !== 'tool' && event !== 'turn-end' && isEndRecorded(journal);
  if (hasEnded || isBack) recordPresence(key, hasEnded, tracked?.session.turns ?? null);
}

async function actOnSession(firing: Firing): Promise<string> {
  const health = await attempt(() => healthMessage(firing));
  const messages = [
    health?.text,
    await attempt(() => sourceWarning(firing)),
    await attempt(() => greeting(firing, health?.isHealthCheck ?? false)),
  ];
  if (messages.some((text) => text?.includes('(surf '))) messages.push(await attempt(whereSurfIs));
  if (firing.call.event !== 'tool' || health) await attempt(() => refreshCheckpoint(firing));
  await attempt(() => keepSessionLog(firing));
  return fitBytes(redact(plainText(messages.filter(Boolean).join('\n\n'))), firing.dialect.sizeCap);
}

/** Loaded on use, since most calls follow a tool and need none. Of the editor and the hook, the second finds nothing due. */
function refreshCheckpoint({ view, settings }: Firing): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  const checkpoints = require('../handoff/checkpoint') as typeof import('../handoff/checkpoint');
  if (view) checkpoints.refreshCheckpointIfDue(view, settings);
}

function whereSurfIs(): string | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  const program = (require('./surf-program') as typeof import('./surf-program')).surfProgram();
  return program === 'surf' ? undefined : `surf is not on the PATH here. Run it as ${program}`;
}

function sourceWarning({ call, root, view }: Firing): string | undefined {
  const warning = call.heard && view && root !== null ? takeSourceWarning(root, view) : undefined;
  return warning && `Context Surf: this session is the source of a handoff. ${warning} Tell the user.`;
}

/** One step that fails must not silence the others. */
async function attempt<Result>(step: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await step();
  } catch (error) {
    logFault('hook', describeError(error));
    return undefined;
  }
}
