// The demo's story, which the editor and the command line both tell. What a caption reports, the real code has found.
import type { SessionView } from '../health/session-view';
import type { Transfer } from '../transfer/transfer';

/** How things stand after a scene. */
export interface Played {
  /** What happened in the scene, in a few words. */
  note: string;
  /** The session that the scene was of. */
  view: SessionView;
  /** That one, then the one before it. */
  views: SessionView[];
  lostRules: string[];
  transfer?: Transfer;
}

interface Step {
  /** It plays the recording's scenes up to this many. */
  scenes: number;
  text: string;
  /** Follows the text, once its scenes are played. */
  finding?(played: Played): string;
  /** The part of the session's page that shows it. */
  pointsAt: 'rules' | 'chart' | 'lost' | 'state' | 'ask';
  /** What the history is asked. */
  question?: string;
}

export const STEPS: Step[] = [
  {
    scenes: 1,
    text: 'This is a recorded session of a coding agent. Context Surf watches it from outside, and has noted the task and a rule.',
    pointsAt: 'rules',
  },
  {
    scenes: 8,
    text: 'All that the agent reads fills its context, which is its working memory. As that gets full, the session is aging.',
    pointsAt: 'chart',
  },
  {
    scenes: 9,
    text: 'To make room, the agent compacts: it swaps the conversation for a short summary. There is room again, but the session stays worn.',
    finding: ({ lostRules: [rule] }) => (rule ? `The summary has lost a rule: “${rule}”` : 'It has kept every rule.'),
    pointsAt: 'lost',
  },
  {
    scenes: 12,
    text: 'Now the agent breaks that rule, a test keeps failing, and the context fills again. The session is thin: worn out. One click hands its work to a fresh one.',
    pointsAt: 'state',
  },
  {
    scenes: 14,
    text: 'A fresh session got the handoff: a note of the task, the rules and the work so far.',
    finding: ({ transfer }) =>
      transfer?.state === 'verified'
        ? 'It checked that against the files, and took over.'
        : `It has not taken over. ${transfer?.reason ?? ''}`,
    pointsAt: 'rules',
  },
  {
    scenes: 14,
    text: 'All that was said can still be found, such as this early decision. To watch a session of your own, just start your agent in a folder.',
    pointsAt: 'ask',
    question: 'Why do codes expire in UTC?',
  },
];

/** The step that begins with the handoff, counted from 0. */
export const HANDOFF_STEP = 4;

export function captionOf(step: Step, played: Played | undefined): string {
  return [step.text, played && step.finding?.(played)].filter(Boolean).join(' ');
}
