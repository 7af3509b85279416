import { setFlagsFromString } from 'node:v8';
import { describeError } from '../../../base/errors';
import { FILTERS } from '../../../output/condense';
import { condenseStream, jobHere, type Chunk, type OutputJob, type RunningOutput } from '../../../output/deliver';
import { warn, type Call } from '../call';

export function jobOf(call: Call, command: string): OutputJob {
  return jobHere(command, call.oneOf('mode', FILTERS));
}

/** Prints the condensed form, or the bytes as they came. Stops early when the reader has gone, as `head` does. */
export async function printCondensed(
  job: OutputJob,
  output: Omit<RunningOutput, 'onFault'>,
  beforePrinting?: () => void,
): Promise<void> {
  // Left alone, V8 answers a long stream of short-lived strings by adding 30 MB to its young generation.
  setFlagsFromString('--semi-space-growth-factor=1');
  const onFault = (error: unknown): void => warn(`The output is not condensed. ${describeError(error)}`);
  for await (const chunk of condenseStream(job, { ...output, onFault })) {
    beforePrinting?.();
    if (!(await write(chunk))) return;
  }
}

function write({ stream, bytes }: Chunk): Promise<boolean> {
  return new Promise((resolve) => process[stream].write(bytes, (error) => resolve(!error)));
}
