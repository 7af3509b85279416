// A cached digest of each session, so that a search of a whole history need not open every record.
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { NothingWritten } from '../agents/files/head';
import { sameStamp, type Stamp } from '../agents/loader';
import { readCache, writeCache } from '../base/cache';
import { attempt, describeError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import type { Session } from '../record/session';
import { currentOrLastRecord, digestName } from '../record/stored-record';
import { namedSession, turnsOf, type NamedSession } from './dialogue';
import type { Source } from './reach';
import { vocabularyOf, type Vocabulary } from './vocabulary';

export interface Digest extends Vocabulary, Pick<Session, 'cwd' | 'subagent' | 'turns'> {
  name: NamedSession;
  /** Of the transcript that it was made from. */
  stamp: Stamp | undefined;
}

/** The sessions that several threads read. Each takes the next one by raising the shared counter. */
export interface SharedWork {
  sources: Source[];
  counter: Int32Array;
}

interface DigestOptions {
  /** The command line's bundle, which helps when it is started in another thread. */
  helperFile: string;
  onProgress(done: number, total: number): void;
  onProblem(text: string): void;
  signal?: AbortSignal;
}

/** Less than this is read sooner than a thread starts and warms up. */
const BYTES_FOR_A_HELPER = 16 * MEGABYTE;
const MOST_HELPERS = 3;

/** In the order of `sources`. One that cannot be read is a problem, and is left out. */
export async function digestsOf(sources: Source[], options: DigestOptions): Promise<(Digest & { source: Source })[]> {
  const digests = new Map(sources.map((source) => [source, currentDigest(source)]));
  const unread = sources.filter((source) => !digests.get(source)).sort((one, other) => sizeOf(other) - sizeOf(one));
  if (unread.length > 0) {
    const work = { sources: unread, counter: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
    const helpers = startHelpers(work, options.helperFile);
    for (const [index, source] of share(work)) {
      options.onProgress(index, unread.length);
      digests.set(
        source,
        attempt(() => makeDigest(source)),
      );
      await nextTurn();
      // The helpers end as they find no more work.
      if (options.signal?.aborted) Atomics.store(work.counter, 0, unread.length);
      options.signal?.throwIfAborted();
    }
    await Promise.all(helpers);
  }
  return sources.flatMap((source) => {
    try {
      // What a helper could not read or save is read here.
      const digest = digests.get(source) ?? currentDigest(source) ?? makeDigest(source);
      return digest ? { ...digest, source } : [];
    } catch (error) {
      const isBlank = error instanceof Error && error.cause instanceof NothingWritten;
      if (!isBlank) options.onProblem(describeError(error));
      return [];
    }
  });
}

/** What a helper thread does. The thread that started it reports the faults. */
export function helpWith(work: SharedWork): void {
  for (const [, source] of share(work)) attempt(() => makeDigest(source));
}

function* share({ sources, counter }: SharedWork): Iterable<[number, Source]> {
  for (let index, source; (source = sources[(index = Atomics.add(counter, 0, 1))]);) yield [index, source];
}

/** Each promise resolves when its thread has ended, however that came about. */
function startHelpers(work: SharedWork, file: string): Promise<unknown>[] {
  const bytes = work.sources.reduce((sum, source) => sum + sizeOf(source), 0);
  const wanted = Math.min(MOST_HELPERS, work.sources.length - 1, Math.floor(bytes / BYTES_FOR_A_HELPER));
  return Array.from({ length: Math.min(wanted, availableParallelism() - 1) }, () => {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const helper = new Worker(file, { argv: ['recall'], workerData: work }).on('error', () => undefined);
    return new Promise((resolve) => helper.once('exit', resolve));
  });
}

function sizeOf({ stamp }: Source): number {
  return stamp?.size ?? 0;
}

function currentDigest({ file, stamp }: Source): Digest | undefined {
  const digest = stamp && readCache<Digest>(digestName(file));
  return digest?.stamp && stamp && sameStamp(digest.stamp, stamp) ? digest : undefined;
}

function makeDigest({ key, file, stamp }: Source): Digest | undefined {
  const record = currentOrLastRecord(file);
  if (!record) return undefined;
  const { cwd, subagent, turns } = record;
  const name = namedSession(key, record);
  const digest = { name, stamp, cwd, subagent, turns, ...vocabularyOf(turnsOf(record, name)) };
  if (stamp) writeCache(digestName(file), digest);
  return digest;
}
