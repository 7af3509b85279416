import { describeAge } from '../../text/time';
import { type AgentDiagnosis, type Diagnosis, PART_NAMES, type Problem } from './doctor';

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
