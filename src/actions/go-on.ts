// What to tell someone who has written a handoff from inside an agent.
import { displayPath } from '../base/paths';
import type { SessionView } from '../health/session-view';
import { lifeOf } from '../transfer/fate';

/** How the user opens the fresh session. Only a hook that has run in this session is relied on to bring the packet. */
export function howToGoOn({ key, root }: SessionView, path: string): string {
  const file = displayPath(root, path);
  const elsewhere = `run surf handoff resume in a terminal, or tell any fresh session: Continue from ${file}`;
  return lifeOf(key).host === undefined
    ? `To go on, ${elsewhere}`
    : `To go on, type /clear and then "continue": the handoff arrives by itself. For another agent, ${elsewhere}`;
}
