// Printing, asking, progress and signals on the command line.
import { once } from 'node:events';
import { fstatSync, writeSync } from 'node:fs';
import type { Terminal } from '../../actions/action';
import { attempt, causeOf, errorCode } from '../../base/errors';
import { clip, plainText } from '../../base/text';
import { SECOND } from '../../base/time';

const CLEAR_SCREEN = '\x1b[2J\x1b[H';
const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** Where standard error is a log and not a screen, progress takes a line, and at most this often. */
const PROGRESS_LOGGED_EVERY = 3 * SECOND;

let stdout: NodeJS.WriteStream | undefined;
let isLineDrawn = false;
let progressLoggedAt = Date.now();

export function openTerminal(isJson: boolean): Terminal {
  return {
    isJson,
    // Looking at a standard stream opens it, which only a command that asks should pay for.
    get canAsk() {
      return canAsk();
    },
    get isScreen() {
      return process.stdout.isTTY === true;
    },
    get columns() {
      // Opening a pipe's stream would cost time for nothing.
      return attempt(() => fstatSync(1).isCharacterDevice()) ? process.stdout.columns || undefined : undefined;
    },
    say,
    rewriteLine,
    ask,
    pick,
    interruptible,
    clearScreen: () => print(CLEAR_SCREEN),
    write: ({ stream, bytes }) => new Promise((resolve) => process[stream].write(bytes, (error) => resolve(!error))),
    untilStopped: () => Promise.race([once(process, 'SIGINT'), once(openStdout(), 'error')]),
    confirm: async (question) => canAsk() && /^y(es)?$/i.test(await ask(`${question} [y/N]`)),
  };
}

/** Prints a line or more, without terminal escapes. */
export function say(text: string): void {
  print(`${plainText(text).replace(/\n$/, '')}\n`);
}

/** As `say`, on standard error. */
export function warn(text: string): void {
  rewriteLine();
  process.stderr.write(`surf: ${plainText(text)}\n`);
}

export function showProgress(text: string): void {
  if (process.stderr.isTTY) return rewriteLine(text);
  if (Date.now() - progressLoggedAt < PROGRESS_LOGGED_EVERY) return;
  progressLoggedAt = Date.now();
  warn(text);
}

export function rewriteLine(text = ''): void {
  if ((text === '' && !isLineDrawn) || !process.stderr.isTTY) return;
  isLineDrawn = text !== '';
  process.stderr.write(`\r\x1b[K${clip(plainText(text), (process.stderr.columns || 80) - 1)}`);
}

/** Node's stream, through which all later printing goes too, so that it stays in order. */
export function openStdout(): NodeJS.WriteStream {
  return (stdout ??= process.stdout.once('error', reportFault).on('error', () => undefined));
}

function reportFault(error: Error): void {
  // `surf status | head` closes the pipe early, which is no fault.
  if (errorCode(error) === 'EPIPE') return;
  process.stderr.write(`surf: Cannot write to standard output: ${causeOf(error)}.\n`);
  process.once('exit', () => (process.exitCode ||= 1));
}

/** Opening the stream would add a tenth to `surf status`, so it gets only what a plain write leaves. */
function print(text: string): void {
  // A Windows console needs the stream to show Unicode.
  if (stdout || process.platform === 'win32') return void openStdout().write(text);
  const bytes = Buffer.from(text);
  const rest = bytes.subarray(writeAtOnce(bytes));
  if (rest.length > 0) openStdout().write(rest);
}

function writeAtOnce(bytes: Buffer): number {
  try {
    return writeSync(1, bytes);
  } catch {
    // The stream waits for a full pipe, and reports any other fault.
    return 0;
  }
}

function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  // Readline redraws its prompt, which goes wrong when that is taller than the screen.
  const text = plainText(question);
  const lastLine = text.lastIndexOf('\n') + 1;
  process.stderr.write(text.slice(0, lastLine));
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await reader.question(`${text.slice(lastLine)} `)).trim();
  } catch (error) {
    if (errorCode(error) !== 'ABORT_ERR') throw error;
    process.stderr.write('\n');
    return '';
  } finally {
    reader.close();
  }
}

async function pick(question: string, choices: string[]): Promise<number | undefined> {
  if (!canAsk() || choices.length === 0) return undefined;
  rewriteLine();
  return (await import('./picker')).pick(question, choices);
}

async function interruptible<Value>(
  work: (signal: AbortSignal) => Promise<Value>,
  childHasKeys = false,
): Promise<Value> {
  const controller = new AbortController();
  const abort = (signal: NodeJS.Signals): void => {
    if (signal !== 'SIGINT' || !childHasKeys) controller.abort();
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, abort);
  }
}
