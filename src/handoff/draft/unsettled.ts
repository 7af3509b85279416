// What a packet left failing or open, and the session that began with it has not settled.

import { resolvePath } from '../../base/paths';
import {
  coversRun,
  effectiveOperations,
  firstChange,
  isSound,
  latestRuns,
  type Change,
  type Run,
} from '../../record/runs';
import type { Operation, SessionRecord } from '../../record/session';
import { namesOpenWork } from '../../rules/cues';
import { changed, isKind } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { coverage, termsOf } from '../../rules/words';
import { checkIn, isCheck, type ListedCheck } from './evidence';
import { proseSentences } from './passages';

/** So that packets do not grow along a chain. */
const MOST_CHECKS = 6;

export const isTodo = isKind('todo', 'todo-started');

/** The checks that the entries list, unless the session has run all of one again. `at` is when the packet came. */
export function handedRuns(entries: Entry[], session: SessionRecord, own: Run[], at: number | null): Map<Entry, Run> {
  const runs = new Map<Entry, Run>();
  if (!entries.some(isCheck)) return runs;
  const change = firstChange(effectiveOperations(session), session.cwd);
  for (const entry of entries) {
    const listed = checkIn(entry);
    const run = listed && runOf(listed, session.cwd, at, change);
    if (run && !isRunAgain(run, own)) runs.set(entry, run);
  }
  return runs;
}

/** As a run of turn 0. `change` is the session's first. */
function runOf(listed: ListedCheck, cwd: string | null, at: number | null, change: Change | undefined): Run {
  const { command, folder, verdict, isProof, isStale } = listed;
  const judgement = { verdict, isProof, isExitHidden: false, quote: '' };
  const call = { id: '', turn: 0, at, exitCode: null };
  const action = { type: 'command', command, ...(folder && { folder: resolvePath(cwd, folder) }) } as const;
  const operation: Operation = { ...call, action, outcome: 'ok', judgement };
  // Of a command that was cut short it is not known what it checked, so any pass settles it.
  const checks = command.endsWith('…') ? [] : (latestRuns([operation], cwd)[0]?.checks ?? []);
  const staleBy = isStale ? { turn: 0, what: '', isCertain: false } : change;
  return { ...call, ...judgement, command, checks, wasInterrupted: false, staleBy };
}

function isRunAgain(run: Run, own: Run[]): boolean {
  return run.checks.length === 0
    ? own.some((later) => later.verdict === 'passed')
    : run.checks.every((check) => own.some((later) => coversRun(later, { ...run, checks: [check] })));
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
  const handed = handedRuns(open, session, runs, null);
  let room = MOST_CHECKS;
  return open.flatMap((entry) => {
    const listed = checkIn(entry);
    if (!listed) return isTodo(entry) && !todos.includes(entry) ? [] : entry;
    const run = handed.get(entry);
    if (!run || isSound(run) || room-- <= 0) return [];
    return listed.verdict === 'passed' && !listed.isStale ? changed(entry, { origin: 'earlier-code' }) : entry;
  });
}
