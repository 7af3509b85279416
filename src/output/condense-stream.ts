import { AGENTS } from '../agents/list';
import { MEGABYTE } from '../base/files';
import { sessionJournal, workspaceJournal } from '../base/journal';
import { loadSettings } from '../base/settings';
import { workspaceRoot } from '../base/workspace';
import { sessionKey } from '../record/read-session';
import { condenser, type Filter } from './condense';
import { condenseBytes, delivered, type OutputJob } from './condense-output';
import { asksForContent, looksLikeContent } from './content';
import { openRawLog, type RawLog } from './raw-log';
import type { Ending } from './report';

export interface Chunk {
  stream: 'stdout' | 'stderr';
  bytes: Uint8Array;
}

export interface RunningOutput {
  chunks: AsyncIterator<Chunk, void>;
  /** Asked for once the chunks have ended. */
  ending(): Promise<Ending>;
  /** Told why the output is passing unchanged after all. */
  onFault(error: unknown): void;
}

/** Up to here output waits in memory, where it can still pass unchanged on its own streams. */
const HELD = MEGABYTE;
/** A program that prints for ever must not fill the disk. */
const LARGEST_LOG = 2048 * MEGABYTE;

/** What to print for output of any size: its condensed form at the end, or the output itself. */
export async function* condenseStream(job: OutputJob, output: RunningOutput): AsyncGenerator<Chunk, void, void> {
  const rest: AsyncIterable<Chunk, void> = { [Symbol.asyncIterator]: () => ({ next: () => output.chunks.next() }) };
  const content = asksForContent(job.command);
  if (content === 'surely') return yield* rest;
  const held: Chunk[] = [];
  let size = 0;
  for await (const chunk of rest) {
    held.push(chunk);
    size += chunk.bytes.length;
    if (size > HELD) break;
  }
  const isWhole = size <= HELD;
  const stdout = bytesOf(held.filter(({ stream }) => stream === 'stdout')).toString();
  // How a command ends is known too late for more than is held.
  if ((isWhole || content === 'no') && !looksLikeContent(stdout, isWhole)) {
    try {
      if (!isWhole) return yield* condenseLong(job, output, openRawLog(job.root), held, rest);
      const text = condenseBytes(job, bytesOf(held), await output.ending());
      if (text !== undefined) return yield printed(Buffer.from(text));
    } catch (error) {
      output.onFault(error);
    }
  }
  yield* held;
  yield* rest;
}

const bytesOf = (chunks: Chunk[]): Buffer => Buffer.concat(chunks.map(({ bytes }) => bytes));
const printed = (bytes: Uint8Array): Chunk => ({ stream: 'stdout', bytes });

/** A chunk leaves `unsaved` once it is in the log. After a fault the log is replayed, and the caller passes the rest. */
async function* condenseLong(
  job: OutputJob,
  output: RunningOutput,
  log: RawLog,
  unsaved: Chunk[],
  rest: AsyncIterable<Chunk>,
): AsyncGenerator<Chunk, void, void> {
  const reader = condenser(job.filter);
  let size = 0;
  const save = (): void => {
    const bytes = unsaved.length === 1 && unsaved[0] ? unsaved[0].bytes : bytesOf(unsaved);
    if (size < LARGEST_LOG) log.append(bytes);
    unsaved.length = 0;
    size += bytes.length;
    reader.write(bytes);
  };
  let report: string;
  try {
    save();
    for await (const chunk of rest) {
      unsaved.push(chunk);
      save();
    }
    report = reader.end(job.command, await output.ending()).report;
  } catch (error) {
    for (const bytes of log.replay()) yield printed(bytes);
    log.discard();
    throw error;
  }
  log.keep();
  const place = size > LARGEST_LOG ? `${log.path} (the first 2 GB)` : log.path;
  yield printed(Buffer.from(delivered(job, report, place, size)));
}

/** The job for a command in the current folder. It counts for the session whose shell this is, where just one says so. */
export function jobHere(command: string, filter?: Filter): OutputJob {
  const root = workspaceRoot(process.cwd());
  const [key, another] = callingKeys();
  return {
    command,
    root,
    filter: filter ?? loadSettings(root).settings['output.filter'],
    journal: key && !another ? sessionJournal(key) : workspaceJournal(root),
  };
}

/** The keys of the sessions that the environment names. An agent that another one started sees both. */
export function callingKeys(): string[] {
  return AGENTS.flatMap(({ id, locator: { sessionVariable } }) => {
    const sessionId = sessionVariable && process.env[sessionVariable];
    return sessionId ? [sessionKey(id, sessionId)] : [];
  });
}
