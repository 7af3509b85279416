// Passes a client's output on, and keeps its end: a client that exits at once says why only there.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine, plainText } from '../base/text';
import { SECOND } from '../base/time';
import { redact } from '../secrets/redact';

/** A client that ends within this time has refused to start, rather than been left by its user. */
const AT_ONCE = 15 * SECOND;
const KEPT = 64 * 1024;
const SHOWN = 400;

export interface Exit {
  /** A code or a signal's name. */
  exit: number | string;
  isAtOnce: boolean;
  /** What it wrote last, redacted and in one line. */
  words: string;
}

/** Resolves when `child` has ended. Those of its streams that are pipes go to `targets`, redacted. */
export async function exitOf(child: ChildProcess, targets: Record<'stdout' | 'stderr', Writable>): Promise<Exit> {
  const startedAt = Date.now();
  const kept = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      targets[name].write(redact(text));
      if (kept[name].length < KEPT) kept[name] += text;
    });
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  await once(child, 'exit');
  const isAtOnce = Date.now() - startedAt < AT_ONCE;
  // A server that the client leaves behind can hold the pipes open.
  await Promise.race([closed, sleep(SECOND, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  const words = isAtOnce ? messageIn(`${kept.stdout}\n${kept.stderr}`) : '';
  return { exit: child.signalCode ?? child.exitCode ?? 0, isAtOnce, words };
}

/** A usage text or a stack often follows the error, and warnings precede it, so a long message keeps both its ends. */
function messageIn(output: string): string {
  const lines = redact(plainText(output))
    .split('\n')
    .filter((line) => !/^\s+at \S/.test(line));
  const message = Array.from(oneLine(lines.join('\n')));
  const half = SHOWN / 2;
  return (message.length > SHOWN ? [...message.slice(0, half), ' … ', ...message.slice(-half)] : message).join('');
}
