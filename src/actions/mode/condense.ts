import { lstatSync, readFileSync } from 'node:fs';
import type { FinishedCommand } from '../../agents/hook-dialect';
import { MEGABYTE } from '../../storage/read-text';
import { condenseOutput, type OutputJob } from '../output/condense-output';

const LARGEST_SPILL = 32 * MEGABYTE;

/** The condensed form of what a command printed. Undefined leaves the agent's own result as it is. */
export function condenseFinished(job: OutputJob, { output, savedTo, exitCode }: FinishedCommand): string | undefined {
  if (savedTo === undefined) return condenseOutput(job, output, { exitCode });
  const stats = lstatSync(savedTo, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_SPILL) return undefined;
  // The agent would have shown only a short start of this, so the report gains the failures and saves no bytes.
  return condenseOutput({ ...job, journal: null }, readFileSync(savedTo, 'utf8'), { exitCode });
}
