// Finds the session that a command line means.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { agentById, AGENTS, hasAgentsEnvironment } from '../agents/list';
import { attempt, SurfError, UsageError } from '../base/errors';
import { readText } from '../base/files';
import { asObject } from '../base/json';
import { describeAge } from '../base/time';
import { workspaceRoot } from '../base/workspace';
import { meantAmong, successorsOf } from '../health/meant';
import type { SessionView } from '../health/session-view';
import { sessionInFile, workspaceSessions } from '../health/sessions';
import { activeAt } from '../health/status';
import { readRecord } from '../record/stored-record';
import type { Terminal } from './action';
import { sessionLines } from './status-brief';

interface SessionRequest {
  cwd: string;
  /** An id, `agent:id`, or the start of either. */
  sessionId?: string;
  transcript?: string;
  /** How much of a named `transcript` will be needed. Making the record gives the summary too, in one reading. */
  needs?: 'tail' | 'summary' | 'record';
  /** The sessions whose work it carries on will be read with it, so they are no rivals. */
  withChain?: boolean;
}

export interface SessionChoice {
  /** Undefined when there is no session, or when it could be any of the `candidates`. */
  view?: SessionView;
  candidates: SessionView[];
  problems: string[];
}

/** The sessions that could be meant. It throws only when a session was named and does not exist. */
export async function findSession({
  cwd,
  sessionId,
  transcript,
  needs,
  withChain,
}: SessionRequest): Promise<SessionChoice> {
  if (sessionId !== undefined && transcript !== undefined) {
    throw new UsageError('Name the session by its id or by its transcript, not both.');
  }
  if (transcript !== undefined) {
    const file = resolve(cwd, transcript);
    if (needs === 'record') prepareRecord(file);
    const { view, problems } = await sessionInFile(file, { tailFirst: needs === 'tail' });
    return { view, candidates: [view], problems };
  }
  const root = workspaceRoot(cwd);
  if (sessionId !== undefined) return findById(root, sessionId);
  const callers = await callingSessions(root);
  if (callers.candidates.length > 0) return callers;
  const { views, problems } = await workspaceSessions([root]);
  const live = withoutClosed(views.filter((view) => view.live));
  const meant = meantAmong(views, live);
  const isCovered = (view: SessionView): boolean => successorsOf(view, views).some((later) => meant.includes(later));
  return choiceAmong(withChain ? meant.filter((view) => !isCovered(view)) : meant, problems);
}

/** The one session that is meant. Several are a `UsageError` that lists them, and none is a `SurfError`. */
export function chosenView({ view, candidates }: SessionChoice, cwd: string): SessionView {
  if (view) return view;
  if (candidates.length === 0) {
    throw new SurfError(`No agent session was found in ${workspaceRoot(cwd)}. Name one with --transcript FILE.`);
  }
  throw new UsageError(`Several sessions could be meant. Name one with --session ID:\n${listOf(candidates)}`);
}

/** As `chosenView`, but a person at a terminal picks among several. */
export async function pickedView(choice: SessionChoice, cwd: string, terminal: Terminal): Promise<SessionView> {
  const { candidates } = choice;
  // An agent may run a command in a terminal of its own, where nobody would answer.
  if (candidates.length < 2 || hasAgentsEnvironment() || !terminal.canAsk) return chosenView(choice, cwd);
  const picked = candidates[(await terminal.pick('Which session?', sessionLines(candidates))) ?? -1];
  if (!picked) throw new SurfError('No session was chosen.');
  return picked;
}

/** A transcript need not show that its program has exited or been cleared, but an agent's own list of open sessions does. */
function withoutClosed(live: SessionView[]): SessionView[] {
  const open = live.length > 1 ? live.filter(mayBeOpen) : live;
  return open.length > 0 ? open : live;
}

function mayBeOpen({ agent, file, id, session }: SessionView): boolean {
  const { loader, openSessions } = agentById(agent) ?? {};
  const home = loader?.homeOf(file);
  if (!openSessions || home === undefined || session.activity === 'working') return true;
  const folder = join(home, openSessions.folder);
  const names = (): string[] => readdirSync(folder).filter((name) => name.endsWith('.json'));
  const idIn = (name: string): unknown => asObject(JSON.parse(readText(join(folder, name))))[openSessions.idKey];
  return attempt(() => names().map(idIn).includes(id)) ?? true;
}

async function findById(root: string, id: string): Promise<SessionChoice> {
  if (id.trim() === '') throw new UsageError('The session id is empty.');
  const { views, problems } = await workspaceSessions([root], { idPrefix: id });
  const exact = views.filter((view) => view.id === id || view.key === id);
  if (views.length > 0) return choiceAmong(exact.length > 0 ? exact : views, problems);
  const others = (await workspaceSessions([root])).views;
  const hint = others.length > 0 ? ` Its sessions are:\n${listOf(others)}` : '';
  throw new UsageError(`No session in ${root} has an id that starts with "${id}".${hint}`);
}

/** The workspace's sessions that the environment names. An agent that another one started sees both ids. */
async function callingSessions(root: string): Promise<SessionChoice> {
  const named: SessionView[] = [];
  const faults: string[] = [];
  for (const { id: agent, sessionVariable } of AGENTS) {
    const id = sessionVariable && process.env[sessionVariable];
    if (!id) continue;
    const { views, problems } = await workspaceSessions([root], { idPrefix: `${agent}:${id}` });
    named.push(...views.filter((view) => view.id === id));
    faults.push(...problems);
  }
  return choiceAmong(named, [...new Set(faults)]);
}

function choiceAmong(candidates: SessionView[], problems: string[]): SessionChoice {
  return { view: candidates.length === 1 ? candidates[0] : undefined, candidates, problems };
}

function listOf(views: SessionView[]): string {
  const row = (view: SessionView): string =>
    `  ${view.id}  ${view.agentName}, ${describeAge(activeAt(view), Date.now())}: ${view.title}`;
  return views.map(row).join('\n');
}

function prepareRecord(file: string): void {
  try {
    readRecord(file);
  } catch {
    // Reading the summary meets the same fault, and names it.
  }
}
