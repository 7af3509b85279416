// Follows a workspace's sessions as they change.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { agentById, agentHomes } from '../agents/list';
import { describeError } from '../base/errors';
import { homePath } from '../base/home';
import { journalPath, repositoryJournal, sessionJournal, workspaceJournal } from '../base/journal';
import { outboxOf } from '../base/outbox';
import { workspaceSettingsFile } from '../base/settings';
import { fingerprint } from '../base/text';
import { MINUTE, oneAtATime, SECOND } from '../base/time';
import { watchPaths } from '../base/watch-paths';
import { realPath } from '../base/workspace';
import { catalogueOf, type Catalogue } from '../record/catalogue';
import { discover, pathsToWatch, withCurrentTimes, type Discovery } from '../record/discover';
import type { ReadMemory } from '../record/read-session';
import type { SessionView } from './session-view';
import { viewDiscovery, type SessionsOptions, type WorkspaceSessions } from './sessions';

/** Older transcripts are noticed by the next search only. */
const POLLED_TRANSCRIPTS = 60;
const HINTED_TRANSCRIPTS = 5;
/** The pause between searches is this many times what the last one took, so that a long history stays cheap. */
const PAUSE_FACTOR = 600;

interface WatchOptions extends Pick<SessionsOptions, 'limit' | 'homes'> {
  /** The keys of sessions to `keep` from the start. */
  kept?: string[];
  /** How often files are looked at without a hint from the system. */
  pollMs?: number;
  /** How often all homes are searched and the views rebuilt, which also lets liveness run out. */
  searchMs?: number;
}

export interface WorkspaceWatch {
  /** Searches and reads now. Resolves once the listener has heard of any change. */
  refresh(): Promise<void>;
  /** Follows this session from now on, however old it is or gets. Resolves as `refresh` does. */
  keep(key: string): Promise<void>;
  close(): Promise<void>;
}

/** Calls `onChange` with the workspace's sessions at the start, and whenever they differ. */
export function watchWorkspace(
  roots: string[],
  onChange: (sessions: WorkspaceSessions) => void,
  options: WatchOptions = {},
): WorkspaceWatch {
  const memory: ReadMemory = new Map();
  const paths = watchPaths(noticeChanges, options.pollMs ?? SECOND);
  const update = oneAtATime(updateViews);
  const keysToFind = [...(options.kept ?? [])];
  const beyondLimit = new Set<string>();
  let discovery: Discovery = { found: [], problems: [], place: () => undefined };
  let searchTriggers = new Set<string>();
  let mayHaveGrown: Catalogue['mayHaveGrown'] = () => true;
  let views: SessionView[] = [];
  let mustSearch = true;
  let isClosed = false;
  let lastReport = '';
  let lastFacts = '';
  let nextSearch: NodeJS.Timeout | undefined;

  function noticeChanges(changed: string[]): void {
    const stores = storesOf(views);
    if (changed.every((path) => stores.includes(path)) && factsBeside(views) === lastFacts) return;
    mustSearch ||= changed.some((path) => searchTriggers.has(path) && mayHaveGrown(path));
    void update();
  }

  function refresh(): Promise<void> {
    mustSearch = true;
    return update();
  }

  function search(): Discovery {
    mustSearch = false;
    const homes = agentHomes(options.homes);
    const catalogue = catalogueOf(homes);
    const discovered = discover(roots, catalogue);
    searchTriggers = new Set([homePath('settings.json'), ...pathsToWatch(homes, catalogue, discovered.found)]);
    mayHaveGrown = catalogue.mayHaveGrown;
    return discovered;
  }

  async function findKept(): Promise<void> {
    for (const key of keysToFind.splice(0)) {
      const { views: alike } = await viewDiscovery(discovery, { idPrefix: key, limit: Infinity, tailFirst: true });
      for (const view of alike) if (view.key === key) beyondLimit.add(view.file);
    }
  }

  async function read(): Promise<WorkspaceSessions> {
    try {
      discovery = mustSearch ? search() : withCurrentTimes(discovery, POLLED_TRANSCRIPTS);
      await findKept();
      const sessions = await viewDiscovery(
        discovery,
        { ...options, beyondLimit, tailFirst: lastReport === '' },
        memory,
      );
      if (!sessions.views.some(({ isTailOnly }) => isTailOnly)) return sessions;
      // A long transcript's context figure is shown at once, and the rest when it has been read.
      onChange(sessions);
      await nextTurn();
      return await viewDiscovery(discovery, { ...options, beyondLimit }, memory);
    } catch (error) {
      return { views, problems: [describeError(error)] };
    }
  }

  async function updateViews(): Promise<void> {
    if (isClosed) return;
    const [startedAt, isSearch] = [Date.now(), mustSearch];
    lastFacts = factsBeside(views);
    const sessions = await read();
    if (isClosed) return;
    views = sessions.views;
    forgetOthers(memory, views);
    const files = discovery.found
      .slice(0, POLLED_TRANSCRIPTS)
      .flatMap(({ agent, file }) => agent.loader.watchPaths(file));
    paths.follow(
      [...[...new Set(files)].slice(0, HINTED_TRANSCRIPTS), ...inputsOf(views)],
      [...files, ...storesOf(views), ...searchTriggers],
    );
    const report = fingerprint(JSON.stringify(sessions));
    if (isSearch) {
      clearTimeout(nextSearch);
      nextSearch = setTimeout(() => void refresh(), options.searchMs ?? pauseAfter(Date.now() - startedAt));
    }
    if (report === lastReport) return;
    lastReport = report;
    onChange(sessions);
  }

  void update();
  return {
    refresh,
    keep(key) {
      keysToFind.push(key);
      return views.some((view) => view.key === key) ? update() : refresh();
    },
    close() {
      isClosed = true;
      clearTimeout(nextSearch);
      return paths.close();
    },
  };
}

function pauseAfter(searchTook: number): number {
  return Math.min(2 * MINUTE, Math.max(30 * SECOND, PAUSE_FACTOR * searchTook));
}

/** The files that the views are made from. */
function inputsOf(views: SessionView[]): string[] {
  const roots = new Set(views.flatMap((view) => view.root ?? []));
  return [
    homePath('settings.json'),
    ...views.flatMap((view) => [
      ...(agentById(view.agent)?.loader.watchPaths(view.file) ?? []),
      journalPath(sessionJournal(view.key)),
    ]),
    ...[...roots].flatMap((root) => [
      workspaceSettingsFile(root),
      outboxOf(root),
      ...[workspaceJournal(root), repositoryJournal(root)].map(journalPath),
    ]),
  ];
}

/** The stores that hold context figures. They are written far more often than those change, so they are only polled. */
function storesOf(views: SessionView[]): string[] {
  return views.flatMap(
    ({ agent, file, session }) => (session.beside && agentById(agent)?.loader.beside?.paths(file)) ?? [],
  );
}

function factsBeside(views: SessionView[]): string {
  return JSON.stringify(
    views.map(({ agent, file, id, session }) => session.beside && agentById(agent)?.loader.beside?.read(file, id)),
  );
}

function forgetOthers(memory: ReadMemory, views: SessionView[]): void {
  const shown = new Set(views.map((view) => realPath(view.file)));
  for (const file of memory.keys()) if (!shown.has(file)) memory.delete(file);
}
