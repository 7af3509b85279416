import type { Seed } from '../../agents/launch';
import { LAUNCHES } from '../../agents/launch-list';
import type { Transfer } from '../../transfer/transfer';
import { withAppServer } from '../../workspace/app-server';
import { createThread } from '../../workspace/app-server-threads';
import { type Invocation, invocationOf } from '../../workspace/invocation';
import { destinationVariables, type ProgramRoute, requireProgram, serverOf } from './clients';

/** The program that becomes the destination. */
export interface Entrance extends Invocation {
  cwd: string;
  variables: Record<string, string | null>;
  /** It is a thread server: without a terminal, the first turn is played through it. */
  isServer: boolean;
}

interface Opened {
  entrance: Entrance;
  facts: Partial<Transfer>;
}

/**
 * A thread is made by a server that then exits, and is opened by the agent's own terminal program. So the user owns
 * it from its first turn, and answers its approvals.
 */
export async function openEntrance(
  { agent, way }: ProgramRoute,
  { seed, folder, handoffId }: { seed: Seed; folder: string; handoffId: string },
  signal?: AbortSignal,
): Promise<Opened> {
  const { program, terminal } = requireProgram(agent, folder);
  const entrance = (args: string[], isServer = false): Entrance => ({
    ...invocationOf(program, args),
    cwd: folder,
    variables: destinationVariables(agent, handoffId),
    isServer,
  });
  const threads = LAUNCHES.get(agent)?.threads;
  const options = way === 'thread' ? serverOf(agent, folder, signal) : undefined;
  if (threads && options && !seed.isInteractive) return { entrance: entrance(threads.serverArgs, true), facts: {} };
  const plain = entrance(terminal.args(seed));
  if (!threads || !options)
    return { entrance: plain, facts: { givenId: terminal.takesSessionId ? seed.sessionId : null } };

  const { facts, isStored } = await withAppServer(options, (server) => createThread(server, { ...seed, folder }));
  if (isStored)
    return { entrance: entrance(threads.openArgs(facts.id, seed)), facts: { givenId: facts.id, thread: facts } };
  const doubts = [
    ...facts.doubts,
    'This client keeps no thread before its first turn, so a plain session was started.',
  ];
  return { entrance: plain, facts: { thread: { ...facts, id: null, title: null, pinned: false, doubts } } };
}
