import * as v from 'valibot';
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import {
  appendEntry,
  entriesOf,
  entryKind,
  readJournal,
  workspaceJournal,
  type EntryKind,
  type Journal,
  type JournalId,
} from '../base/journal';
import type { Session, UserWords } from '../record/session';
import type { PinnedRule, Rules } from '../rules/rule';
import { forbidsTheSame, isSameRule, leaveFor, statementsOf, type Statement } from '../rules/suggest';

// Pins are kept with the workspace, so that they outlive the session. An entry about one session names it.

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
const LIFT = entryKind(
  'rule-lift',
  v.object({ id: v.string(), session: v.string(), since: v.number(), turn: v.number() }),
);

export type Pin = v.InferOutput<typeof PIN.schema>;

/** A session, and the journal that holds its rules. */
export interface RuleBook {
  id: JournalId;
  journal: Journal;
  session: Session;
  /** The session's name in entries. */
  name: string;
}

export function openRuleBook({ session, root }: { session: Session; root: string | null }): RuleBook {
  const name = session.sessionId ?? String(session.startedAt);
  const id = workspaceJournal(root ?? session.cwd ?? name);
  return { id, journal: readJournal(id), session, name };
}

/** Keeps what was seen in one of the session's bounded lists. Reading must work on a full disk too. */
export function remember<Data>(book: RuleBook, kind: EntryKind<Data>, data: Data): void {
  try {
    appendEntry(book.id, kind, data);
  } catch (error) {
    logFault('rules', describeError(error));
  }
}

export function pinsIn({ journal, name }: RuleBook): Pin[] {
  const latest = new Map(entriesOf(journal, PIN).map((pin) => [pin.id, pin]));
  return [...latest.values()].filter((pin) => !pin.removed && (pin.scope === 'workspace' || pin.session === name));
}

export function rulesIn(book: RuleBook): Rules {
  const pins = pinsIn(book);
  const dismissed = entriesOf(book.journal, RULE_DISMISSAL).filter(({ session }) => session === book.name);
  const taken = new Set([...pins, ...dismissed].map(({ id }) => id));
  return {
    suggested: book.session.rules
      .filter((rule) => !taken.has(rule.id) && !pins.some((pin) => isSameRule(pin.text, rule.text)))
      .map((rule) => ({ ...rule, lifted: rule.liftedInTurn !== undefined })),
    pinned: pins.map((pin) => pinnedRule(book, pin)),
  };
}

function pinnedRule(book: RuleBook, pin: Pin): PinnedRule {
  const { id, text, scope, tripwire } = pin;
  const liftedInTurn = lapsesOf(book, pin).find(({ until }) => until === Infinity)?.from;
  return { id, text, scope, turn: turnsStating(book, pin)[0] ?? null, tripwire, liftedInTurn };
}

function turnsStating({ session }: RuleBook, { id, text }: Pin): number[] {
  return session.rules
    .filter((rule) => rule.id === id || isSameRule(rule.text, text) || forbidsTheSame(rule.text, text))
    .flatMap(({ turn, repeatedInTurn }) => (repeatedInTurn ? [turn, repeatedInTurn] : [turn]));
}

/** The turns in which a pinned rule did not hold: from each lift until the user said it again. */
export function lapsesOf(book: RuleBook, pin: Pin): { from: number; until: number }[] {
  const { session, name } = book;
  const { id, text, since } = pin;
  const lifts = entriesOf(book.journal, LIFT)
    .filter((lift) => lift.id === id && lift.session === name && lift.since === since && lift.turn <= session.turns)
    .map(({ turn }) => turn);
  for (const words of session.userWords) {
    const isNew = !lifts.includes(words.turn) && (words.at ?? session.lastActivityAt ?? Infinity) > since;
    if (!isNew || leaveFor(text, statementsIn(words)) !== 'lifts') continue;
    lifts.push(words.turn);
    remember(book, LIFT, { id, session: name, since, turn: words.turn });
  }
  const stated = turnsStating(book, pin);
  return lifts.map((from) => ({ from, until: Math.min(...stated.filter((turn) => turn > from)) }));
}

/** Each pinned rule is held against each prompt, which is parsed once. */
const parsed = new WeakMap<UserWords, Statement[]>();

export function statementsIn(words: UserWords): Statement[] {
  const statements = parsed.get(words) ?? statementsOf(words.text);
  parsed.set(words, statements);
  return statements;
}
