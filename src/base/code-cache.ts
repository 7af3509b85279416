import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { readCacheFile, writeCacheFile } from './cache-file';
import { homePath } from './home';

// A hook runs on every tool call, and compiling its bundle would take longer than its work.
// scripts/build.mjs makes a bundle's `main.js` from this file.

/** Each of the first runs adds the functions that it needed, as runs differ. */
const LEARNING_RUNS = 8;

export interface Launch {
  /** The bundle, in ASCII: one function expression that takes CommonJS's variables. */
  file: string;
  /** Of the bundle's text. V8 itself compares only the length. */
  digest: string;
  module: NodeJS.Module;
  require: NodeJS.Require;
}

/** Runs a bundle with the code that V8 compiled for it in earlier runs. */
export function launch({ file, digest, module, require }: Launch): void {
  const path = homePath('cache', `code-${digest}-${process.arch}-${process.version}`);
  // The code, then one byte that counts the runs.
  const stored = readCacheFile(path);
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData: stored?.subarray(0, -1) });
  const runs = script.cachedDataRejected ? 0 : (stored?.at(-1) ?? 0);
  if (runs < LEARNING_RUNS) process.once('exit', () => saveCode(path, script, runs + 1));
  const run = script.runInThisContext() as (...variables: unknown[]) => void;
  run(module.exports, require, module, module.filename, dirname(file));
}

function saveCode(path: string, script: Script, runs: number): void {
  // Only beside the read cache: a run that has read nothing leaves nothing behind.
  if (existsSync(dirname(path))) writeCacheFile(path, Buffer.concat([script.createCachedData(), Buffer.of(runs)]));
}
