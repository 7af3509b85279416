import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode } from '../text/errors';
import { fingerprint } from '../text/fingerprint';

// A transcript cannot tell a crash from a pause. The agent's process can. It is named `<place>:<pid>:<start>`.

const SHELL = /^(?:sh|ash|bash|dash|zsh|ksh|fish)$/;
const MOST_SHELLS = 3;

/** The process that started this one, beyond any shells where the system shows them. */
export function parentProcess(): string {
  let pid = process.ppid;
  let stat = statOf(pid);
  for (let shells = 0; stat && SHELL.test(stat.name) && shells < MOST_SHELLS; shells++) {
    pid = stat.parent;
    stat = statOf(pid);
  }
  return nameOfProcess(pid, stat);
}

export function nameOfProcess(pid: number, stat = statOf(pid)): string {
  return `${thisPlace()}:${pid}:${stat?.start ?? ''}`;
}

/** Undefined for a process of another machine or container. */
export function isRunning(name: string): boolean | undefined {
  const [place, pid, start] = name.split(':');
  if (place !== thisPlace() || !(Number(pid) > 0)) return undefined;
  const stat = statOf(Number(pid));
  if (stat && start) return stat.start === start && stat.state !== 'Z';
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

function thisPlace(): string {
  try {
    return fingerprint(hostname() + readlinkSync('/proc/self/ns/pid'));
  } catch {
    return fingerprint(hostname());
  }
}

/** Linux only. The start time tells a process from a later one with its number. */
function statOf(pid: number): { name: string; state: string; parent: number; start: string } | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const nameEnd = line.lastIndexOf(')');
    const [state = '', parent, ...rest] = line.slice(nameEnd + 2).split(' ');
    return { name: line.slice(line.indexOf('(') + 1, nameEnd), state, parent: Number(parent), start: rest[17] ?? '' };
  } catch {
    return undefined;
  }
}
