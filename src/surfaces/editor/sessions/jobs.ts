import { agentsInReach } from '../../../health/sessions';

function agentsOutOfReach(): string[] {
  return agentsInReach().flatMap(({ agentName, found }) => (found.length === 0 ? [agentName] : []));
}

export const SESSION_JOBS = { 'sessions.agentsOutOfReach': agentsOutOfReach };
