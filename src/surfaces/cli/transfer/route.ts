import { agentById, AGENTS } from '../../../agents/list';
import { SurfError, UsageError } from '../../../base/errors';
import { installedRoutes, requireProgram, type Route } from '../../../transfer/clients';
import { agentName } from '../../../transfer/describe';
import type { Call } from '../call';
import { ask, canAsk } from '../confirm';

/** The route that the options name, else the `usual` agent's, else the one that the user picks. */
export async function routeOf(call: Call, usual?: string): Promise<Route> {
  const named = call.oneOf(
    'agent',
    AGENTS.flatMap(({ id, launch }) => (launch ? id : [])),
  );
  if (call.flag('copy')) return { way: 'copy', agent: named };
  const agent = named ?? usual ?? (await askForAgent());
  if (agent === undefined) return { way: 'copy' };
  return { agent, way: agentById(agent)?.launch?.threads && !call.flag('plain') ? 'thread' : 'terminal' };
}

/** Throws what a start would, before a handoff is written for it. */
export function checkRoute(route: Route): void {
  if (route.way !== 'copy') requireProgram(route.agent);
}

/** Undefined to copy the prompt. */
async function askForAgent(): Promise<string | undefined> {
  const agents = [...new Set(installedRoutes().map(({ agent }) => agent))];
  if (!canAsk()) {
    const installed = agents.length > 0 ? `Installed: ${agents.join(', ')}.` : 'None is installed.';
    throw new UsageError(`Name an agent with --agent. ${installed} For any other, --copy prints the prompt.`);
  }
  const choices = [...agents.map(agentName), 'Print the prompt, for any other agent'];
  const menu = choices.map((choice, index) => `  ${index + 1}. ${choice}`).join('\n');
  const index = Number(await ask(`${menu}\nResume in which?`)) - 1;
  if (choices[index] === undefined) throw new SurfError('No agent was chosen. Nothing was started.');
  return agents[index];
}
