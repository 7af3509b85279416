// The agents' hook. It starts on every tool call, so it holds only the quick answer, and loads the rest on demand.
// It reads and writes the descriptors directly, as setting up Node's streams would cost several milliseconds.
import { readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent';
import { loadBundle } from '../../base/cache';
import { errorCode } from '../../base/errors';
import { decodeText, MEGABYTE } from '../../base/files';
import { asObject, parseJson, type JsonObject } from '../../base/json';
import type * as Full from './answer';
import { answerQuickly } from './quick';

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

// The build makes these bundles beside this one.
const loadFull = (): typeof Full => loadBundle(join(__dirname, 'answer.js'));
const loadAgent = (id: string): Agent =>
  Object.values(loadBundle<Record<string, Agent>>(join(__dirname, 'agents', `${id}.js`))).find(
    (value) => value.id === id,
  ) as Agent;

function answer(input: string, installedFor: string | undefined): JsonObject | undefined {
  try {
    const quick = answerQuickly(asObject(parseJson(input)), installedFor, loadAgent);
    if (quick) return quick.answer;
  } catch {
    // The full call meets the same fault, and names it.
  }
  return loadFull().answerHook(input, installedFor);
}

try {
  const output = answer(readInput(), process.argv[2]);
  if (output) print(`${JSON.stringify(output)}\n`);
} catch (error) {
  loadFull().logHookFault(error);
} finally {
  // Any exit code but 0 shows the user an error, or blocks the agent. An orderly shutdown would keep it waiting.
  process.exit(0);
}
