import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { childEnvironment, findProgram, windowsProgram, type Invocation } from '../base/programs';
import { SECOND } from '../base/time';

const PATIENCE = 20 * SECOND;

/** Spawn options that let `killTree` reach whatever the program starts. */
export const OWN_TREE = { detached: process.platform !== 'win32', windowsHide: true };

/** Ends a program that was started with `OWN_TREE`, and its children: an npm launcher is only the real one's parent. */
export function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    const options = { env: childEnvironment(), windowsHide: true };
    if (exitCode === null) spawnSync(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], options);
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
  const rows = listProcesses();
  const ownGroup = rows.find(([pid]) => pid === process.pid)?.[2];
  const family = new Set([child.pid]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) if (pid && parent === member && group === ownGroup) family.add(pid);
  }
  for (const pid of family) sendSignal(pid, 'SIGTERM');
}

/** The id, the parent and the group of each process. Empty where there is no `ps`. */
function listProcesses(): number[][] {
  const ps = findProgram('ps');
  if (!ps) return [];
  const columns = ['-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='];
  const { error, stdout } = spawnSync(ps, ['-A', ...columns], { env: childEnvironment(), encoding: 'utf8' });
  return error ? [] : stdout.split('\n').map((line) => line.trim().split(/ +/).map(Number));
}

/** For a program whose effect is checked afterwards, so that neither its output nor its failure matters. */
export async function runUnwatched(
  { program, args }: Invocation,
  { cwd, env = childEnvironment(), signal }: { cwd: string; env?: NodeJS.ProcessEnv; signal?: AbortSignal },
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
