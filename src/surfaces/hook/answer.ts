// A full hook call: it judges the session, says what is due, and keeps the checkpoint and the session log.
import { existsSync } from 'node:fs';
import { SERVER_NAME } from '../../agents/agent';
import { readHookCall, type HookCall, type HookDialect } from '../../agents/hook-dialect';
import { agentById, dialectOf } from '../../agents/list';
import { sessionExists } from '../../agents/sessions';
import { readCache, writeCache } from '../../base/cache';
import { describeError, SurfError } from '../../base/errors';
import { logFault, thisMachine } from '../../base/home';
import { readJournal, sessionJournal } from '../../base/journal';
import { isObject, parseJson, type JsonObject } from '../../base/json';
import { loadSettings } from '../../base/settings';
import { plainText } from '../../base/text';
import { workspaceRoot } from '../../base/workspace';
import { checkpointDue, writeCheckpoint } from '../../handoff/checkpoint';
import { removeExpired } from '../../handoff/expiry';
import { secureHandoffs } from '../../handoff/worktrees';
import { recordedEnd, recordPresence, recordSetup, viewSession } from '../../health/session-view';
import { isSecondHook } from '../../install/connected';
import { noteHookRan, surfProgram, TRIAL } from '../../install/launchers';
import { hasRecord, isFirstToSay, readBudgetFor, roomIn, type HookContext, type Told } from '../../mode/hook-context';
import { condenseInHook, isInMode, keepSessionLog } from '../../mode/in-hook';
import {
  readSession,
  sessionKey,
  type ReadMemory,
  type SessionReading,
  type TrackedSession,
} from '../../record/read-session';
import type { Session } from '../../record/session';
import { redact } from '../../secrets/redact';
import { noteHost } from '../../transfer/fate';
import { takeSourceWarning } from '../../transfer/journal';
import { arrivingWork, followArrival, type LoadTransfers } from './arrival';
import { causeOfStart, greeting } from './greeting';
import { healthMessage, userWarning } from './health-message';
import { keepList } from './keep-list';
import { limitsName, type QuietLimits } from './quick';
import { quietLimitsOf } from './quiet-limits';

// The status line needs the same code, so it shares this bundle.
export { fullLine } from '../statusline/full';

/**
 * What to print for one hook call, or undefined for silence. Input that cannot be understood throws.
 * `installedFor` is the agent whose settings named the hook.
 */
export async function answerHook(
  input: string,
  installedFor: string | undefined,
  load: LoadTransfers,
): Promise<JsonObject | string | undefined> {
  if (installedFor === TRIAL) return { name: SERVER_NAME };
  const payload = parsePayload(input);
  const dialect = dialectOf(payload, installedFor);
  if (!dialect) throw new SurfError('the input is from no agent that Context Surf knows');
  const call = readHookCall(dialect, payload, () => agentById(dialect.agent)?.homes(thisMachine()) ?? []);
  if (typeof call === 'string') throw new SurfError(call);
  if (!call || attempt(() => isSecondHook(dialect.agent, call))) return undefined;
  attempt(() => noteHookRan(dialect.agent));
  if (call.subagent && !call.command) return undefined;

  const memory: ReadMemory = new Map();
  const hook = gather(call, dialect, memory);
  if (call.event !== 'tool' && hook.root !== null)
    for (const problem of secureHandoffs(hook.root)) logFault('hook', problem);
  const { command } = call;
  const output = command && attempt(() => (isInMode(hook) ? condenseInHook(hook, command) : undefined));
  if (call.subagent) return output ? dialect.answer({ output }, call, payload) : undefined;
  hook.view = (await followArrival(hook, load).catch(logHookFault)) ?? hook.view;
  // A compaction that fails is tried again, so this is said each time.
  if (call.event === 'before-compaction')
    return hook.view && hasRecord(hook) ? asAnswer(keepList(hook.view), dialect) : undefined;
  const { toAgent, toUser } = await actOnSession(hook, load);
  attempt(() => saveLimits(limitsName(payload, installedFor), hook, [...memory.values()][0]));
  if (call.event === 'session-start') attempt(removeExpired);
  const answer =
    toAgent || output ? dialect.answer({ context: toAgent || undefined, output }, call, payload) : undefined;
  return toUser ? { ...answer, systemMessage: toUser } : answer;
}

function saveLimits(name: string, hook: HookContext, reading: SessionReading | undefined): void {
  const before = readCache<QuietLimits | null>(name);
  const limits = quietLimitsOf(hook, reading, before);
  if (limits ?? before) writeCache(name, limits);
}

export function logHookFault(error: unknown): void {
  logFault('hook', describeError(error));
}

/** The parser's own message would quote the input, which can hold secrets. */
function parsePayload(input: string): JsonObject {
  if (input.trim() === '') throw new SurfError('the input is empty');
  const payload = parseJson(input);
  if (isObject(payload)) return payload;
  throw new SurfError(`the input (${input.length} characters) is cut off, or no JSON object`);
}

