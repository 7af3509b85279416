import type { Frame } from './frame';
import { accept } from './messages';

/** Runs a command, unless there is no session and something stands in for one. */
export async function orStandIn<Result>(
  { sessions, slots }: Frame,
  purpose: 'handoff' | 'timeline',
  run: () => Promise<Result>,
): Promise<Result | void> {
  await sessions.firstRead;
  const [standIn] = sessions.views.length === 0 ? slots.withoutSession.itemsFor(purpose) : [];
  return standIn ? accept(standIn) : run();
}
