import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Only ends a hang: it is far beyond a loaded machine's needs. */
const DEADLINE = 900_000;
const ATTEMPTS = 3;

/** Runs a program to its end and returns what it printed. A failure's message holds both of its outputs. */
export async function run(program, args, options = {}) {
  const running = promisify(execFile)(program, args, { timeout: DEADLINE, maxBuffer: 2 ** 26, ...options });
  running.child.stdin.end();
  try {
    return (await running).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout?.slice(-2000) ?? ''}`, { cause: error });
  }
}

/** For steps that download. `step` must start from nothing each time. */
export async function withRetries(step) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      console.log(`Trying again after: ${error.message.slice(0, 500)}`);
    }
  }
}
