// The input, the output and the further bundles of a process that an agent starts again and again.
// It reads and writes the descriptors directly, as setting up Node's streams would cost several milliseconds.
import { readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent';
import { loadBundle } from '../../base/cache';
import { errorCode } from '../../base/errors';
import { decodeText, MEGABYTE } from '../../base/files';
import type * as Shared from '../shared/main';
import type * as Full from './answer';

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
export function readInput(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(64 * 1024);
  let total = 0;
  for (let size; (size = patiently(() => readSync(0, buffer))) > 0; total += size) {
    if (total <= LARGEST_INPUT) chunks.push(Buffer.from(buffer.subarray(0, size)));
  }
  if (total > LARGEST_INPUT) throw new Error(`the input is larger than the limit of ${LARGEST_INPUT / MEGABYTE} MB`);
  return decodeText(Buffer.concat(chunks));
}

export function print(text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(1, bytes, done));
}

// The build makes these bundles. This code runs from a folder of `dist`.
export const loadFull = (): typeof Full => loadBundle(join(__dirname, '..', 'hook', 'answer.js'));
export const loadShared = (): typeof Shared => loadBundle(join(__dirname, '..', 'shared', 'main.js'));
export const loadAgent = (id: string): Agent =>
  Object.values(loadBundle<Record<string, Agent>>(join(__dirname, '..', 'hook', 'agents', `${id}.js`))).find(
    (value) => value.id === id,
  ) as Agent;
