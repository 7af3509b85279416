import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { instructionsFor } from '../../agents/instruction-list';
import { planChoiceOf } from '../../anchor/plan-choice';
import { type Said, scopeChangeOf, taskOf } from '../../anchor/task';
import { inForce, recite, type RuleInForce } from '../../rules/rule';
import { displayPath } from '../../text/paths';
import type { SessionView } from '../session-view';
import { chosenPlanIn, journalOf } from './notes';
import { withRealPaths } from './real-paths';
import { openRuleBook, rulesIn } from './rule-journal';
import { intentSourceOf } from './saved-intent';

// The hook calls this, so it reads no workspace file and loads no Markdown parser.

export interface Reminder {
  /** `Active rules: …`, or null without rules. */
  recital: string | null;
  task: Said | null;
  scopeChange: Said | null;
  /** The instruction files, intent frame and plan, as paths from the workspace. */
  filesToReread: string[];
}

/** Every rule in force, the most important first. */
export function rulesInForce(view: SessionView): RuleInForce[] {
  return inForce(rulesIn(openRuleBook(view)));
}

export function recitalOf(view: SessionView): string | null {
  return recite(rulesInForce(view));
}

export function reminderOf(view: SessionView): Reminder {
  const real = withRealPaths(view);
  const { session, root } = real;
  const intent = intentSourceOf(real);
  const plan = planChoiceOf(session, root, chosenPlanIn(journalOf(view)));
  const groups = [
    ...instructionsFor(view.agent).inEachFolder,
    intent && 'path' in intent ? [displayPath(root, intent.path)] : [],
    'path' in plan ? [displayPath(root, plan.path)] : [],
  ];
  return {
    recital: recitalOf(view),
    task: taskOf(session),
    scopeChange: scopeChangeOf(session),
    filesToReread:
      root === null ? [] : groups.flatMap((names) => names.find((name) => existsSync(join(root, name))) ?? []),
  };
}
