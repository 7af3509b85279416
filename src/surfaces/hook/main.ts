import { readSync, writeSync } from 'node:fs';
import { describeError, errorCode } from '../../base/errors';
import { decodeText, MEGABYTE } from '../../base/files';
import { logFault } from '../../base/home';
import { answerHook } from './answer';

// It reads and writes the descriptors directly: setting up Node's streams would cost several milliseconds.

const LARGEST_INPUT = 32 * MEGABYTE;
const PATIENCE_MS = 5000;

/** A pipe that the agent opened without blocking can be empty, or full, for a moment. */
function patiently(transfer: () => number): number {
  for (let waited = 0; ; waited++) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === 'EOF') return 0;
      if (errorCode(error) !== 'EAGAIN' || waited >= PATIENCE_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** It reads to the end even past the limit, so that the agent's write does not fail. */
function readInput(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(64 * 1024);
  let total = 0;
  for (let size; (size = patiently(() => readSync(0, buffer))) > 0; total += size) {
    if (total <= LARGEST_INPUT) chunks.push(Buffer.from(buffer.subarray(0, size)));
  }
  if (total > LARGEST_INPUT) throw new Error(`the input is larger than the limit of ${LARGEST_INPUT / MEGABYTE} MB`);
  return decodeText(Buffer.concat(chunks));
}

function print(text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(1, bytes, done));
}

function giveUp(error: unknown): void {
  logFault('hook', describeError(error));
}

async function main(): Promise<void> {
  const answer = await answerHook(readInput(), process.argv[2]);
  if (answer) print(`${JSON.stringify(answer)}\n`);
}

// Any exit code but 0 shows the user an error, or blocks the agent.
process.on('uncaughtException', giveUp);
// The answer is written by now, and an orderly shutdown would only keep the agent waiting.
void main()
  .catch(giveUp)
  .finally(() => process.exit(0));
