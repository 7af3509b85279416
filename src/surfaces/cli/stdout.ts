import { writeSync } from 'node:fs';
import { causeOf, errorCode } from '../../base/errors';

let stream: NodeJS.WriteStream | undefined;

/** Node's stream, through which all later printing goes too, so that it stays in order. */
export function openStdout(): NodeJS.WriteStream {
  return (stream ??= process.stdout.once('error', reportFault).on('error', () => undefined));
}

function reportFault(error: Error): void {
  // `surf status | head` closes the pipe early, which is no fault.
  if (errorCode(error) === 'EPIPE') return;
  process.stderr.write(`surf: Cannot write to standard output: ${causeOf(error)}.\n`);
  process.once('exit', () => (process.exitCode ||= 1));
}

/** Opening the stream would add a tenth to `surf status`, so it gets only what a plain write leaves. */
export function print(text: string): void {
  // A Windows console needs the stream to show Unicode.
  if (stream || process.platform === 'win32') return void openStdout().write(text);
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
