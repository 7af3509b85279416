// Runs the status line command that the user had before ours, as the agent would have.
import { existsSync } from 'node:fs';
import { attempt, causeOf } from '../base/errors';
import { callersEnvironment } from '../base/programs';
import { SECOND } from '../base/time';

const PATIENCE = 8 * SECOND;
/** A command may leave a job behind that refreshes its cache, and keeps its output open. */
const LAST_OUTPUT = 100;
const MOST_BYTES = 64 * 1024;

/** Our line below what the user's command prints for the same input. The two run at once. */
export async function belowUsersLine(command: string, input: string, ourLine: () => string): Promise<string> {
  const { spawn } = await import('node:child_process');
  // Copilot takes the path of a script as it is, even with spaces in it.
  const shell = !(command.startsWith('/') && existsSync(command));
  // In a process group of its own, so that a whole pipeline can be ended.
  const child = spawn(command, {
    shell,
    detached: true,
    env: callersEnvironment(),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const end = (): unknown => attempt(() => child.pid && process.kill(-child.pid, 'SIGKILL'));
  // The agent ends a status line that a newer one has overtaken.
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.once(signal, () => (end(), process.exit(0)));
  // It need not read its input.
  child.stdin.on('error', () => undefined).end(input);
  let output = Buffer.alloc(0);
  child.stdout.on('data', (chunk: Buffer) => (output = Buffer.concat([output, chunk]).subarray(0, MOST_BYTES)));
  const ours = ourLine();

  let timer: NodeJS.Timeout | undefined;
  const fault = await new Promise<string | undefined>((resolve) => {
    const ended = (): void =>
      resolve(child.exitCode === 0 ? undefined : `failed (${child.signalCode ?? `exit code ${child.exitCode}`})`);
    timer = setTimeout(() => (end(), resolve(`took over ${PATIENCE / SECOND} seconds`)), PATIENCE);
    child.on('error', (error) => resolve(`did not start: ${causeOf(error)}`));
    child.on('exit', () => setTimeout(ended, LAST_OUTPUT)).on('close', ended);
  });
  clearTimeout(timer);
  child.stdout.destroy();
  const theirs = output.toString().trimEnd() || (fault && `Your own status line ${fault}.`);
  return theirs ? `${theirs}\n${ours}` : ours;
}
