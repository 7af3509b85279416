import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../base/errors';
import { askToEnd } from './processes';
import { childEnvironment } from '../base/programs';
import { SECOND } from '../base/time';
import { withAppServer } from './app-server';
import { serverOf, type Entrance } from './clients';
import { agentName } from './describe';
import { changeTransfer, findTransfer } from './journal';
import { endTransfer, settleQuietly } from './settle';
import type { Started } from './start';
import { createThread, Misplaced, playTurn } from './threads';
import { endingOf, isUnderWay, type Ending, type Transfer } from './transfer';

const LOOK_EVERY = 3 * SECOND;

export interface RunOptions {
  /** Aborting ends the destination. */
  signal: AbortSignal;
  /** Where the program's own output goes. */
  output: 'stdout' | 'stderr';
}

/** Runs the destination as a child of this process, settles the transfer meanwhile, and returns it as it ends. */
export async function runEntrance(started: Started, entrance: Entrance, options: RunOptions): Promise<Transfer> {
  const { root, transfer } = started;
  changeTransfer(root, transfer, { state: 'started' });
  const over = new AbortController();
  const following = follow(root, transfer.key, over.signal);
  const ending = await (entrance.isServer ? playThread : runProgram)(started, entrance, options).catch(
    (error: unknown): Ending => ({
      isFault: true,
      cause:
        error instanceof Misplaced
          ? `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${entrance.cwd}, but the thread was placed in ${error.message}. Nothing was sent.`
          : `${describeError(error).replace(/\.$/, '')}.`,
    }),
  );
  over.abort();
  await following;
  return (await endTransfer(root, transfer.key, ending)) ?? transfer;
}

async function runProgram({ transfer, seed }: Started, entrance: Entrance, options: RunOptions): Promise<Ending> {
  const child = spawn(entrance.program, entrance.args, {
    cwd: entrance.cwd,
    env: childEnvironment(entrance.variables),
    // Without a terminal, an agent would wait for our input and add it to the prompt.
    stdio: [seed.isInteractive ? 'inherit' : 'ignore', process[options.output], 'inherit'],
  });
  options.signal.addEventListener('abort', () => askToEnd(child));
  await once(child, 'exit');
  return endingOf(agentName(transfer.agent), child.signalCode ?? child.exitCode);
}

async function playThread({ root, transfer, seed }: Started, entrance: Entrance, run: RunOptions): Promise<Ending> {
  const options = serverOf(transfer.agent ?? '', entrance.cwd, run.signal);
  if (!options) throw new Error(`${agentName(transfer.agent)} has no thread server.`);
  await withAppServer({ ...options, env: childEnvironment(entrance.variables) }, async (server) => {
    const { facts } = await createThread(server, { ...seed, folder: entrance.cwd });
    changeTransfer(root, transfer, { givenId: facts.id, thread: facts });
    await playTurn(server, facts.id, seed.prompt);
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
