// The sessions that a workspace may recall, and the reading of their records.
import { agentHomes, type ExtraHomes } from '../agents/list';
import type { Stamp } from '../agents/loader';
import { describeError } from '../base/errors';
import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY, workspaceOfHandoff } from '../handoff/folder';
import { catalogueOf } from '../record/catalogue';
import { discover } from '../record/discover';
import { sessionKey } from '../record/read-session';
import type { Session, SessionRecord } from '../record/session';
import { currentOrLastRecord, storedRecords } from '../record/stored-record';
import { redact } from '../secrets/redact';
import { idOf } from './dialogue';

/** A session whose record can be read, though its transcript may be gone. */
export interface Source {
  /** `<agent>:<id>`. */
  key: string;
  file: string;
  /** The workspace folder that it belongs to. */
  root: string;
  /** Of its transcript, where that lies in an agent's folder. */
  stamp?: Stamp;
}

export interface Reach {
  /** The last written first. */
  sources: Source[];
  /** False for a subagent's session, and for one that has moved to another workspace. */
  belongs(source: Source, session: Pick<Session, 'cwd' | 'subagent'>): boolean;
  /** Undefined for one that does not belong, and after a problem. */
  read(source: Source): SessionRecord | undefined;
  problems: string[];
}

/** The handoffs and checkpoints that we wrote from a session. A file's own word on its source proves nothing. */
export function handoffsFrom({ key }: Pick<Source, 'key'>): { id: string; path: string }[] {
  const journal = readJournal(sessionJournal(key));
  return [...entriesOf(journal, HANDOFF_ENTRY), ...entriesOf(journal, CHECKPOINT_ENTRY)];
}

/** The workspace's sessions in the agents' folders, and any other that was handed off into it. */
export function reachOf(roots: string[], homes?: ExtraHomes): Reach {
  const { found, place, problems } = discover(roots, catalogueOf(agentHomes(homes)));
  const sources = new Map<string, Source>();
  /** Only the whole transcript shows where these work now. A chat's folders are its window's. */
  const mayHaveMoved = new Set<string>();
  for (const { agent, file, id, folders, root, size, modifiedAt, revision } of found) {
    const key = sessionKey(agent.id, id ?? redact(agent.loader.idOf(file)));
    if (!sources.has(key)) sources.set(key, { key, file, root, stamp: { size, modifiedAt, revision } });
    if (id !== null || !folders?.length) mayHaveMoved.add(key);
  }
  const handedInto = (key: string): string | undefined =>
    place(handoffsFrom({ key }).flatMap(({ path }) => workspaceOfHandoff(path) ?? []));
  for (const { key, transcript } of storedRecords()) {
    const root = sources.has(key) ? undefined : handedInto(key);
    if (root !== undefined) sources.set(key, { key, file: transcript, root });
  }

  const belongs: Reach['belongs'] = ({ key }, { cwd, subagent }) =>
    !subagent && (!mayHaveMoved.has(key) || cwd === null || (place([cwd]) ?? handedInto(key)) !== undefined);

  function read(source: Source): SessionRecord | undefined {
    try {
      const record = currentOrLastRecord(source.file);
      return record && belongs(source, record) ? record : undefined;
    } catch (error) {
      problems.push(describeError(error));
      return undefined;
    }
  }
  return { sources: [...sources.values()], belongs, read, problems };
}

/** The sessions whose id, or `agent:id`, is this or else starts with it. */
export function sourcesNamed(sources: Source[], name: string): Source[] {
  const start = name.trim().toLowerCase();
  const namesOf = (source: Source): string[] => [idOf(source).toLowerCase(), source.key.toLowerCase()];
  const starting = sources.filter((source) => namesOf(source)[start.includes(':') ? 1 : 0]?.startsWith(start));
  const exact = starting.filter((source) => namesOf(source).includes(start));
  // An answer names a session by eight characters, which two Codex sessions share if they began in the same minute.
  const handedOff = starting.filter((source) => handoffsFrom(source).length > 0);
  return [exact, handedOff].find((group) => group.length === 1) ?? starting;
}
