// What a usage limit does to a session's health.
import { AGENTS } from '../agents/list';
import { attempt } from '../base/errors';
import { findAgentProgram } from '../base/programs';
import type { Settings } from '../base/settings';
import { describeMoment } from '../base/time';
import { shortId, type UsageLimit } from '../record/session';
import type { Health } from './health';

interface Limited {
  id: string;
  agent: string;
  limit: UsageLimit;
}

/** The limit outranks the gauges, since nothing else can be done in the session. Their reasons stay. */
export function atUsageLimit(health: Health, { id, agent, limit }: Limited, settings: Settings, now: number): Health {
  const { resetsAt } = limit;
  const hasReset = resetsAt !== null && resetsAt <= now;
  const resetTime = resetsAt === null ? null : describeMoment(resetsAt, now);
  const reset = resetTime === null ? '' : `, which ${hasReset ? 'reset' : 'resets'} ${resetTime}`;
  const other = otherAgent(agent, settings);
  const command = `surf handoff now --session ${shortId(id) ?? 'ID'} ${other ? `--agent ${other}` : '--copy'}`;
  const afterReset = health.contextState === 'thin' ? health.nextStep : 'Tell the agent to continue.';
  return {
    ...health,
    state: 'limit',
    limit: { resetTime, hasReset, command },
    reasons: [`the agent stopped at its usage limit${reset}`, ...health.reasons],
    nextStep: hasReset ? afterReset : `Go on in another agent: run ${command}, or type "continue" in a connected one.`,
  };
}

/** The first other agent that can be started here. */
function otherAgent(limited: string, settings: Settings): string | undefined {
  return AGENTS.find(({ id, launch }) => {
    const program = id !== limited && launch?.terminal?.program;
    return program && attempt(() => findAgentProgram(id, program, settings));
  })?.id;
}
