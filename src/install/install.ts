// Connects an agent or disconnects it, after a preview.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Connection } from '../agents/agent';
import { connectionFor, connections } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { homePath, thisMachine } from '../base/home';
import { findProgram } from '../base/programs';
import { faultInLink } from '../base/workspace';
import { isOurs, type Entry } from './entries';
import {
  asRemoval,
  entryState,
  namingFile,
  planEntries,
  planEntriesRemoval,
  planSkill,
  planSkillRemoval,
  skillState,
  type FileChange,
  type SettingsFile,
} from './file-change';
import { hookLastRan, launcherPath } from './launchers';
import { unreadSessions, type Problem } from './obstacles';
import { agentName, placesOf, type Places } from './places';
import { installedPlugin, pluginCommand } from './plugin';
import { skillFiles, type SkillFile } from './skills';
import { copyFolder, copyState, refreshCopy, type CopyState } from './stable-copy';
import { faultInTrial } from './trial';
import { verdictOn } from './verdict';

export interface InstallRequest {
  direction: 'install' | 'uninstall';
  agent: string;
  /** The workspace's folder, for its own settings instead of the user's. */
  project?: string;
  /** The folder of the running package, which holds `dist/` and `plugin/`. */
  source: string;
  /** Add our status line. One that is there already stays either way. */
  statusLine?: boolean;
}

/** It holds nothing from the user's files, so it is safe to show. */
export interface InstallPlan {
  direction: InstallRequest['direction'];
  agent: string;
  agentName: string;
  /** Empty when there is nothing to do. */
  changes: Omit<FileChange, 'apply'>[];
  /** What only the user can approve, in the agent itself. */
  approvals: string[];
  notes: string[];
  /** The agent has a status line, and the request leaves ours out. */
  offersStatusLine: boolean;
}

/** How things stand once a request has been carried out. */
export interface Outcome {
  isConnected: boolean;
  problems: Problem[];
  /** One sentence, and then each problem with its fix. */
  text: string;
}

const VERBS = { create: 'Create', update: 'Change', delete: 'Delete' };

/** Changes nothing. Throws a `SurfError` that names any file that cannot be changed safely. */
export function planInstall(request: InstallRequest): InstallPlan {
  return prepare(request).plan;
}

/** Plans afresh, since an agent may have rewritten its settings while the user read the preview. */
export function applyInstall(request: InstallRequest): InstallPlan {
  const { plan, changes } = prepare(request);
  for (const change of changes) namingFile(change.file, () => change.apply());
  return plan;
}

/** Starts the launchers to find out. `root` is the folder in which the user works. */
export function outcomeOf({ agent, direction, project }: InstallRequest, root: string | null): Outcome {
  const connection = connectionNamed(agent);
  const name = agentName(connection);
  if (direction === 'uninstall') {
    const isConnected = verdictOn(connection, project ?? root, undefined).isConnected !== false;
    const rest = installedPlugin(connection, root)?.isEnabled
      ? `its plugin. Remove that with: ${pluginCommand(connection, 'remove')}`
      : `${project ? 'your own' : "this project's"} settings.`;
    return {
      isConnected,
      problems: [],
      text: `${name} is ${isConnected ? `still connected by ${rest}` : 'disconnected.'}`,
    };
  }
  const { isConnected, problems, unapproved } = verdictOn(connection, project ?? root, faultInTrial);
  const until = unapproved.length > 0 && problems.length === 0 ? ' until you approve it there' : '';
  const lines = [
    isConnected === null
      ? `${name} is set up, but has not run the hook since it changed. It may want your approval again.`
      : `${name} is ${isConnected ? 'connected' : `not connected${until}`}.`,
    ...[...problems, ...unreadSessions(connection)].map(({ what, fix }) => `${what} ${fix}`),
  ];
  return { isConnected: isConnected === true, problems, text: lines.join('\n') };
}

/**
 * For the start of an updated extension. It creates a copy only for the plugin that the editor runs, since a user who
 * has only the extension may have no other Node.
 */
export function refreshInstalledCopy(source: string, runsPlugin = false): void {
  if (runsPlugin || copyState(source).version !== null) refreshCopy(source);
}

/** Gives a user who has only the extension the `surf` command. The PATH is theirs to change. */
export function installCommandLine(source: string): { program: string; folder: string; isOnPath: boolean } {
  refreshCopy(source);
  const program = launcherPath('surf', thisMachine().platform);
  return { program, folder: dirname(program), isOnPath: findProgram('surf') !== undefined };
}

function connectionNamed(name: string): Connection {
  const connection = connectionFor(name);
  const known = connections().map(({ agent }) => agent);
  if (!connection) throw new UsageError(`"${name}" is no agent. Choose from ${known.join(', ')}.`);
  return connection;
}

