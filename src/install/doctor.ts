// What is connected on this machine, what is wrong, and how to put it right.
import { existsSync } from 'node:fs';
import type { Connection } from '../agents/agent';
import { connections } from '../agents/list';
import { describeError } from '../base/errors';
import { faultLogPath } from '../base/home';
import { findAgentProgram } from '../base/programs';
import { settingsFor, type Settings } from '../base/settings';
import { describeAge } from '../base/time';
import { agentName, dataFolder, hooksTurnedOff, placesOf } from './connected';
import type { EntryState } from './entries';
import { namingFile, entryState, skillState } from './file-change';
import { hookLastRan } from './launchers';
import { skillFiles } from './skills';
import { copyFolder, copyState } from './stable-copy';

interface Problem {
  what: string;
  fix: string;
}

interface ConnectedPart {
  part: 'hooks' | 'mcp' | 'skill' | 'commands';
  scope: 'user' | 'project';
  file: string;
  state: EntryState;
}

export interface AgentDiagnosis {
  agent: string;
  agentName: string;
  program: string | null;
  dataFolder: string | null;
  connected: ConnectedPart[];
  hookLastRan: number | null;
  problems: Problem[];
  /** What to do next, where nothing is wrong. */
  hints: string[];
}

interface Diagnosis {
  agents: AgentDiagnosis[];
  /** The copy that agents run. */
  copy: { folder: string; version: string | null };
  /** Those that concern no single agent. */
  problems: Problem[];
  log: string | null;
}

const PART_NAMES = { hooks: 'hooks', mcp: 'MCP server', skill: 'skill', commands: 'slash command' };

/** Reads only, and starts no program. `source` is the folder of the running package. */
export function diagnose(source: string, root: string | null): Diagnosis {
  const { settings, problems: ignored } = settingsFor(root);
  const { version, stale, newest } = copyState(source);
  const agents = connections().map((connection) => diagnoseAgent(connection, root, settings, newest));
  const problems = ignored.map((what) => ({ what, fix: 'Correct that setting.' }));
  const folder = copyFolder();
  const user = agents.find(({ connected }) => connected.some(({ state }) => state !== 'foreign'));
  if (user && stale.length > 0) {
    const what = `The copy that agents run, in ${folder}, is ${version ? 'out of date or damaged' : 'missing'}.`;
    problems.push({ what, fix: installAdvice(user.agent, user.connected[0]?.scope) });
  }
  return { agents, copy: { folder, version }, problems, log: existsSync(faultLogPath()) ? faultLogPath() : null };
}

function diagnoseAgent(
  connection: Connection,
  root: string | null,
  settings: Settings,
  source: string,
): AgentDiagnosis {
  const { agent, alsoServes = [] } = connection;
  const scopes = [undefined, ...(root ? [root] : [])].map((project) => examine(connection, project, source));
  // In the home folder, the project's files are the user's.
  const parts = scopes.flatMap((scope) => scope.parts);
  const connected = parts.filter(
    (one) => one === parts.find(({ file, part }) => file === one.file && part === one.part),
  );
  const problems = scopes.flatMap((scope) => scope.problems);
  const hooks = connected.find(({ part }) => part === 'hooks');
  const lastRan = Math.max(...[agent, ...alsoServes].map((id) => hookLastRan(id) ?? 0)) || null;
  const program = findAgentProgram(agent, connection.program, settings) ?? null;
  const { path } = dataFolder(connection);

  const off = hooks && hooksTurnedOff(connection);
  if (off) problems.push({ what: `${off.setting} turns every hook off.`, fix: `Remove it from ${off.file}.` });
  const named = settings['agents.programs'][agent];
  if (named && !program) {
    problems.push({ what: `${named} is no program.`, fix: 'Correct the setting contextSurf.agents.programs.' });
  }
  const hints = connected.length === 0 && (program || existsSync(path)) ? [installAdvice(agent)] : [];
  if (hooks && lastRan === null)
    hints.push('Start a new session, and the hook runs.', ...connection.approvals[hooks.scope]);
  const found = { program, dataFolder: existsSync(path) ? path : null };
  return { agent, agentName: agentName(connection), ...found, connected, hookLastRan: lastRan, problems, hints };
}

function examine(
  connection: Connection,
  project: string | undefined,
  source: string,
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
  for (const skill of skillFiles(connection, places.skills, source))
    look(skill.part, skill.file, () => skillState(skill));

  const parts = all.filter(({ state }) => state !== 'missing');
  const isInstalled = parts.some(({ part, state }) => (part === 'hooks' || part === 'mcp') && state !== 'foreign');
  const faulty = all.filter(({ state }) => state === 'outdated' || (isInstalled && state === 'missing'));
  const problems = [
    ...[...unreadable].map((what) => ({ what, fix: 'Repair that file.' })),
    ...faulty.map(({ part, file, state }) => ({
      what: `${file}: ${state === 'missing' ? 'no' : 'incomplete or outdated'} ${PART_NAMES[part]} of Context Surf.`,
      fix: installAdvice(connection.agent, scope),
    })),
  ];
  return { parts, problems };
}

function installAdvice(agent: string, scope?: ConnectedPart['scope']): string {
  return `Run "surf install ${agent}${scope === 'project' ? ' --project' : ''}", or Connect Agents in the editor.`;
}

export function describeDiagnosis({ agents, copy, problems, log }: Diagnosis, now: number): string {
  const ours = [
    'Context Surf',
    row('Copy', copy.version === null ? 'none yet' : `version ${copy.version} in ${copy.folder}`),
    ...(log ? [row('Log', log)] : []),
    ...problems.flatMap(describeProblem),
  ];
  return [...agents.map((agent) => describeAgent(agent, now)), ours].map((lines) => lines.join('\n')).join('\n\n');
}

function describeAgent(agent: AgentDiagnosis, now: number): string[] {
  const parts = agent.connected.map(
    ({ part, scope, file, state }) =>
      `${PART_NAMES[part]} (${scope}${state === 'foreign' ? ', your own' : ''}) in ${file}`,
  );
  return [
    agent.agentName,
    row('Program', agent.program ?? 'not on the PATH'),
    row('Data', agent.dataFolder ?? 'none on this machine'),
    ...(parts.length > 0 ? parts : ['no']).map((text, index) => row(index === 0 ? 'Connected' : '', text)),
    row('Hook ran', agent.hookLastRan === null ? 'never' : describeAge(agent.hookLastRan, now)),
    ...agent.problems.flatMap(describeProblem),
    ...agent.hints.map((hint, index) => row(index === 0 ? 'Next' : '', hint)),
  ];
}

function describeProblem({ what, fix }: Problem): string[] {
  return [row('Problem', what), row('Fix', fix)];
}

function row(label: string, text: string): string {
  return `  ${label.padEnd(10)} ${text}`;
}
