// The rules that the user has pinned, and the turns in which one did not hold.
import * as v from 'valibot';
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import {
  appendEntry,
  entriesOf,
  entryKind,
  readJournal,
  repositoryJournal,
  workspaceJournal,
  type EntryKind,
  type Journal,
  type JournalId,
} from '../base/journal';
import { clip } from '../base/text';
import { LENGTH } from '../record/clean';
import type { UserWords } from '../record/session';
import { recordOf } from '../record/stored-record';
import type { PinnedRule, Rules } from '../rules/rule';
import { forbidsTheSame, isSameRule, permissionFor, statementsOf, type Statement } from '../rules/suggest';
import type { SessionView } from './session-view';

// Pins are kept with the repository, so that they outlive the session and hold in every worktree.
// An entry about one session names it.

const TRIPWIRE = v.object({ paths: v.array(v.string()), commands: v.array(v.string()), confirmedAt: v.number() });

/** The whole of a pinned rule; the latest entry for an id holds. */
export const PIN = entryKind(
  'rule-pin',
  v.object({
    id: v.string(),
    text: v.string(),
    session: v.string(),
    scope: v.picklist(['workspace', 'session']),
    /** Lifts before this time do not count. */
    since: v.number(),
    tripwire: v.nullable(TRIPWIRE),
    removed: v.optional(v.boolean()),
  }),
);
export const RULE_DISMISSAL = entryKind('rule-dismissal', v.object({ id: v.string(), session: v.string() }));

export type Pin = v.InferOutput<typeof PIN.schema>;

/** A session, and the journal that holds its rules. */
export interface RuleBook {
  id: JournalId;
  journal: Journal;
  view: Pick<SessionView, 'session' | 'file' | 'root'>;
  /** The session's name in entries. */
  name: string;
}

export function openRuleBook(view: RuleBook['view']): RuleBook {
  const { session, root } = view;
  const name = session.sessionId ?? String(session.startedAt);
  const id = root === null ? workspaceJournal(session.cwd ?? name) : repositoryJournal(root);
  return { id, journal: readJournal(id), view, name };
}

/** Notes what a reading has found. Reading must work on a full disk too. */
export function remember<Data>(book: Pick<RuleBook, 'id'>, kind: EntryKind<Data>, data: Data): void {
  try {
    appendEntry(book.id, kind, data);
  } catch (error) {
    logFault('rules', describeError(error));
  }
}

/** The rules that hold in every session of a workspace. */
export function workspacePins(root: string): Pin[] {
  return pinsIn({ journal: readJournal(repositoryJournal(root)), name: '' });
}

export function pinsIn({ journal, name }: Pick<RuleBook, 'journal' | 'name'>): Pin[] {
  const latest = new Map(entriesOf(journal, PIN).map((pin) => [pin.id, pin]));
  return [...latest.values()].filter((pin) => !pin.removed && (pin.scope === 'workspace' || pin.session === name));
}

export function rulesIn(book: RuleBook): Rules {
  const pins = pinsIn(book);
  const dismissed = entriesOf(book.journal, RULE_DISMISSAL).filter(({ session }) => session === book.name);
  const taken = new Set([...pins, ...dismissed].map(({ id }) => id));
  return {
    suggested: recordOf(book.view)
      .rules.filter((rule) => !taken.has(rule.id) && !pins.some((pin) => isSameRule(pin.text, rule.text)))
      .map((rule) => ({ ...rule, lifted: rule.liftedInTurn !== undefined })),
    pinned: pins.map((pin) => pinnedRule(book, pin)),
  };
}

function pinnedRule(book: RuleBook, pin: Pin): PinnedRule {
  const { id, text, scope, tripwire } = pin;
  const liftedInTurn = lapsesOf(book, pin).find(({ until }) => until === Infinity)?.from;
  return { id, text, scope, turn: turnsStating(book, pin)[0] ?? null, tripwire, liftedInTurn };
}

function turnsStating({ view }: RuleBook, { id, text }: Pin): number[] {
  return recordOf(view)
    .rules.filter((rule) => rule.id === id || isSameRule(rule.text, text) || forbidsTheSame(rule.text, text))
    .flatMap(({ turn, repeatedInTurn }) => (repeatedInTurn ? [turn, repeatedInTurn] : [turn]));
}

/** The turns in which a pinned rule did not hold: from each lift until the user said it again. */
export function lapsesOf(book: RuleBook, pin: Pin): { from: number; until: number }[] {
  const { userWords, lastActivityAt } = recordOf(book.view);
  const lifts = userWords
    .filter(({ at }) => (at ?? lastActivityAt ?? Infinity) > pin.since)
    .filter((words) => permissionFor(pin.text, statementsIn(words)) === 'lifts')
    .map(({ turn }) => turn);
  const stated = turnsStating(book, pin);
  return lifts.map((from) => ({ from, until: Math.min(...stated.filter((turn) => turn > from)) }));
}

/** Each pinned rule is held against each prompt, which is parsed once. */
const parsed = new WeakMap<UserWords, Statement[]>();

export function statementsIn(words: UserWords): Statement[] {
  const statements = parsed.get(words) ?? statementsOf(clip(words.text, LENGTH.prompt));
  parsed.set(words, statements);
  return statements;
}
