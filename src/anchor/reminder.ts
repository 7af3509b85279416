// The part of the anchor that the hook repeats. It reads no workspace file, and loads no Markdown parser.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { instructionsFor } from '../agents/list';
import { displayPath, pathWithin } from '../base/paths';
import { realPath } from '../base/workspace';
import { openRuleBook, rulesIn, type RuleBook } from '../health/pinned-rules';
import type { RecordView, SessionView } from '../health/session-view';
import type { FileTouch } from '../record/session';
import { recordOf } from '../record/stored-record';
import { inForce, recite, type RuleInForce } from '../rules/rule';
import { chosenPlanIn, journalOf } from './notes';
import { planChoiceOf } from './plan-choice';
import { intentSourceOf } from './saved-intent';

/** Every rule in force, the most important first. */
export function rulesInForce(view: RuleBook['view']): RuleInForce[] {
  return inForce(rulesIn(openRuleBook(view)));
}

export function recitalOf(view: RuleBook['view']): string | null {
  return recite(rulesInForce(view));
}

/** The instruction files, intent frame and plan, as paths from the workspace. */
export function filesToReread(view: SessionView): string[] {
  const real = withRecord(view);
  const { session, root } = real;
  const intent = intentSourceOf(real);
  const plan = planChoiceOf(session, root, chosenPlanIn(journalOf(view)));
  const groups = [
    ...instructionsFor(view.agent).inEachFolder,
    intent && 'path' in intent ? [displayPath(root, intent.path)] : [],
    'path' in plan ? [displayPath(root, plan.path)] : [],
  ];
  return root === null ? [] : groups.flatMap((names) => names.find((name) => existsSync(join(root, name))) ?? []);
}

/** The view with its whole record, in real paths: a workspace is known by those, while an agent may have reached it through a link. */
export function withRecord(view: SessionView): RecordView {
  const [session, root] = [recordOf(view), view.root];
  const { cwd } = session;
  const real = cwd === null || root === null ? null : realPath(cwd);
  if (cwd === null || real === null || real === cwd) return { ...view, session };
  const moved = (files: FileTouch[]): FileTouch[] =>
    files.map((file) => {
      const inside = pathWithin(cwd, file.path);
      return { ...file, path: inside === undefined ? realPath(file.path) : join(real, inside) };
    });
  return {
    ...view,
    session: {
      ...session,
      cwd: real,
      filesEdited: moved(session.filesEdited),
      documentsRead: moved(session.documentsRead),
    },
  };
}