function prepare(request: InstallRequest): { plan: InstallPlan; changes: FileChange[] } {
  const { direction, project, source } = request;
  const connection = connectionNamed(request.agent);
  if (request.statusLine && (project || !connection.hasStatusLine)) {
    const why = project ? 'goes into your own settings only' : `is not something that ${agentName(connection)} has`;
    throw new UsageError(`A status line ${why}.`);
  }
  const places = placesOf(connection, project);
  const copy = copyState(source);
  const skills = skillFiles(connection, places.skills, copy.plugin);
  for (const { file } of [...places.settings, ...skills]) {
    const fault = project && faultInLink(project, file, (target) => basename(target) === basename(file));
    if (fault) throw new SurfError(`${file} is left untouched: ${fault}.`);
  }

  const isInstall = direction === 'install';
  const hasPlugin = hasWorkingPlugin(connection);
  const isWanted = (file: string, entry: Entry): boolean =>
    entry.part === 'statusLine' ? request.statusLine === true || isOurs(entryState(file, entry)) : !hasPlugin;
  const planSettings = (settings: SettingsFile): FileChange | undefined =>
    isInstall
      ? planEntries(
          settings,
          settings.entries.filter((entry) => isWanted(settings.file, entry)),
        )
      : planEntriesRemoval(settings);
  const planFile = (skill: SkillFile): FileChange | undefined =>
    !isInstall ? planSkillRemoval(skill) : hasPlugin ? asRemoval(planSkillRemoval(skill)) : planSkill(skill);
  const changes = [
    isInstall ? planCopy(source, copy) : undefined,
    ...places.settings.map((settings) => namingFile(settings.file, () => planSettings(settings))),
    ...skills.map((skill) => namingFile(skill.file, () => planFile(skill))),
  ].filter((change) => change !== undefined);
  // A hook that has run was approved, and its agent restarted.
  const isNews = isInstall && (changes.length > 0 || hookLastRan(connection.agent) === null);
  const lacksStatusLine = places.settings.some(({ file, entries }) =>
    entries.some((entry) => entry.part === 'statusLine' && entryState(file, entry) === 'missing'),
  );
  const name = agentName(connection);
  const plan = {
    direction,
    agent: connection.agent,
    agentName: name,
    changes: changes.map(({ apply, ...shown }) => shown),
    approvals: isNews ? connection.approvals[project && !hasPlugin ? 'project' : 'user'] : [],
    notes: [
      ...foreignNotes(places, skills, request.statusLine),
      ...(isInstall && hasPlugin ? [`The plugin gives ${name} the hooks, server, skill and commands.`] : []),
      ...(isInstall ? installNotes({ source, project: hasPlugin ? undefined : project }, copy, skills) : []),
      ...(isNews ? [`Sessions of ${name} that are open now need a restart to use this.`] : []),
    ],
    offersStatusLine: isInstall && lacksStatusLine && !request.statusLine,
  };
  return { plan, changes };
}

/** One that only a project enables leaves every other project without. */
function hasWorkingPlugin(connection: Connection): boolean {
  const plugin = installedPlugin(connection, null);
  return plugin?.isEnabled === true && (plugin.folder === undefined || existsSync(plugin.folder));
}

function planCopy(source: string, { version, stale }: CopyState): FileChange | undefined {
  if (stale.length === 0) return undefined;
  const items = [`the copy of Context Surf that agents run, with its launchers in ${homePath('bin')}`];
  const action = version === null ? 'create' : 'update';
  return { file: copyFolder(), action, items, apply: () => refreshCopy(source) };
}

function foreignNotes({ settings }: Places, skills: SkillFile[], wantsStatusLine = false): string[] {
  const withOwn = (part: Entry['part']): SettingsFile[] =>
    settings.filter(({ file, entries }) =>
      entries.some((entry) => entry.part === part && entryState(file, entry) === 'foreign'),
    );
  const edited = skills.filter((skill) => skillState(skill) === 'foreign');
  return [
    ...(wantsStatusLine ? withOwn('statusLine') : []).map(
      ({ file }) => `${file} has a status line that ours is in already, or cannot join. It stays as it is.`,
    ),
    ...withOwn('mcp').map(({ file }) => `${file} has a context-surf server of your own, which stays as it is.`),
    ...edited.map(({ file }) => `${file} has your own text, and stays as it is.`),
  ];
}

function installNotes(
  { project, source }: Pick<InstallRequest, 'project' | 'source'>,
  { newest, version, plugin }: CopyState,
  skills: SkillFile[],
): string[] {
  return [
    newest !== source && `Agents run version ${version} of Context Surf, which is newer than this one and stays.`,
    skills.length === 0 && `${plugin} is missing, so no skill or command is installed.`,
    project !== undefined && 'These entries name paths on this machine, so they will not work for others if committed.',
  ].filter((note) => note !== false);
}

/** The preview: each file, and what goes into it or out of it. */
export function describeChanges({ direction, agentName, changes }: InstallPlan): string {
  const isInstall = direction === 'install';
  if (changes.length === 0) return `There is nothing to ${isInstall ? 'add to' : 'remove from'} ${agentName}.`;
  const describeItem =
    (sign: string) =>
    (item: string): string =>
      `  ${sign} ${item.replaceAll('\n', '\n    ')}`;
  return changes
    .flatMap(({ file, action, items, spare = [] }) => [
      `${VERBS[action]} ${file}`,
      ...items.map(describeItem(isInstall ? '+' : '-')),
      ...spare.map(describeItem('-')),
    ])
    .join('\n');
}

/** What is left to the user. It can be empty. */
export function describeRemarks({ approvals, notes }: InstallPlan): string {
  return [...approvals.map((approval) => `Still yours to approve: ${approval}`), ...notes].join('\n');
}
