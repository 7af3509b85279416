import { UsageError } from '../../../base/errors';
import type { Chunk } from '../../../output/deliver';
import type { Call } from '../call';
import { jobOf, printCondensed } from './print';

export async function filter(call: Call): Promise<void> {
  // Windows gives a crash a negative code, and so does Python for a signal.
  const exitCode = call.count('exit-code', -(2 ** 31)) ?? null;
  const job = jobOf(call, call.text('command') ?? '');
  if (process.stdin.isTTY) throw new UsageError('surf filter reads standard input: pipe a command into it.');
  await printCondensed(job, { chunks: input(), ending: () => Promise.resolve({ exitCode }) });
  process.stdin.destroy();
}

async function* input(): AsyncGenerator<Chunk> {
  for await (const bytes of process.stdin) if (bytes instanceof Uint8Array) yield { stream: 'stdout', bytes };
}
