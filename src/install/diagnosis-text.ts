// The doctor's findings as text.
import { counted } from '../base/text';
import { describeAge } from '../base/time';
import { PART_NAMES, type AgentDiagnosis, type Diagnosis } from './doctor';
import type { Problem } from './obstacles';

/** The answer in a line. Having nothing connected is no fault, but nor is it a connection that works. */
export function summaryOf({ agents, problems }: Diagnosis): string {
  const { length } = [...problems, ...agents.flatMap((agent) => agent.problems)];
  const names = (wanted: boolean | null): string =>
    agents.flatMap(({ agentName, isConnected }) => (isConnected === wanted ? agentName : [])).join(', ');
  const states = [
    names(true) && `Connected: ${names(true)}.`,
    names(null) && `Set up, but not confirmed: ${names(null)}.`,
  ].filter(Boolean);
  const found = length > 0 ? [`Found ${counted(length, 'problem')}.`] : [];
  if (states.length === 0) return [...found, 'No agent is connected.'].join(' ');
  return [found[0] ?? 'No problem was found.', ...states].join(' ');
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
  const parts = agent.connected.map(({ part, scope, file, state }) => {
    const place =
      part === 'commands' && state !== 'foreign' ? file.replace(/(?<=surf\W)\w+(?=\W(?:SKILL\.)?\w+$)/, '*') : file;
    return `${PART_NAMES[part]} (${scope}${state === 'foreign' ? ', your own' : ''}) in ${place}`;
  });
  return [
    agent.agentName,
    row('Program', agent.program ?? 'not on the PATH'),
    row('Data', agent.dataFolder ?? 'none on this machine'),
    row('Connected', agent.isConnected === null ? 'not confirmed' : agent.isConnected ? 'yes' : 'no'),
    ...rows('Installed', [...new Set(parts)]),
    row('Hook ran', agent.hookLastRan === null ? 'never' : describeAge(agent.hookLastRan, now)),
    ...agent.problems.flatMap(describeProblem),
    ...rows('Next', agent.hints),
  ];
}

/** Problems in a row that have the same fix show it once. */
function describeProblem({ what, fix }: Problem, index: number, all: Problem[]): string[] {
  return [row('Problem', what), ...(all[index + 1]?.fix === fix ? [] : [row('Fix', fix)])];
}

function rows(label: string, texts: string[]): string[] {
  return texts.map((text, index) => row(index === 0 ? label : '', text));
}

function row(label: string, text: string): string {
  return `  ${label.padEnd(10)} ${text}`;
}
