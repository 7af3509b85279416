import { createInterface } from 'node:readline/promises';
import { errorCode } from '../../base/errors';
import { plainText } from '../../base/text';

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** One line from the user, or none after Ctrl+C or Ctrl+D. Check `canAsk` first. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(`${plainText(question)} `)).trim();
  } catch (error) {
    if (errorCode(error) !== 'ABORT_ERR') throw error;
    process.stderr.write('\n');
    return '';
  } finally {
    terminal.close();
  }
}

/** False without a terminal: silence is never consent. */
export async function confirm(question: string): Promise<boolean> {
  return canAsk() && /^y(es)?$/i.test(await ask(`${question} [y/N]`));
}
