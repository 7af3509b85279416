import type { Emit, TurnOutcome } from './events';

/** Ends the turn once, however many records say that it ended. */
export function endTurn(
  state: { emit: Emit; marks: { working: boolean } },
  outcome: TurnOutcome,
  error?: string,
): void {
  if (!state.marks.working) return;
  state.marks.working = false;
  state.emit(error ? { kind: 'turn-end', outcome, error } : { kind: 'turn-end', outcome });
}

/** Stands for the prompt that a client writes when the user approves a plan. The plan is not the user's words. */
export function planPrompt(plan: string): string {
  const [title = ''] = plan.trim().split('\n', 1);
  return `Implement the following plan: ${title.replace(/^#+ /, '')}`;
}
