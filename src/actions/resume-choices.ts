// Which handoff to resume and in which agent, where the command line does not say.
import { agentById } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { baseName, displayPath } from '../base/paths';
import { clip } from '../base/text';
import { describeAge } from '../base/time';
import { describeAllHandoffs, type HandoffSummary } from '../handoff/load';
import { installedRoutes, type Route } from '../transfer/clients';
import { agentName } from '../transfer/describe';
import { settleTransfers } from '../transfer/settle';
import { terminalOf, type Context, type Terminal } from './action';

/** The agent that the work comes from. */
export interface SourceAgent {
  agent: string;
  isAtLimit: boolean;
}

/** This checkout's only pending handoff, else the one that the user picks. Another worktree's is never taken unasked. */
export async function choosePending(context: Context, verb = 'Resume'): Promise<string> {
  const settled = await settleTransfers(context.root);
  const { handoffs, problems } = describeAllHandoffs([context.root]);
  for (const problem of new Set([...settled.problems, ...problems])) context.warn(problem);
  const own = handoffs.filter(({ root }) => root === context.root);
  const pending = own.length > 0 ? own : handoffs;
  const [first, second] = pending;
  if (!first) throw new SurfError('No handoff is pending. To write one and resume it: surf handoff now');
  if (!second && own.length > 0) {
    context.warn(`The pending handoff is ${describe(first)}`);
    return first.path;
  }
  const terminal = terminalOf(context);
  if (!terminal.canAsk || terminal.isJson) {
    const rows = pending.map((handoff) => `  ${displayPath(context.cwd, handoff.path)}\n    ${describe(handoff)}`);
    const why = own.length > 0 ? 'Several handoffs are pending.' : 'Only other worktrees have pending handoffs.';
    throw new UsageError([`${why} Name one:`, ...rows].join('\n'));
  }
  const chosen = pending[(await terminal.pick(`${verb} which handoff?`, pending.map(describe))) ?? -1];
  if (!chosen) throw new SurfError('No handoff was chosen. Nothing was started.');
  return chosen.path;
}

function describe({ task, createdAt, agentName, worktree, valid }: HandoffSummary): string {
  const facts = [
    describeAge(createdAt, Date.now()),
    agentName,
    worktree && `in ${baseName(worktree.path)}`,
    !valid && 'not valid',
  ].filter(Boolean);
  return `"${clip(task, 60)}" (${facts.join(', ')})`;
}

/** The route that the options name, else into the source's agent if that can take the work, else as the user picks. */
export async function chooseRoute(
  input: { agent?: string; copy?: boolean; plain?: boolean },
  terminal: Terminal,
  source?: SourceAgent,
): Promise<Route> {
  if (input.copy) return { way: 'copy', agent: input.agent };
  const agent = input.agent ?? (await chooseAgent(terminal, source));
  if (agent === undefined) return { way: 'copy' };
  return { agent, way: agentById(agent)?.launch?.threads && !input.plain ? 'thread' : 'terminal' };
}

/** Undefined to copy the prompt. */
async function chooseAgent(terminal: Terminal, source?: SourceAgent): Promise<string | undefined> {
  const installed = [...new Set(installedRoutes().map(({ agent }) => agent))];
  if (source && !source.isAtLimit && installed.includes(source.agent)) return source.agent;
  const isSpent = (agent: string): boolean => agent === source?.agent;
  const agents = installed.toSorted((one, other) => Number(isSpent(one)) - Number(isSpent(other)));
  const why = source
    ? `${agentName(source.agent)} ${source.isAtLimit ? 'is at its usage limit' : 'was not found'}. `
    : '';
  if (!terminal.canAsk || terminal.isJson) {
    const found = agents.length > 0 ? `Installed: ${agents.join(', ')}.` : 'None is installed.';
    throw new UsageError(`${why}Name an agent with --agent. ${found} For any other, --copy prints the prompt.`);
  }
  const names = agents.map((agent) => `${agentName(agent)}${isSpent(agent) ? ' (at its usage limit)' : ''}`);
  const index = await terminal.pick(`${why}Resume in which agent?`, [
    ...names,
    'Print the prompt, for any other agent',
  ]);
  if (index === undefined) throw new SurfError('No agent was chosen. Nothing was started.');
  return agents[index];
}
