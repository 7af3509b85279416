import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { SECOND } from '../text/time';
import type { Invocation } from './invocation';

const PATIENCE = 20 * SECOND;

/** Spawn options that let `killTree` reach whatever the program starts. */
export const OWN_TREE = { detached: process.platform !== 'win32', windowsHide: true };

/** Ends a program that was started with `OWN_TREE`, and its children: an npm launcher is only the real one's parent. */
export function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (exitCode === null) spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  sendSignal(-pid, 'SIGKILL');
}

/**
 * Asks a program to end that shares our process group, as one that has the terminal must. Its children in that group are
 * asked too, since not every launcher passes the signal on.
 */
export function askToEnd(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null) return;
  if (process.platform === 'win32') return killTree(child);
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { encoding: 'utf8' });
  const rows = listing.error ? [] : listing.stdout.split('\n').map((line) => line.trim().split(/ +/).map(Number));
  const ownGroup = rows.find(([pid]) => pid === process.pid)?.[2];
  const family = new Set([child.pid]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) if (pid && parent === member && group === ownGroup) family.add(pid);
  }
  for (const pid of family) sendSignal(pid, 'SIGTERM');
}

/** For a program whose effect is checked afterwards, so that neither its output nor its failure matters. */
export async function runUnwatched(
  { program, args }: Invocation,
  { cwd, env, signal }: { cwd: string; env?: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<void> {
  const child = spawn(program, args, {
    cwd,
    env,
    signal,
    timeout: PATIENCE,
    killSignal: 'SIGKILL',
    stdio: 'ignore',
    ...OWN_TREE,
  });
  await new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  killTree(child);
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