function gather(call: HookCall, dialect: HookDialect, memory: ReadMemory): HookContext {
  const read = attempt(() => readTranscript(call, dialect, memory));
  const tracked = read?.problem === undefined ? read : undefined;
  // The session belongs where it started, wherever its shell has gone since.
  const folder = [read?.session.cwd, call.cwd].find((path) => path && existsSync(path));
  const root = folder ? workspaceRoot(folder) : null;
  const { settings } = loadSettings(root);
  const key = tracked?.key ?? sessionKey(dialect.agent, call.sessionId);
  if (!call.subagent) attempt(() => recordReports(key, call, dialect, tracked));
  const reported = tracked && { ...tracked, session: asReported(tracked.session, call, dialect) };
  const view = reported && attempt(() => viewSession(reported, root, settings));
  const hasTranscript = read !== undefined && !read.isBlank;
  return { call, dialect, key, root, settings, view, hasTranscript, now: Date.now() };
}

function readTranscript(
  { transcript }: HookCall,
  dialect: HookDialect,
  memory: ReadMemory,
): TrackedSession | undefined {
  if (transcript === null || !sessionExists(transcript)) return undefined;
  const tracked = readSession(transcript, {
    budgetMs: readBudgetFor(transcript),
    memory,
    agent: agentById(dialect.agent),
  });
  if (tracked.problem && !tracked.partial && !tracked.isBlank) logFault('hook', tracked.problem);
  return tracked;
}

/** What only a hook gets to know: the window, the agent's environment and process, and that its program has ended. */
function recordReports(
  key: string,
  { window: limit, event, cause }: HookCall,
  { agent }: HookDialect,
  tracked?: TrackedSession,
): void {
  recordSetup(key, agent, { window: limit, model: tracked?.session.model ?? null });
  const journal = readJournal(sessionJournal(key));
  const hasEnded = event === 'session-end';
  const isBack = event !== 'tool' && event !== 'turn-end' && recordedEnd(journal) !== undefined;
  const isCleared = hasEnded && cause === 'clear';
  if (hasEnded || isBack) recordPresence(key, hasEnded, tracked?.session.turns ?? null, { isCleared });
  noteHost(key, event === 'session-start');
}

async function actOnSession(hook: HookContext, load: LoadTransfers): Promise<Told> {
  const { call, dialect } = hook;
  const cause = attempt(() => causeOfStart(hook));
  const arrived = await arrivingWork(hook, cause, load).catch(logHookFault);
  const health = attempt(() => healthMessage(hook));
  const warning = attempt(() => userWarning(hook));
  const messages = [
    arrived?.toAgent,
    health?.text,
    warning && !dialect.showsMessages && `Tell the user this, in one line: ${warning}`,
    attempt(() => sourceWarning(hook)),
    !arrived?.isPacket && attempt(() => greeting(hook, cause, health?.isHealthCheck ?? false)),
  ].filter((text) => typeof text === 'string');
  if (messages.some((text) => /[( ]surf (?:checkpoint|handoff|recall|status)\b/.test(text)))
    messages.push(attempt(() => whereSurfIs(hook)) ?? '');
  if (call.event !== 'tool' || health) attempt(() => refreshCheckpoint(hook));
  attempt(() => isInMode(hook) && keepSessionLog(hook));
  const toUser = dialect.showsMessages ? (arrived?.toUser ?? warning) : undefined;
  return {
    toAgent: asAnswer(messages.filter(Boolean).join('\n\n'), dialect),
    toUser: toUser && asAnswer(toUser, dialect),
  };
}

/** The editor and the hook both checkpoint; whichever runs second skips it. */
function refreshCheckpoint(hook: HookContext): void {
  const { view, settings } = hook;
  const reason = view && checkpointDue(view, settings);
  if (reason && hasRecord(hook)) writeCheckpoint(view, { reason });
}

/** Said once, and again after each compaction. */
function whereSurfIs(hook: HookContext): string | undefined {
  const program = surfProgram();
  const isDue = program !== 'surf' && isFirstToSay(hook, 'where', hook.view?.session.compactionCount ?? 0);
  return isDue ? `surf is not on the PATH here. Run it as ${program}` : undefined;
}

function sourceWarning({ call, root, view }: HookContext): string | undefined {
  const warning = call.heard && view && root !== null ? takeSourceWarning(root, view) : undefined;
  return warning && `Context Surf: this session is the source of a handoff. ${warning} Tell the user.`;
}

/** One step that fails must not silence the others. */
function attempt<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    logHookFault(error);
    return undefined;
  }
}

/** The session with the event that the agent is reporting, which its transcript may not show yet. */
function asReported(session: Session, { event }: HookCall, dialect: HookDialect): Session {
  if (event === 'turn-end' && session.activity === 'working') return { ...session, activity: 'done' };
  // The context figure is unknown from a recorded compaction until the next request.
  const showsCompaction = session.compactionCount > 0 && (!dialect.compactionLags || session.tokens === null);
  if (event !== 'compaction' || showsCompaction) return session;
  return { ...session, compactionCount: session.compactionCount + 1, tokens: null, toolCallsSinceCompaction: 0 };
}

/** `text`, redacted, and cut between characters where its UTF-8 would come near the agent's cap. */
export function asAnswer(whole: string, dialect: Pick<HookDialect, 'sizeCap'>): string {
  const [text, room] = [redact(plainText(whole)), roomIn(dialect)];
  if (Buffer.byteLength(text) <= room) return text;
  return `${text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read)}…`;
}
