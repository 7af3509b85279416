import { existsSync, statSync } from 'node:fs';
import { readHookCall, type HookCall, type HookDialect } from '../../agents/hook-dialect';
import { agentById, dialectOf } from '../../agents/list';
import { describeError, SurfError } from '../../base/errors';
import { MEGABYTE } from '../../base/files';
import { logFault, thisMachine } from '../../base/home';
import { appendEntry, entriesOf, readJournal, sessionJournal } from '../../base/journal';
import { isObject, parseJson, type JsonObject } from '../../base/json';
import { loadSettings } from '../../base/settings';
import { plainText } from '../../base/text';
import { workspaceRoot } from '../../base/workspace';
import { ENVIRONMENT_ENTRY, isEndRecorded, recordPresence, viewSession, WINDOW_ENTRY } from '../../health/session-view';
import { noteHookRan } from '../../install/launchers';
import type { Firing } from '../../mode/hook-context';
import { readSession, sessionKey, type TrackedSession } from '../../record/read-session';
import type { Session } from '../../record/session';
import { redact } from '../../secrets/redact';
import { takeSourceWarning } from '../../transfer/journal';
import { condensedOutput, keepSessionLog } from './context-mode';
import { greeting } from './greeting';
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
  const call = readHookCall(dialect, payload, () => agentById(dialect.agent)?.homes(thisMachine()) ?? []);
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
  const checkpoints = require('../../handoff/checkpoint') as typeof import('../../handoff/checkpoint');
  if (view) checkpoints.refreshCheckpointIfDue(view, settings);
}

function whereSurfIs(): string | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  const program = (require('../../install/launchers') as typeof import('../../install/launchers')).surfProgram();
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

/** The session with the event that the agent is reporting, which its transcript may not show yet. */
export function asReported(session: Session, { event }: HookCall, dialect: HookDialect): Session {
  if (event === 'turn-end' && session.activity === 'working') return { ...session, activity: 'done' };
  // The context figure is unknown from a recorded compaction until the next request.
  const showsCompaction = session.compactionCount > 0 && (!dialect.compactionLags || session.tokens === null);
  if (event !== 'compaction' || showsCompaction) return session;
  return { ...session, compactionCount: session.compactionCount + 1, tokens: null, toolCallsSinceCompaction: 0 };
}

const MARK = '…';
/** Agents count the wrapping that they put around the text too. */
const HEADROOM = 500;

/** `text`, cut between characters where its UTF-8 would come near `cap` bytes. */
export function fitBytes(text: string, cap: number): string {
  const room = cap - HEADROOM;
  if (Buffer.byteLength(text) <= room) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read) + MARK;
}
