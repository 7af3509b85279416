// What to tell someone who has written a handoff from inside an agent.
import { connectedFor } from '../install/connected';
import type { SessionView } from '../health/session-view';
import { displayPath } from '../base/paths';

/** How the user opens the fresh session. Only a hook that has been seen to run is relied on to bring the packet. */
export function howToGoOn({ agent, root }: SessionView, path: string): string {
  const { hookLastRan } = connectedFor(agent, root);
  const file = displayPath(root, path);
  const elsewhere = `run surf handoff resume in a terminal, or tell any fresh session: Continue from ${file}`;
  return hookLastRan === null
    ? `To go on, ${elsewhere}`
    : `To go on, type /clear and then "continue": the handoff arrives by itself. For another agent, ${elsewhere}`;
}
