// Whether an agent will really call our hook: its settings allow it, the user has approved it, and it starts.
import { existsSync, statSync } from 'node:fs';
import type { Connection } from '../agents/agent';
import { thisMachine } from '../base/home';
import { hookCommand, hookLastRan } from './launchers';
import { hookSources, isApproved, obstaclesTo, type HookSource, type Problem } from './obstacles';
import { agentName } from './places';
import { installedPlugin, pluginCommand } from './plugin';
import type { faultInTrial } from './trial';

export interface Verdict {
  /** Null when nothing speaks against it, but the hook was not tried, or its approval may have lapsed. */
  isConnected: boolean | null;
  problems: Problem[];
  /** Where the hooks are that wait for the user's approval. `everywhere`: not only in this folder. */
  unapproved: { scope: HookSource['scope']; everywhere: boolean }[];
}

export function installAdvice(agent: string, scope?: HookSource['scope']): string {
  return `Run "surf install ${agent}${scope === 'project' ? ' --project' : ''}", or Connect Agents in the editor.`;
}

export function verdictOn(
  connection: Connection,
  root: string | null,
  trial: typeof faultInTrial | undefined,
): Verdict {
  const command = hookCommand(connection.agent, thisMachine().platform, connection.usesBashOnWindows);
  const judged = hookSources(connection, root).map((source) => {
    const { scope, handlers } = source;
    const problems = [...obstaclesTo(connection, source, root), ...startProblems(connection, scope, root, trial)];
    const isWaiting = !isApproved(connection, source, root);
    // The doctor reports those that name another launcher as outdated.
    const isOurs = scope === 'plugin' || handlers.some((handler) => handler.command === command);
    const unapproved = isWaiting ? [{ scope, everywhere: !isApproved(connection, source, null) }] : [];
    const works = isOurs && !isWaiting && problems.length === 0;
    return { problems, unapproved, works, isSure: works && trial !== undefined && !mayHaveLapsed(connection, source) };
  });
  const works = judged.some((each) => each.works);
  const problems = [...judged.flatMap((each) => each.problems), ...(judged.length ? [] : disabled(connection, root))];
  return {
    isConnected: judged.some(({ isSure }) => isSure) || (works ? null : false),
    problems: [...new Map(problems.map((problem) => [problem.what, problem])).values()],
    unapproved: works ? [] : judged.flatMap((each) => each.unapproved),
  };
}

function mayHaveLapsed(connection: Connection, { scope, file }: HookSource): boolean {
  if (!connection.approvalsLapse) return false;
  const path = (scope === 'plugin' && installedPlugin(connection, null)?.folder) || file;
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > (hookLastRan(connection.agent) ?? 0);
}

function startProblems(
  connection: Connection,
  scope: HookSource['scope'],
  root: string | null,
  trial: typeof faultInTrial | undefined,
): Problem[] {
  const folder = scope === 'plugin' ? installedPlugin(connection, root)?.folder : undefined;
  if (folder !== undefined && !existsSync(folder)) {
    const fix = `Run "${pluginCommand(connection, 'remove')}", and then what "surf plugin" shows.`;
    return [{ what: `The plugin's folder ${folder} is gone.`, fix }];
  }
  const what = trial?.(folder);
  const fix = scope === 'plugin' ? 'Run "surf plugin".' : installAdvice(connection.agent, scope);
  return what === undefined ? [] : [{ what, fix: `${fix} If that does not help, see that programs may run there.` }];
}

function disabled(connection: Connection, root: string | null): Problem[] {
  const plugin = installedPlugin(connection, root);
  if (!plugin || plugin.isEnabled) return [];
  const fix = `Enable it in ${agentName(connection)}, or remove it with "${pluginCommand(connection, 'remove')}".`;
  return [{ what: `The plugin is disabled in ${plugin.file}.`, fix }];
}
