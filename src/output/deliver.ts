// Decides whether output is condensed or passes unchanged, once it is whole or while it streams.
import { lstatSync, readFileSync } from 'node:fs';
import type { FinishedCommand } from '../agents/hook-dialect';
import { AGENTS } from '../agents/list';
import { describeError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { logFault } from '../base/home';
import { sessionJournal, workspaceJournal, type JournalId } from '../base/journal';
import { loadSettings } from '../base/settings';
import { workspaceRoot } from '../base/workspace';
import { sessionKey } from '../record/read-session';
import { asksForContent, looksLikeContent } from './answers';
import { condenser, type ExitStatus, type Filter } from './condense';
import { countSaving, openRawLog, type RawLog } from './raw-log';

export interface OutputJob {
  command: string;
  /** The workspace in which the raw log is kept. */
  root: string;
  filter: Filter;
  /** Where the bytes saved are counted, if they are. */
  journal: JournalId | null;
}

const SHORT = 1000;
/** About what the line that names the raw log adds. */
const LAST_LINE = 100;

const LARGEST_SPILL = 32 * MEGABYTE;

export interface Chunk {
  stream: 'stdout' | 'stderr';
  bytes: Uint8Array;
}

export interface RunningOutput {
  chunks: AsyncIterator<Chunk, void>;
  /** Asked for once the chunks have ended. */
  ending(): Promise<ExitStatus>;
  /** Told why the output is passing unchanged after all. */
  onFault(error: unknown): void;
}

/** Up to here output waits in memory, where it can still pass unchanged on its own streams. */
const HELD = MEGABYTE;
/** A program that prints for ever must not fill the disk. */
const LARGEST_LOG = 2048 * MEGABYTE;

/**
 * The condensed form of a finished command's output, for a hook. The raw log is saved and the saving counted.
 * Undefined when the output should pass unchanged: it is short, it is content, or something failed. Never throws.
 */
export function condenseOutput(job: OutputJob, output: string, ending: ExitStatus): string | undefined {
  const isCondensed = /^COMMAND: .*\nSTATUS: {2}exit /m.test(output) && /^FULL: {4}\S/m.test(output);
  if (isCondensed || looksLikeContent(output, true)) return undefined;
  try {
    return condenseBytes(job, Buffer.from(output), ending);
  } catch (error) {
    logFault('condense', describeError(error));
    return undefined;
  }
}

/** Undefined, with nothing saved, when the output is what was asked for, or condensing would gain too little. */
function condenseBytes(job: OutputJob, bytes: Uint8Array, ending: ExitStatus): string | undefined {
  const content = asksForContent(job.command);
  if (bytes.length <= SHORT || content === 'surely' || (content === 'perhaps' && !ending.exitCode)) return undefined;
  const reader = condenser(job.filter);
  reader.write(bytes);
  const { report, losesAnswers, looksLikeLog } = reader.end(job.command, ending);
  if (content === 'perhaps' && !looksLikeLog) return undefined;
  if (losesAnswers) return undefined;
  if (Buffer.byteLength(report) + LAST_LINE > bytes.length * 0.9) return undefined;
  const log = openRawLog(job.root);
  try {
    log.append(bytes);
  } catch (error) {
    log.discard();
    throw error;
  }
  log.keep();
  return delivered(job, report, log.path, bytes.length);
}

/** Completes a report whose raw log is safe, and counts what it saved. */
function delivered(job: OutputJob, report: string, logPath: string, rawSize: number): string {
  const text = `${report}FULL:    ${logPath}\n`;
  if (job.journal) countSaving(job.journal, rawSize, Buffer.byteLength(text));
  return text;
}

/** The condensed form of what a command printed. Undefined leaves the agent's own result as it is. */
export function condenseFinished(job: OutputJob, { output, savedTo, exitCode }: FinishedCommand): string | undefined {
  if (savedTo === undefined) return condenseOutput(job, output, { exitCode });
  const stats = lstatSync(savedTo, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_SPILL) return undefined;
  // The agent would have shown only a short start of this, so the report gains the failures and saves no bytes.
  return condenseOutput({ ...job, journal: null }, readFileSync(savedTo, 'utf8'), { exitCode });
}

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
  return AGENTS.flatMap(({ id, sessionVariable }) => {
    const sessionId = sessionVariable && process.env[sessionVariable];
    return sessionId ? [sessionKey(id, sessionId)] : [];
  });
}
