// What differs between Linux, macOS and Windows.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

export const IS_WINDOWS = process.platform === 'win32';

/** The test that is running, which setup.ts keeps current. */
export const running = { test: undefined };

/** Ends the running test as skipped. Say beside the call what Windows lacks. */
export function skipOnWindows() {
  if (IS_WINDOWS) running.test.skip();
}

/** Makes a symbolic link. Windows allows that only in Developer Mode, and otherwise the test is skipped. */
export function symlink(target, path) {
  try {
    symlinkSync(target, path);
    lstatSync(path);
  } catch (error) {
    skipOnWindows();
    throw error;
  }
}

/** Windows has no modes to check. */
export function assertMode(path, mode) {
  if (!IS_WINDOWS) assert.equal(statSync(path).mode & 0o777, mode);
}

/** The file that starts the program at `path`. */
export const programFile = (path) => (IS_WINDOWS ? `${path}.cmd` : path);

/** Runs one of our launchers, given its path without `.cmd`, and returns what it printed. */
export function runLauncher(path, args, options) {
  if (IS_WINDOWS) return execSync([`"${programFile(path)}"`, ...args].join(' '), { ...options, encoding: 'utf8' });
  return execFileSync(path, args, { ...options, encoding: 'utf8' });
}

/** Writes a Node script as a program, as npm would install it, and returns the file that starts it. */
export function writeProgram(box, path, source) {
  const script = box.write(path, `#!${process.execPath}\n${source}`);
  chmodSync(script, 0o755);
  if (!IS_WINDOWS) return script;
  return box.write(programFile(path), `@"${process.execPath}" "%~dp0\\${basename(path)}" %*\r\n`);
}

/** The shell in which Claude Code runs a hook: on Windows, the one that comes with git. */
export function posixShell() {
  if (!IS_WINDOWS) return '/bin/sh';
  return join(execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim(), '../../../bin/bash.exe');
}
