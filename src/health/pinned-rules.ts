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
import { fingerprint } from '../base/text';
import { recordOf } from '../record/stored-record';
import { statementsIn } from '../record/task';
import type { PinnedRule, Rules } from '../rules/rule';
import { forbidsTheSame, isSameRule, permissionFor, type SuggestedRule } from '../rules/suggest';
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

/** A rule that a model found in the user's words. It is offered, and binds only once it is pinned. */
const FOUND_RULE = entryKind(
  'rule-found',
  v.object({ id: v.string(), text: v.string(), turn: v.number(), session: v.string() }),
);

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
  const taken = new Set([...pins.map(({ id }) => id), ...dismissedIn(book)]);
  return {
    suggested: candidatesIn(book)
      .filter((rule) => !taken.has(rule.id) && !pins.some((pin) => isSameRule(pin.text, rule.text)))
      .map((rule) => ({ ...rule, lifted: rule.liftedInTurn !== undefined })),
    pinned: pins.map((pin) => pinnedRule(book, pin)),
  };
}

function dismissedIn({ journal, name }: RuleBook): string[] {
  return entriesOf(journal, RULE_DISMISSAL).flatMap(({ id, session }) => (session === name ? id : []));
}

/** The rules that the user's words suggest, and those that only a model found. */
function candidatesIn({ journal, name, view }: RuleBook): SuggestedRule[] {
  const rules = [...recordOf(view).rules];
  for (const { id, text, turn, session } of entriesOf(journal, FOUND_RULE)) {
    if (session === name && turn <= view.session.turns && !rules.some((rule) => saysTheSame(rule, { text, turn })))
      rules.push({ id, text, turn, tentative: true });
  }
  return rules;
}

type StatedRule = Pick<SuggestedRule, 'text' | 'turn'>;

/** A model quotes the whole sentence, of which a suggestion may be a clause. */
function saysTheSame(rule: StatedRule, found: StatedRule): boolean {
  return isSameRule(rule.text, found.text) || (rule.turn === found.turn && found.text.includes(rule.text));
}

/** The test of whether the user has dismissed a rule that a model found. */
export function dismissalsOf(view: RuleBook['view']): (found: StatedRule) => boolean {
  const book = openRuleBook(view);
  const ids = dismissedIn(book);
  const dismissed = candidatesIn(book).filter(({ id }) => ids.includes(id));
  return (found) => dismissed.some((rule) => saysTheSame(rule, found));
}

/** Lists a model's rules among the suggested ones, and gives those that the user can now pin. */
export function offerRules(view: RuleBook['view'], found: StatedRule[]): Pick<SuggestedRule, 'id' | 'text' | 'turn'>[] {
  const book = openRuleBook(view);
  const known = candidatesIn(book);
  for (const { text, turn } of found.filter((one) => !known.some((rule) => saysTheSame(rule, one))))
    remember(book, FOUND_RULE, {
      id: fingerprint(`${book.name} ${turn} ${text}`).slice(0, 6),
      text,
      turn,
      session: book.name,
    });
  return rulesIn(openRuleBook(view))
    .suggested.filter((rule) => found.some((one) => saysTheSame(rule, one)))
    .map(({ id, text, turn }) => ({ id, text, turn }));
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
