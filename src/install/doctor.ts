// What is connected on this machine, what is wrong, and how to put it right.
import { existsSync } from 'node:fs';
import type { Connection } from '../agents/agent';
import { connections } from '../agents/list';
import { describeError } from '../base/errors';
import { faultLogPath } from '../base/home';
import { findAgentProgram } from '../base/programs';
import { settingsFor, type Settings } from '../base/settings';
import { isLaterVersion, memoized } from '../base/text';
import { isOurs, type EntryState } from './entries';
import { namingFile, entryState, skillState } from './file-change';
import { hookLastRan } from './launchers';
import { unreadSessions, type Problem } from './obstacles';
import { agentName, dataFolder, placesOf } from './places';
import { installedPlugin, pluginCommand, versionOf } from './plugin';
import { skillFiles } from './skills';
import { copyFolder, copyState } from './stable-copy';
import { faultInTrial } from './trial';
import { installAdvice, verdictOn, type Verdict } from './verdict';

interface ConnectedPart {
  part: keyof typeof PART_NAMES;
  scope: 'user' | 'project';
  file: string;
  state: EntryState;
}

export interface AgentDiagnosis {
  agent: string;
  agentName: string;
  program: string | null;
  dataFolder: string | null;
  /** Whether the agent will call the hook. */
  isConnected: Verdict['isConnected'];
  /** What is installed. */
  connected: ConnectedPart[];
  hookLastRan: number | null;
  problems: Problem[];
  /** What to do next, where nothing is wrong. */
  hints: string[];
}

export interface Diagnosis {
  agents: AgentDiagnosis[];
  /** The copy that agents run. */
  copy: { folder: string; version: string | null };
  /** Those that concern no single agent. */
  problems: Problem[];
  log: string | null;
}

export const PART_NAMES = {
  hooks: 'hooks',
  mcp: 'MCP server',
  skill: 'skill',
  commands: 'slash commands',
  statusLine: 'status line',
  plugin: 'plugin',
};

interface Circumstances {
  root: string | null;
  settings: Settings;
  /** The folder that holds the texts of the skill and the commands. */
  texts: string;
  trial: typeof faultInTrial | undefined;
}

/** It changes nothing. `source` is the folder of the running package. With `mayStart`, it tries our launchers. */
export function diagnose(source: string, root: string | null, mayStart = true): Diagnosis {
  const { settings, problems: ignored } = settingsFor(root);
  const { version, stale, plugin: texts } = copyState(source);
  const tried = memoized(connections().length, (plugin: string) => [faultInTrial(plugin || undefined)]);
  const isCopyEarlier = version !== null && isLaterVersion(versionOf(texts) ?? '0', version);
  // An earlier version's hook may work and yet not answer this version's trial.
  const trial = mayStart && !isCopyEarlier ? (plugin = '') => tried(plugin)[0] : undefined;
  const agents = connections().map((connection) => diagnoseAgent(connection, { root, settings, texts, trial }));
  const problems = ignored.map((what) => ({ what, fix: 'Correct that setting.' }));
  const folder = copyFolder();
  // A plugin finds its package without a copy.
  const needsCopy = ({ part, state }: ConnectedPart): boolean =>
    isOurs(state) && (part !== 'plugin' || version !== null);
  const user = agents.find(({ connected }) => connected.some(needsCopy));
  if (user && stale.length > 0) {
    const fault = isCopyEarlier
      ? `still version ${version}`
      : version
        ? 'out of date, damaged or on an older Node'
        : 'missing';
    const what = `The copy that agents run, in ${folder}, is ${fault}.`;
    problems.push({ what, fix: installAdvice(user.agent, user.connected[0]?.scope) });
  }
  return { agents, copy: { folder, version }, problems, log: existsSync(faultLogPath()) ? faultLogPath() : null };
}

