// Connects an agent or disconnects it, after a preview.
import { basename, dirname, join } from 'node:path';
import { connectionFor, connections } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { homePath, thisMachine } from '../base/home';
import { findProgram } from '../base/programs';
import { faultInLink } from '../base/workspace';
import { agentName, placesOf, type Places } from './connected';
import {
  entryState,
  namingFile,
  planEntries,
  planEntriesRemoval,
  planSkill,
  planSkillRemoval,
  skillState,
  type FileChange,
} from './file-change';
import { hookLastRan, launcherPath } from './launchers';
import { skillFiles, type SkillFile } from './skills';
import { copyFolder, copyState, refreshCopy } from './stable-copy';

export interface InstallRequest {
  direction: 'install' | 'uninstall';
  agent: string;
  /** The workspace's folder, for its own settings instead of the user's. */
  project?: string;
  /** The folder of the running package, which holds `dist/` and `plugin/`. */
  source: string;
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

/** For the start of an updated extension. It creates no copy where the user never asked for one. */
export function refreshInstalledCopy(source: string): void {
  if (copyState(source).version !== null) refreshCopy(source);
}

/** Gives a user who has only the extension the `surf` command. The PATH is theirs to change. */
export function installCommandLine(source: string): { program: string; folder: string; isOnPath: boolean } {
  refreshCopy(source);
  const program = launcherPath('surf', thisMachine().platform);
  return { program, folder: dirname(program), isOnPath: findProgram('surf') !== undefined };
}

function prepare(request: InstallRequest): { plan: InstallPlan; changes: FileChange[] } {
  const { direction, project, source } = request;
  const connection = connectionFor(request.agent);
  const known = connections().map(({ agent }) => agent);
  if (!connection) throw new UsageError(`"${request.agent}" is no agent. Choose from ${known.join(', ')}.`);
  const places = placesOf(connection, project);
  const skills = skillFiles(connection, places.skills, copyState(source).newest);
  for (const { file } of [...places.settings, ...skills]) {
    const fault = project && faultInLink(project, file, (target) => basename(target) === basename(file));
    if (fault) throw new SurfError(`${file} is left untouched: ${fault}.`);
  }

  const isInstall = direction === 'install';
  const changes = [
    isInstall ? planCopy(source) : undefined,
    ...places.settings.map((settings) =>
      namingFile(settings.file, () => (isInstall ? planEntries : planEntriesRemoval)(settings)),
    ),
    ...skills.map((skill) => namingFile(skill.file, () => (isInstall ? planSkill : planSkillRemoval)(skill))),
  ].filter((change) => change !== undefined);
  // A hook that has run was approved, and its agent restarted.
  const isNews = isInstall && (changes.length > 0 || hookLastRan(connection.agent) === null);
  const plan = {
    direction,
    agent: connection.agent,
    agentName: agentName(connection),
    changes: changes.map(({ apply, ...shown }) => shown),
    approvals: isNews ? connection.approvals[project ? 'project' : 'user'] : [],
    notes: [
      ...foreignNotes(places, skills),
      ...(isInstall ? installNotes(request, skills) : []),
      ...(isNews ? [`Sessions of ${agentName(connection)} that are open now need a restart to use this.`] : []),
    ],
  };
  return { plan, changes };
}

function planCopy(source: string): FileChange | undefined {
  const { version, stale } = copyState(source);
  if (stale.length === 0) return undefined;
  const items = [`the copy of Context Surf that agents run, with its launchers in ${homePath('bin')}`];
  const action = version === null ? 'create' : 'update';
  return { file: copyFolder(), action, items, apply: () => refreshCopy(source) };
}

function foreignNotes({ settings }: Places, skills: SkillFile[]): string[] {
  const withOwnServer = settings.filter(({ file, entries }) =>
    entries.some((entry) => entryState(file, entry) === 'foreign'),
  );
  const edited = skills.filter((skill) => skillState(skill) === 'foreign');
  return [
    ...withOwnServer.map(({ file }) => `${file} has a context-surf server of your own, which stays as it is.`),
    ...edited.map(({ file }) => `${file} has your own text, and stays as it is.`),
  ];
}

function installNotes({ project, source }: InstallRequest, skills: SkillFile[]): string[] {
  const { newest, version } = copyState(source);
  return [
    newest !== source && `Agents run version ${version} of Context Surf, which is newer than this one and stays.`,
    skills.length === 0 && `${join(newest, 'plugin')} is missing, so no skill or command is installed.`,
    project !== undefined && 'These entries name paths on this machine, so they will not work for others if committed.',
  ].filter((note) => note !== false);
}

/** The preview: each file, and what goes into it or out of it. */
export function describeChanges({ direction, agentName, changes }: InstallPlan): string {
  const isInstall = direction === 'install';
  if (changes.length === 0) return `${agentName} is ${isInstall ? 'already' : 'not'} connected. Nothing changes.`;
  const describeItem = (item: string): string => `  ${isInstall ? '+' : '-'} ${item.replaceAll('\n', '\n    ')}`;
  return changes
    .flatMap(({ file, action, items }) => [`${VERBS[action]} ${file}`, ...items.map(describeItem)])
    .join('\n');
}

/** What is left to the user. It can be empty. */
export function describeRemarks({ approvals, notes }: InstallPlan): string {
  return [...approvals.map((approval) => `Still yours to approve: ${approval}`), ...notes].join('\n');
}
