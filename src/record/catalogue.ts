// Lists every session in the agents' data folders, with the folders that each works in.
import type { Agent } from '../agents/agent';
import type { AgentHome } from '../agents/list';
import { sameStamp, type Stamp } from '../agents/loader';
import { pruneCache, readCache, writeCache } from '../base/cache';
import { causeOf, errorCode } from '../base/errors';
import { fingerprint, memoized } from '../base/text';
import { DAY, HOUR } from '../base/time';
import { redact } from '../secrets/redact';

/** What a transcript's start and its neighbours tell. */
interface Entry extends Stamp {
  id: string | null;
  /** Where it began, and where its last records stand; null for a subagent's file. */
  folders: string[] | null;
  /** Why its start cannot be read. */
  fault?: string;
}

export interface Transcript extends Entry {
  file: string;
  agent: Agent;
}

export interface Catalogue {
  transcripts: Transcript[];
  /** The paths of which one changes when a session is added. */
  watchPaths: string[];
  /** Whether a change at this path may mean that one was. */
  mayHaveGrown(path: string): boolean;
  problems: string[];
}

interface Index {
  prunedAt: number;
  /** By the fingerprint of the file's path. */
  entries: Record<string, Entry>;
}

/** Thousands of sessions share a few folders. */
const redactFolder = memoized(1000, redact);

/** Every transcript in the homes. An index for each home spares opening those that have not changed. */
export function catalogueOf(homes: AgentHome[]): Catalogue {
  const parts = homes.filter(({ exists }) => exists).map(catalogueOfHome);
  return {
    transcripts: parts.flatMap((part) => part.transcripts),
    watchPaths: parts.flatMap((part) => part.watchPaths),
    mayHaveGrown: (path) => parts.every((part) => part.mayHaveGrown(path)),
    problems: parts.flatMap((part) => part.problems),
  };
}

function catalogueOfHome(home: AgentHome): Catalogue {
  const { agent } = home;
  const { places, watchPaths, isCurrent, problems } = agent.loader.list(home.folder);
  const name = `index-${fingerprint(`${agent.id}:${home.folder}`)}`;
  const before = readCache<Index>(name) ?? { prunedAt: 0, entries: {} };
  const index: Index = { prunedAt: before.prunedAt, entries: {} };
  const transcripts: Transcript[] = [];
  let hasChanged = false;
  for (const file of places) {
    const key = fingerprint(file);
    const known = before.entries[key];
    const entry = currentEntry(agent, file, known);
    if (!entry) continue;
    // A neighbour that names the folder may come, and a fault may pass, while the file stays as it is.
    const folders = entry.folders?.length === 0 ? neighbourFolders(agent, file) : entry.folders;
    // Spreading thousands of objects is slow in Node 20.
    const { size, modifiedAt, revision, id, fault } = entry;
    transcripts.push({ file, agent, size, modifiedAt, revision, id, folders, fault });
    if (entry.fault !== undefined) continue;
    index.entries[key] = entry;
    hasChanged ||= entry.id !== known?.id || String(entry.folders) !== String(known.folders) || isSettled(entry, known);
  }
  if (hasChanged) saveIndex(name, index);
  const mayHaveGrown = (path: string): boolean => !isCurrent || !watchPaths.includes(path) || !isCurrent();
  return { transcripts, watchPaths, mayHaveGrown, problems };
}

/** A live file changes all the time, and reading its start again costs less than saving the index for that. */
function isSettled(entry: Entry, known: Entry): boolean {
  return entry !== known && Date.now() - entry.modifiedAt > HOUR;
}

/** Undefined when the session has gone. */
function currentEntry(agent: Agent, file: string, known: Entry | undefined): Entry | undefined {
  let stamp: Stamp = { size: 0, modifiedAt: 0, revision: 0 };
  try {
    stamp = agent.loader.stamp(file);
    if (known && sameStamp(known, stamp)) return known;
    const named = neighbourFolders(agent, file);
    if (named.length > 0) return { ...stamp, id: null, folders: named };
    const { id, folders, isSubagent } = agent.loader.describe(file);
    return {
      ...stamp,
      id: id ? redact(id) : null,
      folders: isSubagent ? null : [...new Set(folders)].map(redactFolder),
    };
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    return { ...stamp, id: null, folders: neighbourFolders(agent, file), fault: causeOf(error) };
  }
}

function neighbourFolders(agent: Agent, file: string): string[] {
  return agent.loader.foldersOf?.(file).map(redactFolder) ?? [];
}

function saveIndex(name: string, index: Index): void {
  const now = Date.now();
  const isDue = now - index.prunedAt > DAY;
  if (isDue) pruneCache(now);
  writeCache(name, isDue ? { ...index, prunedAt: now } : index);
}