function diagnoseAgent(connection: Connection, { root, settings, texts, trial }: Circumstances): AgentDiagnosis {
  const { agent, alsoServes = [], approvals } = connection;
  const plugin = installedPlugin(connection, root);
  const byUser = installedPlugin(connection, null);
  const scopes = [undefined, ...(root ? [root] : [])].map((project) => examine(connection, project, texts));
  // In the home folder, the project's files are the user's.
  const parts = scopes.flatMap((scope) => scope.parts);
  const connected = parts.filter(
    (one) => one === parts.find(({ file, part }) => file === one.file && part === one.part),
  );
  const { isConnected, problems: obstacles, unapproved } = verdictOn(connection, root, trial);
  const problems = [...scopes.flatMap((scope) => scope.problems), ...obstacles];
  const lastRan = Math.max(...[agent, ...alsoServes].map((id) => hookLastRan(id) ?? 0)) || null;
  const program = findAgentProgram(agent, connection.program, settings) ?? null;
  const { path } = dataFolder(connection);

  if (connected.length > 0 || existsSync(path)) problems.push(...unreadSessions(connection));

  const spare = byUser?.isEnabled && connected.find(({ part, state }) => part !== 'statusLine' && isOurs(state));
  const hints = spare ? [`The plugin has the same parts. To drop these: ${installAdvice(agent, spare.scope)}`] : [];
  if (plugin?.isEnabled) {
    const scope = plugin.file === byUser?.file ? 'user' : 'project';
    connected.push({ part: 'plugin', scope, file: plugin.folder ?? plugin.file, state: 'current' });
  }
  const named = settings['agents.programs'][agent];
  if (named && !program) {
    problems.push({ what: `${named} is no program.`, fix: 'Correct the setting contextSurf.agents.programs.' });
  }
  for (const { scope, everywhere } of unapproved) {
    const steps = approvals[scope === 'project' ? scope : 'user'];
    if (everywhere) problems.push({ what: `Our hooks (${scope}) are not approved.`, fix: steps.join(' ') });
    else hints.push(...steps);
  }
  if (connected.length === 0 && (program || existsSync(path))) hints.push(installAdvice(agent));
  if (isConnected === null && trial) hints.push('The hook has not run since it changed.', ...approvals.user);
  const copied = plugin?.isEnabled && plugin.folder && versionOf(plugin.folder);
  if (copied && isLaterVersion(versionOf(texts) ?? '0', copied) && 'copies' in (connection.plugin?.runsFrom ?? {}))
    hints.push(`Its copy of the plugin has version ${copied}. To update it: ${pluginCommand(connection, 'add')}`);
  if (isConnected && lastRan === null) hints.push('Start a new session, and the hook runs.');
  const found = { program, dataFolder: existsSync(path) ? path : null, isConnected };
  return {
    agent,
    agentName: agentName(connection),
    ...found,
    connected,
    hookLastRan: lastRan,
    problems,
    hints: [...new Set(hints)],
  };
}

function examine(
  connection: Connection,
  project: string | undefined,
  texts: string,
): { parts: ConnectedPart[]; problems: Problem[] } {
  const scope = project ? 'project' : 'user';
  const places = placesOf(connection, project);
  const all: ConnectedPart[] = [];
  const unreadable = new Set<string>();
  function look(part: ConnectedPart['part'], file: string, stateOf: () => EntryState): void {
    try {
      all.push({ part, scope, file, state: namingFile(file, stateOf) });
    } catch (error) {
      unreadable.add(describeError(error));
    }
  }
  for (const { file, entries } of places.settings) {
    for (const entry of entries) look(entry.part, file, () => entryState(file, entry));
  }
  for (const skill of skillFiles(connection, places.skills, texts))
    look(skill.part, skill.file, () => skillState(skill));

  const parts = all.filter(({ state }) => state !== 'missing');
  const isInstalled = parts.some(({ part, state }) => (part === 'hooks' || part === 'mcp') && state !== 'foreign');
  const faulty = all.filter(
    ({ part, state }) => state === 'outdated' || (isInstalled && state === 'missing' && part !== 'statusLine'),
  );
  const problems = [
    ...[...unreadable].map((what) => ({ what, fix: 'Repair that file.' })),
    // One line stands for all the commands.
    ...faulty
      .filter((one) => one === faulty.find(({ part }) => part === one.part))
      .map(({ part, file, state }) => ({
        what: `${file}: ${state === 'missing' ? 'no' : 'incomplete or outdated'} ${PART_NAMES[part]} of Context Surf.`,
        fix: installAdvice(connection.agent, scope),
      })),
  ];
  return { parts, problems };
}
