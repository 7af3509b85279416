// What a packet left failing or open, and the session that began with it has not settled.

import { resolvePath } from '../../base/paths';
import { coversRun, effectiveOperations, firstChange, isSound, latestRuns, type Run } from '../../record/runs';
import type { Operation, SessionRecord } from '../../record/session';
import { namesOpenWork } from '../../rules/cues';
import { changed, isKind } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { coverage, termsOf } from '../../rules/words';
import { checkIn } from './evidence';
import { proseSentences } from './passages';

/** So that packets do not grow along a chain. */
const MOST_CHECKS = 6;

export const isTodo = isKind('todo', 'todo-started');

/** The check that an entry lists, as a run of turn 0, unless the session has run all of it again. `at` is when the packet came. */
export function handedRun(entry: Entry, session: SessionRecord, own: Run[], at: number | null): Run | undefined {
  const listed = checkIn(entry);
  if (!listed) return undefined;
  const { command, folder, verdict, isProof, isStale } = listed;
  const { cwd } = session;
  const judgement = { verdict, isProof, isExitHidden: false, quote: '' };
  const call = { id: '', turn: 0, at, exitCode: null };
  const action = { type: 'command', command, ...(folder && { folder: resolvePath(cwd, folder) }) } as const;
  const operation: Operation = { ...call, action, outcome: 'ok', judgement };
  // Of a command that was cut short it is not known what it checked, so any pass settles it.
  const checks = command.endsWith('…') ? [] : (latestRuns([operation], cwd)[0]?.checks ?? []);
  const staleBy = isStale ? { turn: 0, what: '', isCertain: false } : firstChange(effectiveOperations(session), cwd);
  const run = { ...call, ...judgement, command, checks, wasInterrupted: false, staleBy };
  const isRunAgain =
    checks.length === 0
      ? own.some((later) => later.verdict === 'passed')
      : checks.every((check) => own.some((later) => coversRun(later, { ...run, checks: [check] })));
  return isRunAgain ? undefined : run;
}

/** A todo list of the session's own replaces the packet's. Without one, the plan or the agent must speak of the item. */
export function stillToDo(open: Entry[], session: SessionRecord, plan = ''): Entry[] {
  const todos = open.filter(isTodo);
  if (todos.length === 0 || session.todos.length > 0) return [];
  const boxes = plan.split('\n').filter((line) => /\[[ xX-]\]/.test(line));
  const reports = repliesAfterWork(session)
    .flatMap(proseSentences)
    .filter((sentence) => !namesOpenWork(sentence));
  const spokenOf = [...boxes, ...reports].map((line) => termsOf(line));
  return todos.filter(({ text }) => {
    const terms = termsOf(text);
    return !spokenOf.some((line) => coverage(terms, line) >= 0.8);
  });
}

/** The latest final replies since the session first changed something. */
export function repliesAfterWork(session: SessionRecord): string[] {
  const operations = effectiveOperations(session);
  const edit = operations.find(({ action }) => action.type === 'edit');
  const since = Math.min(edit?.turn ?? Infinity, firstChange(operations, session.cwd)?.turn ?? Infinity);
  return session.replies
    .filter(({ isFinal, turn }) => isFinal && turn >= since)
    .slice(-50)
    .map(({ text }) => text);
}

/** The packet's open entries, without the checks and todo items that the session has settled. */
export function withoutSettled(open: Entry[], session: SessionRecord, runs: Run[], plan?: string): Entry[] {
  const todos = stillToDo(open, session, plan);
  let room = MOST_CHECKS;
  return open.flatMap((entry) => {
    const listed = checkIn(entry);
    if (!listed) return isTodo(entry) && !todos.includes(entry) ? [] : entry;
    const run = handedRun(entry, session, runs, null);
    if (!run || isSound(run) || room-- <= 0) return [];
    return listed.verdict === 'passed' && !listed.isStale ? changed(entry, { origin: 'earlier-code' }) : entry;
  });
}
