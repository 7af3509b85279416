// The views of a workspace's sessions, or of one named transcript.
import { isAbsolute } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { agentHomes, AGENTS, type ExtraHomes } from '../agents/list';
import { describeError, errorCode } from '../base/errors';
import { isFolder } from '../base/files';
import { settingsFor, type Settings } from '../base/settings';
import { realPath, workspaceRoot } from '../base/workspace';
import { catalogueOf } from '../record/catalogue';
import { discover, type Discovery, type Found } from '../record/discover';
import { readSession, type ReadMemory, type ReadOptions, type TrackedSession } from '../record/read-session';
import { LIVE_FOR } from './health';
import { viewSession, type SessionView } from './session-view';
import { activeAt } from './status';

const USUAL_LIMIT = 20;

export interface WorkspaceSessions {
  /** The last active first. */
  views: SessionView[];
  /** Folders and files that cannot be read, and settings that were ignored. */
  problems: string[];
  /** Older transcripts were left unread. */
  hasOlder?: true;
}

export interface SessionsOptions {
  /** How many sessions at most: 20, and any more that are live, unless given. `Infinity` gives all. */
  limit?: number;
  /** Transcripts that are read however old they are. */
  beyondLimit?: ReadonlySet<string>;
  /** Only transcripts written since this time. */
  since?: number;
  /** Only sessions whose id, or `agent:id`, starts with this. */
  idPrefix?: string;
  homes?: ExtraHomes;
  tailFirst?: ReadOptions['tailFirst'];
  onProgress?(done: number, total: number): void;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
}

interface AgentReach {
  agent: string;
  agentName: string;
  /** Its data folders that exist on this machine. */
  found: string[];
  searched: string[];
}

export async function workspaceSessions(roots: string[], options: SessionsOptions = {}): Promise<WorkspaceSessions> {
  return viewDiscovery(discover(roots, catalogueOf(agentHomes(options.homes))), options);
}

/** Which agents have data on this machine. */
export function agentsInReach(extra?: ExtraHomes): AgentReach[] {
  const homes = agentHomes(extra);
  return AGENTS.map((agent) => {
    const own = homes.filter((home) => home.agent === agent);
    const found = own.filter(({ exists }) => exists).map(({ folder }) => folder);
    return { agent: agent.id, agentName: agent.name, found, searched: own.map(({ folder }) => folder) };
  });
}

export async function viewDiscovery(
  discovery: Discovery,
  options: SessionsOptions,
  memory?: ReadMemory,
): Promise<WorkspaceSessions> {
  const { limit, beyondLimit, since = 0, idPrefix, tailFirst, onProgress, signal } = options;
  const wanted = discovery.found.filter((found) => found.modifiedAt >= since && mayHaveId(found, idPrefix));
  const problems = new Set(discovery.problems);
  const settingsAt = settingsByRoot(problems);
  const views = new Map<string, SessionView>();
  let hasOlder = false;
  for (const [index, { file, agent, modifiedAt, ...found }] of wanted.entries()) {
    const mayBeLive = limit === undefined && Date.now() - modifiedAt < LIVE_FOR;
    if (views.size >= (limit ?? USUAL_LIMIT) && !mayBeLive && !beyondLimit?.has(file)) {
      hasOlder = true;
      continue;
    }
    if (signal ?? onProgress) await nextTurn();
    signal?.throwIfAborted();
    try {
      const tracked = readSession(file, { agent, memory, tailFirst });
      const { cwd } = tracked.session;
      // Only the whole transcript shows where a session has moved to. A chat's folders are its window's.
      const root = cwd === null || (found.id === null && found.folders?.length) ? found.root : discovery.place([cwd]);
      if (root === undefined) continue;
      // Of two files with one id, the later written has come first.
      const isWanted = isSession(tracked) && !views.has(tracked.key) && hasId(agent.id, tracked.id, idPrefix);
      if (isWanted) views.set(tracked.key, viewTracked(tracked, root, settingsAt(root)));
    } catch (error) {
      const hasGone = error instanceof Error && errorCode(error.cause) === 'ENOENT';
      if (!hasGone) problems.add(describeError(error));
    }
    onProgress?.(index + 1, wanted.length);
  }
  const latestFirst = [...views.values()].sort((a, b) => activeAt(b) - activeAt(a));
  return { views: latestFirst, problems: [...problems], ...(hasOlder && { hasOlder }) };
}

/** The view, with what the reading passed over among its notices. */
function viewTracked(tracked: TrackedSession, root: string | null, settings: Settings): SessionView {
  const view = viewSession(tracked, root, settings);
  return { ...view, notices: [...new Set([...(tracked.notices ?? []), ...view.notices])] };
}

function isSession({ session, problem, isBlank }: TrackedSession): boolean {
  if (session.subagent || isBlank) return false;
  return problem !== undefined || session.turns > 0 || session.toolCalls > 0 || session.tokens !== null;
}

function mayHaveId({ agent, file, id }: Found, prefix: string | undefined): boolean {
  if (prefix === undefined) return true;
  if (id === null) return !AGENTS.some((other) => other !== agent && prefix.startsWith(`${other.id}:`));
  return hasId(agent.id, id, prefix) || hasId(agent.id, agent.loader.idOf(file), prefix);
}

function hasId(agent: string, id: string, prefix = ''): boolean {
  const start = prefix.toLowerCase();
  return (start.startsWith(`${agent}:`) ? `${agent}:${id}` : id).toLowerCase().startsWith(start);
}

function settingsByRoot(problems: Set<string>): (root: string) => Settings {
  const loaded = new Map<string, Settings>();
  return (root) => {
    const known = loaded.get(root);
    if (known) return known;
    const { settings, problems: ignored } = settingsFor(root);
    for (const problem of ignored) problems.add(problem);
    loaded.set(root, settings);
    return settings;
  };
}

/** The view of a known transcript. */
export async function viewOfFile(file: string, options: ReadOptions = {}): Promise<SessionView> {
  return (await sessionInFile(file, options)).view;
}

export async function sessionInFile(
  file: string,
  options: ReadOptions = {},
): Promise<{ view: SessionView; problems: string[] }> {
  return viewInPlace(readSession(file, options));
}

/** The view of a session in the workspace that its transcript names. */
export function viewInPlace(tracked: TrackedSession): { view: SessionView; problems: string[] } {
  const folder = tracked.session.cwd;
  const root = folder !== null && isAbsolute(folder) && isFolder(realPath(folder)) ? workspaceRoot(folder) : null;
  const { settings, problems } = settingsFor(root);
  const view = viewTracked(tracked, root, settings);
  return { view, problems };
}
