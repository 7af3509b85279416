import { lstatSync, readFileSync } from 'node:fs';
import type { FinishedCommand } from '../agents/hook-dialect';
import { describeError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { logFault } from '../base/home';
import type { JournalId } from '../base/journal';
import { condenser, type Filter } from './condense';
import { asksForContent, looksLikeContent } from './content';
import { countSaving, openRawLog } from './raw-log';
import { fullLine, type Ending } from './report';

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

/**
 * The condensed form of a finished command's output, for a hook. The raw log is saved and the saving counted.
 * Undefined when the output should pass unchanged: it is short, it is content, or something failed. Never throws.
 */
export function condenseOutput(job: OutputJob, output: string, ending: Ending): string | undefined {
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
export function condenseBytes(job: OutputJob, bytes: Uint8Array, ending: Ending): string | undefined {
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
export function delivered(job: OutputJob, report: string, logPath: string, rawSize: number): string {
  const text = report + fullLine(logPath);
  if (job.journal) countSaving(job.journal, rawSize, Buffer.byteLength(text));
  return text;
}

const LARGEST_SPILL = 32 * MEGABYTE;

/** The condensed form of what a command printed. Undefined leaves the agent's own result as it is. */
export function condenseFinished(job: OutputJob, { output, savedTo, exitCode }: FinishedCommand): string | undefined {
  if (savedTo === undefined) return condenseOutput(job, output, { exitCode });
  const stats = lstatSync(savedTo, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_SPILL) return undefined;
  // The agent would have shown only a short start of this, so the report gains the failures and saves no bytes.
  return condenseOutput({ ...job, journal: null }, readFileSync(savedTo, 'utf8'), { exitCode });
}
