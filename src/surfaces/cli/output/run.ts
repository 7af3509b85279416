import { causeOf, errorCode, UsageError } from '../../../base/errors';
import { quoteWord } from '../../../base/shell';
import { asksForContent } from '../../../output/answers';
import type { Chunk } from '../../../output/deliver';
import { startProgram, type Program } from '../../../output/run-program';
import { warn, type Call } from '../call';
import { jobOf, printCondensed } from './print';
import { showProgress } from './progress';

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

export async function run(call: Call): Promise<number> {
  const [name = '', ...args] = call.arguments;
  if (!name) throw new UsageError('The program has no name. See surf run --help.');
  const job = jobOf(call, call.arguments.map(quoteWord).join(' '));
  const isContent = asksForContent(job.command) === 'surely';
  let program: Program | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal has sent its keys' signals to the program too, and many programs take a second one as "quit at once".
    const isFromKeys = process.stdin.isTTY && (signal === 'SIGINT' || signal === 'SIGQUIT');
    if (!isFromKeys) program?.signal(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    program = await startProgram(name, args, !isContent);
  } catch (error) {
    const isMissing = errorCode(error) === 'ENOENT';
    warn(`Cannot run ${name}: ${isMissing ? 'command not found' : causeOf(error)}.`);
    return isMissing ? 127 : 126;
  }
  if (!isContent) {
    const progress = showProgress(job.command);
    const chunks = watched(program.chunks, progress.add);
    await printCondensed(job, { chunks, ending: () => program.ending }, progress.stop).finally(progress.stop);
    if (program.release()) warn(`${name} left a process running. What that prints from now on is not shown.`);
  }
  const { exitCode, signal } = await program.ending;
  for (const forwarded of FORWARDED) process.off(forwarded, forward);
  // Ending in the same way lets a shell's loop stop. A crash is left as its code, so that we dump no core of our own.
  if (signal && ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
  return exitCode;
}

async function* watched(chunks: AsyncIterable<Chunk>, onBytes: (count: number) => void): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    onBytes(chunk.bytes.length);
    yield chunk;
  }
}
