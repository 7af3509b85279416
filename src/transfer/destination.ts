// Runs a fresh session's program from the command line, and follows its transfer meanwhile.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../base/errors';
import { childEnvironment } from '../base/programs';
import { SECOND } from '../base/time';
import { createThread, Misplaced, playTurn, withAppServer } from './app-server';
import { askToEnd, serverOf } from './clients';
import { agentName } from './describe';
import { changeTransfer, findTransfer } from './journal';
import { exitOf } from './last-words';
import { endTransfer, settleQuietly } from './settle';
import type { ClientCommand, Started } from './start';
import { endingOf, isUnderWay, type Ending, type Transfer } from './transfer';

const LOOK_EVERY = 3 * SECOND;

interface RunOptions {
  /** Aborting ends the destination. */
  signal: AbortSignal;
  /** Where the program's own output goes. */
  output: 'stdout' | 'stderr';
}

/** Runs the destination as a child of this process, settles the transfer meanwhile, and returns it as it ends. */
export async function runDestination(started: Started, client: ClientCommand, options: RunOptions): Promise<Transfer> {
  const { root, transfer } = started;
  changeTransfer(root, transfer, { state: 'started' });
  const over = new AbortController();
  const following = follow(root, transfer.key, over.signal);
  const ending = await (client.isServer ? playThread : runProgram)(started, client, options).catch(
    (error: unknown): Ending => ({
      isFault: true,
      cause:
        error instanceof Misplaced
          ? `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${client.cwd}, but the thread was placed in ${error.message}. Nothing was sent.`
          : `${describeError(error).replace(/\.$/, '')}.`,
    }),
  );
  over.abort();
  await following;
  return (await endTransfer(root, transfer.key, ending)) ?? transfer;
}

async function runProgram({ transfer, seed }: Started, client: ClientCommand, options: RunOptions): Promise<Ending> {
  const child = spawn(client.program, client.args, {
    cwd: client.cwd,
    env: childEnvironment(client.variables),
    // Without a terminal, an agent would wait for our input and add it to the prompt.
    stdio: seed.isInteractive ? ['inherit', 'inherit', 'pipe'] : [client.input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  });
  // A program that fails at once does not read it, and its exit says why.
  child.stdin?.on('error', () => undefined).end(client.input);
  options.signal.addEventListener('abort', () => askToEnd(child));
  const { exit, words } = await exitOf(child, { stdout: process[options.output], stderr: process.stderr });
  return endingOf(agentName(transfer.agent), exit, words);
}

async function playThread({ root, transfer, seed }: Started, client: ClientCommand, run: RunOptions): Promise<Ending> {
  const options = serverOf(transfer.agent ?? '', client.cwd, run.signal);
  if (!options) throw new Error(`${agentName(transfer.agent)} has no thread server.`);
  await withAppServer({ ...options, env: childEnvironment(client.variables) }, async (server) => {
    const thread = await createThread(server, { ...seed, folder: client.cwd });
    changeTransfer(root, transfer, { givenId: thread.id, thread });
    await playTurn(server, thread.id, seed.prompt);
  });
  return { isFault: false, cause: 'The first turn ended.' };
}

/** The user may work in the destination for hours, and the handoff should not stay pending that long. */
async function follow(root: string, key: string, over: AbortSignal): Promise<void> {
  for (let pause = LOOK_EVERY; await sleep(pause, true, { signal: over }).catch(() => false);) {
    // The destination has the terminal, so a fault here can only be logged. The last look reports it.
    await settleQuietly(root);
    const transfer = findTransfer(root, key);
    if (!transfer || transfer.state === 'verified') return;
    pause = isUnderWay(transfer) ? LOOK_EVERY : 5 * LOOK_EVERY;
  }
}
