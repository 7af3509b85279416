// Compares a text with the anchor: a pending action, or a quotation.
import { branchAt } from '../base/workspace';
import { openRuleBook, rulesIn } from '../health/pinned-rules';
import { workplaceOf, type SessionView } from '../health/session-view';
import { wouldTrip } from '../health/tripwires';
import { recordOf } from '../record/stored-record';
import { requestsOf, type Said } from '../record/task';
import { describeTripwire } from '../rules/rule';
import { forbiddenBy } from '../rules/wording';
import { countShared, termsOf } from '../rules/words';
import { documentsOf, type Anchor } from './anchor';
import { checkedText } from './notes';
import { readAnchor } from './read-anchor';

export interface AnchorLine {
  /** A file's name, or a place in the chat. */
  source: string;
  path: string | null;
  /** From 1. */
  line: number;
  text: string;
}

interface ActionCheck {
  tracesBack: boolean;
  lines: AnchorLine[];
}

interface QuoteCheck {
  holds: boolean;
  /** Where it stands; when it stands nowhere, the lines that come closest. */
  lines: AnchorLine[];
}

/** With the parts of the anchor that could not be searched. */
export type Checked<Result> = Result & { problems: string[] };

interface PendingCheck extends ActionCheck {
  /** Every rule in force. A rule can bear on an action without sharing a word with it. */
  rules: string[];
  /** The tripwires that the action would trip. */
  trips: { rule: string; watches: string }[];
}

const MOST_LINES = 8;
/** Words that nearly every action has, and that tie it to nothing. */
const GENERIC = 'add change update fix file create implement run write code new make work src md ts js py first next';

/** Every text of the anchor, line by line. Each of the user's requests counts, not only the first and the latest. */
export function linesOf(anchor: Anchor, requests: Said[]): AnchorLine[][] {
  const saidIn = (what: string, turn: number | null, text: string): { name: string; path: null; text: string } => ({
    name: turn === null ? what : `${what} (turn ${turn})`,
    path: null,
    text,
  });
  return [
    ...anchor.rules.map(({ text, turn, pinned }) => saidIn(pinned ? 'pinned rule' : 'rule', turn, text)),
    ...requests.map(({ text, turn }) => saidIn('prompt', turn, text)),
    ...anchor.notes.map(({ kind, text, turn }) => saidIn(`${kind} note`, turn, text)),
    ...documentsOf(anchor),
    saidIn('todo list', null, anchor.openItems.flatMap(({ text, line }) => (line === null ? [text] : [])).join('\n')),
  ].map(({ name, path, text }) =>
    text.split('\n').map((content, index) => ({ source: name, path, line: index + 1, text: content })),
  );
}

/** The lines that bear on a pending action. A rare word counts for more than a common one. */
export function checkAction(texts: AnchorLine[][], action: string): ActionCheck {
  const [wanted, generic] = [termsOf(action), termsOf(GENERIC)];
  const specific = new Set([...wanted].filter((term) => !generic.has(term)));
  const lines = texts.flat().map((line) => ({ line, terms: termsOf(line.text) }));
  const rarity = [...wanted].map((term) => ({
    term,
    weight: Math.log(1 + lines.length / (1 + lines.filter(({ terms }) => terms.has(term)).length)),
  }));
  const relevant = lines.flatMap(({ line, terms }) => {
    const shared = countShared(specific.size > 0 ? specific : wanted, terms);
    const forbids = shared > 0 && forbiddenBy(line.text.slice(0, 400)) !== undefined;
    if (shared < (specific.size <= 3 || (forbids && terms.size <= 6) ? 1 : 2)) return [];
    const score = rarity.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight : 0), 0);
    return [{ line, score: forbids ? score * 1.5 : score }];
  });
  const best = relevant.sort((one, other) => other.score - one.score).slice(0, MOST_LINES);
  return { tracesBack: best.length > 0, lines: best.map(({ line }) => line) };
}

/** Letter case, spacing, emphasis and the shape of quotation marks may differ. The words may not. */
function comparable(text: string): string {
  return text
    .toLowerCase()
    .replace(/[*`"“”]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

export function checkQuote(texts: AnchorLine[][], quotation: string): QuoteCheck {
  const wanted = comparable(quotation).replace(/\.$/, '');
  const lines =
    wanted === '' ? undefined : texts.map((text) => linesHolding(text, wanted)).find((found) => found.length > 0);
  return lines ? { holds: true, lines } : { holds: false, lines: checkAction(texts, quotation).lines.slice(0, 3) };
}

function linesHolding(lines: AnchorLine[], wanted: string): AnchorLine[] {
  let whole = '';
  const spans = lines.flatMap((line) => {
    const [start, text] = [whole.length, comparable(line.text)];
    if (text !== '') whole += `${text} `;
    return text === '' ? [] : [{ line, start, end: start + text.length }];
  });
  // "safe to delete" is not in "unsafe to delete".
  const splitsWord = (at: number): boolean => /^[a-z0-9]{2}$/.test(whole.slice(Math.max(0, at - 1), at + 1));
  let at = whole.indexOf(wanted);
  while (at !== -1 && (splitsWord(at) || splitsWord(at + wanted.length)))
    at = whole.indexOf(wanted, at + wanted.length);
  return at === -1
    ? []
    : spans.filter(({ start, end }) => end > at && start < at + wanted.length).map(({ line }) => line);
}

function search<Result>(view: SessionView, find: (texts: AnchorLine[][], anchor: Anchor) => Result): Checked<Result> {
  const anchor = readAnchor(view);
  return { ...find(linesOf(anchor, requestsOf(recordOf(view))), anchor), problems: anchor.problems };
}

/** The anchor's lines that bear on a pending action, verbatim, from a fresh read; and the rules that it must keep. */
export function checkAgainstAnchor(view: SessionView, action: string): Checked<PendingCheck> {
  const pending = checkedText(action, 'The action');
  const { checkout } = workplaceOf(view);
  const session = { ...view.session, branch: (checkout && branchAt(checkout)) || view.session.branch };
  const trips = rulesIn(openRuleBook(view)).pinned.flatMap(({ text, tripwire, liftedInTurn }) =>
    tripwire && liftedInTurn === undefined && wouldTrip(tripwire, pending, session, view.root)
      ? [{ rule: text, watches: describeTripwire(tripwire) }]
      : [],
  );
  return search(view, (texts, { rules }) => ({
    ...checkAction(texts, pending),
    rules: rules.map(({ text }) => text),
    trips,
  }));
}

/** Whether the anchor really holds a quotation. */
export function checkQuotation(view: SessionView, quotation: string): Checked<QuoteCheck> {
  return search(view, (texts) => checkQuote(texts, checkedText(quotation, 'The quotation')));
}
