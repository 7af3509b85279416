// Finds the session that is calling a tool.
import { setTimeout as pause } from 'node:timers/promises';
import type { Caller } from '../agents/agent';
import { whyUnreadable } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { clip, oneLine } from '../base/text';
import { describeAge } from '../base/time';
import { meantAmong } from '../health/meant';
import type { SessionView } from '../health/session-view';
import { activeAt } from '../health/status';
import { redact } from '../secrets/redact';

export interface CallerContext {
  /** The workspace's folders. */
  roots: string[];
  caller: Caller;
  /** The workspace's sessions as they are now: the recent ones, or all whose id starts so. */
  sessions(idPrefix?: string): Promise<SessionView[]>;
  /** Milliseconds before each look for the caller: an agent may start a call before it has written it down. */
  waits?: number[];
}

const MOST_CANDIDATES = 6;
export const WAITS = [0, 50, 100, 150, 300, 600, 800, 1000];

/** The session that the `session` argument names, else the one that is calling. Otherwise an error lists the candidates. */
export async function callingSession(context: CallerContext, tool: string, named?: string): Promise<SessionView> {
  if (named !== undefined) return namedSession(context, named.trim());
  const { agent, sessionId } = context.caller;
  const unreadable = whyUnreadable(agent);
  if (unreadable) throw new SurfError(`${unreadable} Tell the user to run surf doctor.`);
  for (const wait of (agent ?? sessionId) === undefined ? [] : (context.waits ?? WAITS)) {
    await pause(wait);
    const view = await sessionShowingCall(context, tool);
    if (view) return view;
  }
  const view = await sessionOfServer(context);
  if (view) return view;
  const why =
    sessionId === undefined
      ? 'Cannot tell which session is calling.'
      : 'Your session has not been saved in this workspace yet, which can take a minute. Try again later.';
  throw askForSession(why, meantAmong(await context.sessions()));
}

async function namedSession(context: CallerContext, id: string): Promise<SessionView> {
  const views = await context.sessions(id);
  const exact = views.filter((view) => view.id === id || view.key === id);
  const view = only(exact) ?? only(views);
  if (view) return view;
  const quoted = `"${redact(id)}"`;
  throw views.length > 0
    ? askForSession(`Several sessions' ids start with ${quoted}.`, views)
    : askForSession(`No session here has the id ${quoted}.`, await context.sessions());
}

/** By what the call carries, which cannot be stale; else by what the agent's transcripts show at this moment. */
async function sessionShowingCall(context: CallerContext, tool: string): Promise<SessionView | undefined> {
  const { agent, sessionId, callId, startedFor } = context.caller;
  if (sessionId !== undefined) return sessionWithId(context, sessionId);
  const views = (await context.sessions()).filter((view) => view.agent === agent);
  if (callId !== undefined) return only(views.filter(({ session }) => session.running.some(({ id }) => id === callId)));
  const atWork = views.filter(isInTurn);
  const asking = atWork.filter(({ session }) => session.running.some(({ name }) => name.endsWith(tool)));
  if (startedFor === undefined) return only(asking) ?? only(atWork);
  return atWork.find(({ id }) => id === startedFor) ?? only(asking);
}

/** No transcript shows the call, as when a subagent makes it. */
async function sessionOfServer(context: CallerContext): Promise<SessionView | undefined> {
  const { sessionId, callId, startedFor } = context.caller;
  const view = startedFor === undefined ? undefined : await sessionWithId(context, startedFor);
  // A session at rest did not make a call that has ids of its own: it was cleared, and the server has outlived it.
  return view && (isInTurn(view) || (sessionId ?? callId) === undefined) ? view : undefined;
}

async function sessionWithId(context: CallerContext, id: string): Promise<SessionView | undefined> {
  return only((await context.sessions(id)).filter((view) => view.id === id));
}

function isInTurn({ live, session }: SessionView): boolean {
  return live && session.activity === 'working';
}

function only(views: SessionView[]): SessionView | undefined {
  return views.length === 1 ? views[0] : undefined;
}

function askForSession(why: string, candidates: SessionView[]): UsageError {
  if (candidates.length === 0) return new UsageError(`${why} No session was found here, so there is nothing to go by.`);
  const rows = candidates.slice(0, MOST_CANDIDATES).map((view) => {
    const age = describeAge(activeAt(view), Date.now());
    return `- ${view.id} (${view.agentName}, ${age}): ${clip(oneLine(view.title), 60)}`;
  });
  const rest = candidates.length > rows.length ? [`- and ${candidates.length - rows.length} older`] : [];
  const advice = 'If one of these is surely yours, call again with its id as "session". If in doubt, ask the user.';
  return new UsageError([`${why} ${advice}`, ...rows, ...rest].join('\n'));
}
