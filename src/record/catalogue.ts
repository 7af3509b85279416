import type { Agent } from '../agents/agent';
import { listTranscripts, type AgentHome } from '../agents/homes';
import { lastFolders, readFacts } from '../agents/loader/head';
import { stampIfReadable, stampOf, withSource } from '../agents/loader/source';
import { causeOf, errorCode } from '../base/errors';
import { fingerprint } from '../base/text';
import { DAY, HOUR } from '../base/time';
import { redact } from '../secrets/redact';
import { pruneCache, readCache, writeCache } from './cache';
import { neighbourFolders } from './neighbours';

/** What a transcript's start and its neighbours tell. */
interface Entry {
  size: number;
  modifiedAt: number;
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
  /** The folders that were searched. */
  folders: string[];
  problems: string[];
}

interface Index {
  prunedAt: number;
  /** By the fingerprint of the file's path. */
  entries: Record<string, Entry>;
}

/** Every transcript in the homes. An index for each home spares opening those that have not changed. */
export async function catalogueOf(homes: AgentHome[], signal?: AbortSignal): Promise<Catalogue> {
  const parts: Catalogue[] = [];
  for (const home of homes) if (home.exists) parts.push(await catalogueOfHome(home, signal));
  return {
    transcripts: parts.flatMap((part) => part.transcripts),
    folders: parts.flatMap((part) => part.folders),
    problems: parts.flatMap((part) => part.problems),
  };
}

async function catalogueOfHome(home: AgentHome, signal?: AbortSignal): Promise<Catalogue> {
  const { agent } = home;
  const { files, folders, problems } = listTranscripts(home);
  const name = `index-${fingerprint(`${agent.id}:${home.folder}`)}`;
  const before = readCache<Index>(name) ?? { prunedAt: 0, entries: {} };
  const index: Index = { prunedAt: before.prunedAt, entries: {} };
  const transcripts: Transcript[] = [];
  let hasChanged = false;
  for (const file of files) {
    signal?.throwIfAborted();
    const key = fingerprint(file);
    const known = before.entries[key];
    const entry = known && isCurrent(known, file) ? known : await readEntry(file, agent);
    if (!entry) continue;
    // A neighbour that names the folder may come, and a fault may pass, while the file stays as it is.
    const places = entry.folders?.length === 0 ? neighbourFolders(agent, file) : entry.folders;
    transcripts.push({ ...entry, folders: places, file, agent });
    if (entry.fault !== undefined) continue;
    index.entries[key] = entry;
    hasChanged ||= entry.id !== known?.id || String(entry.folders) !== String(known.folders) || isSettled(entry, known);
  }
  if (hasChanged) saveIndex(name, index);
  return { transcripts, folders, problems };
}

/** A live file changes all the time, and reading its start again costs less than saving the index for that. */
function isSettled(entry: Entry, known: Entry): boolean {
  return entry !== known && Date.now() - entry.modifiedAt > HOUR;
}

function isCurrent(entry: Entry, file: string): boolean {
  const stamp = stampIfReadable(file);
  return stamp?.size === entry.size && stamp.modifiedAt === entry.modifiedAt;
}

async function readEntry(file: string, agent: Agent): Promise<Entry | undefined> {
  const entry: Entry = { size: 0, modifiedAt: 0, id: null, folders: neighbourFolders(agent, file) };
  try {
    const { size, modifiedAt } = stampOf(file);
    Object.assign(entry, { size, modifiedAt });
    if (entry.folders?.length) return entry;
    const [facts, later] = await withSource(
      file,
      size,
      (source) => [readFacts(source, agent), lastFolders(source)] as const,
    );
    const folders = facts.cwd === undefined ? [] : [...new Set([facts.cwd, ...later])].map((folder) => redact(folder));
    return { ...entry, id: facts.sessionId ? redact(facts.sessionId) : null, folders: facts.subagent ? null : folders };
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? undefined : { ...entry, fault: causeOf(error) };
  }
}

function saveIndex(name: string, index: Index): void {
  const now = Date.now();
  const isDue = now - index.prunedAt > DAY;
  if (isDue) pruneCache(now);
  writeCache(name, isDue ? { ...index, prunedAt: now } : index);
}
