import { writeHandoff } from '../handoff/write';
import type { SessionView } from '../session-view';
import { folderOf } from './edit-anchor';
import { recordEvent } from './episode';
import { currentSignals } from './drift';
import { type Recovery, recoveryOf, wasBriefed } from './recover';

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
