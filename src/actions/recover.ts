import { currentSignals, recordEvent } from '../anchor/drift';
import { folderOf } from '../anchor/edit-anchor';
import { listed } from '../anchor/messages';
import { recoveryOf, wasBriefed, type Recovery, type ReviewResult } from '../anchor/recovery';
import { clip } from '../base/text';
import { writeHandoff } from '../handoff/write';
import type { Offer, Step } from '../health/recovery';
import type { SessionView } from '../health/session-view';
import { describeSignal } from '../health/signal-kinds';

export interface StepRequest {
  /** What the agent is about to do, for the cold review and the handoff. */
  nextAction?: string;
  /** Where the handoff goes when the session's folder is not on this machine. */
  root?: string;
}

/** Takes the one next step: a re-anchor is given once, and the exit writes its handoff once. */
export async function takeStep(
  view: SessionView,
  { nextAction, root }: StepRequest = {},
): Promise<Recovery & { warnings: string[] }> {
  const recovery = recoveryOf(view, nextAction);
  if (recovery.step === 're-anchor') recordEvent(view, 're-anchored');
  if (recovery.step === 'cold-review' && !wasBriefed(view)) recordEvent(view, 'briefed');
  if (recovery.step !== 'exit' || recovery.handoff !== null) return { ...recovery, warnings: [] };
  const { path, warnings } = await writeHandoff({
    view: { ...view, signals: currentSignals(view) },
    root: root ?? folderOf(view),
    exitReason: recovery.why,
    nextAction,
  });
  recordEvent(view, 'exited', path);
  return { ...recovery, handoff: path, warnings };
}

export const STEP_TITLES: Record<Step, string> = {
  're-anchor': 'Step 1 of 4: re-anchor',
  'cold-review': 'Step 2 of 4: cold review',
  'ask-user': 'Step 3 of 4: your decision',
  exit: 'Step 4 of 4: exit',
  canary: 'Tripped canary',
  remedy: 'A remedy is enough',
  'red-zone': 'Red zone',
  'yellow-zone': 'Yellow zone',
  thin: 'The session is thin',
  aging: 'The session is aging',
  unknown: 'The session cannot be judged',
  none: 'Nothing to recover from',
};

export const OFFERS: Record<Offer, { label: string; command?: string }> = {
  checkpoint: { label: 'Save a checkpoint', command: 'surf checkpoint' },
  recite: { label: 'Recite the rules', command: 'surf rules recite' },
  'targeted-reads': { label: 'Keep to targeted reads' },
  're-read-rules': { label: 'Have the agent re-read the rules' },
  're-read': { label: 'Have the agent re-read the file' },
  split: { label: 'Split the work, and hand the rest on', command: 'surf handoff write' },
  're-anchor': { label: 'Re-anchor the session', command: 'surf anchor message' },
  'fresh-session': { label: 'Move to a fresh session', command: 'surf handoff write' },
  'reinstall-canary': { label: 'Reinstall the canary', command: 'surf canary install' },
};

const HOW_TO_GO_ON: Partial<Record<Step, string>> = {
  're-anchor':
    'Send the message below. If the agent restates the task rightly, run surf recover --resolved; if not, surf recover.',
  'cold-review':
    'If the re-anchor worked, run surf recover --resolved. If not, paste the brief below into a fresh subagent, and give its answer to surf recover --review FILE. To skip the review: surf recover --failed.',
  'ask-user': 'Can you bring the two back together? Answer with surf recover --resolved, --failed or --goal-changed.',
  exit: 'surf recover writes the handoff.',
  remedy: 'Once it is mended, run surf recover --resolved.',
};

const COLUMN = 48;

function columns({ planned, actual }: NonNullable<Recovery['sideBySide']>): string {
  const wrapped = (lines: string[]): string[] =>
    lines.flatMap((line) =>
      (clip(line, COLUMN * 3).match(/\S.{0,45}(?!\S)|\S{1,46}/g) ?? []).map((part, index) =>
        index === 0 ? part : `  ${part}`,
      ),
    );
  const [left, right] = [wrapped(['PLANNED', ...planned]), wrapped(['ACTUAL', ...actual])];
  const rows = Array.from(
    { length: Math.max(left.length, right.length) },
    (_, row) => `${(left[row] ?? '').padEnd(COLUMN)} | ${right[row] ?? ''}`,
  );
  return rows.map((row) => row.trimEnd()).join('\n');
}

export function exitLines(handoff: string, why: string): string[] {
  return [`The handoff is at ${handoff}`, `It was written because of this: ${why}.`];
}

export function recoveryText({ step, why, offers, signals, message, sideBySide, history, handoff }: Recovery): string {
  if (handoff !== null) return exitLines(handoff, why).join('\n');
  const offered = offers.map((offer) => [OFFERS[offer].label, OFFERS[offer].command ?? []].flat().join(': '));
  return [
    `${STEP_TITLES[step]} (${why}).`,
    listed('Open signals', signals.map(describeSignal)),
    step === 'ask-user' ? listed('Tried so far', history) : [],
    listed('You can', offered),
    sideBySide ? columns(sideBySide) : [],
    HOW_TO_GO_ON[step] ?? [],
    message === null ? [] : `---\n${message}`,
  ]
    .flat()
    .join('\n\n');
}

export function reviewText({ verdict, closed, message }: ReviewResult): string {
  const headline = `${verdict}. ${closed ? 'The episode is closed.' : 'The next step is your decision.'}`;
  return closed && message !== null ? `${headline} Send the corrections to the agent.\n\n---\n${message}` : headline;
}
