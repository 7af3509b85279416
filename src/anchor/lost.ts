import { baseName, displayPath } from '../base/paths';
import type { SessionView } from '../health/session-view';
import type { Compaction, SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import { asksForWork, requestsOf, type Said } from '../record/task';
import { forbiddenBy } from '../rules/wording';
import { coverage, exactTermsOf, termsOf } from '../rules/words';
import type { Anchor } from './anchor';
import { lostLists, lostMessage, reanchorMessage } from './messages';
import { readAnchor } from './read-anchor';

/** What a compaction's summary no longer mentions. */
export interface Lost {
  rules: string[];
  requests: Said[];
  openItems: string[];
  files: string[];
}

const REQUEST_START = 400;
const RESTRAINT =
  /\b(?:never|not|no|avoid\w*|without|untouched|unchanged|alone|off.limits|forbid\w*|prohibit\w*|stop\w*|only)\b|n['’]t\b/i;

/** A summary rewords, so a text counts as mentioned when most of its telling words are there. */
export function lostIn(
  summary: string,
  compaction: Compaction,
  session: SessionRecord,
  anchor: Anchor,
  root: string | null,
): Lost {
  const passages = summary.split(/\n|(?<=[.!?]) /).map((text) => ({ text, terms: termsOf(text) }));
  const all = termsOf(summary);
  const mentions = (text: string, share: number): boolean => {
    const wanted = termsOf(text.slice(0, REQUEST_START));
    return wanted.size === 0 || coverage(wanted, all) >= share;
  };
  const keeps = (rule: string): boolean => {
    const forbidden = forbiddenBy(rule);
    const wanted = termsOf(forbidden ?? rule);
    const distinguishing = distinguishingTerms(rule, anchor.rules);
    // To name the migrations is not to forbid touching them.
    const restates = ({ text, terms }: (typeof passages)[number]): boolean =>
      (forbidden === undefined
        ? coverage(wanted, terms) >= 0.6
        : RESTRAINT.test(text) && coverage(objectOf(wanted), terms) >= 0.6) &&
      distinguishing.every((term) => exactTermsOf(text).has(term));
    return (
      summary.includes(rule) || anchor.instructions.some(({ text }) => text.includes(rule)) || passages.some(restates)
    );
  };
  const cameBefore = (turn: number, at: number | null): boolean =>
    at !== null && compaction.at !== null ? at <= compaction.at : turn <= compaction.turn;
  const wasSaidBefore = (turn: number): boolean =>
    turn <= compaction.turn && cameBefore(turn, session.userWords.find((words) => words.turn === turn)?.at ?? null);
  return {
    rules: anchor.rules
      .filter(({ text, turn }) => (turn === null || wasSaidBefore(turn)) && !keeps(text))
      .map(({ text }) => text),
    requests: requestsOf(session).filter(
      (said) => wasSaidBefore(said.turn) && asksForWork(said) && !mentions(said.text, 0.5),
    ),
    openItems: anchor.openItems.map(({ text }) => text).filter((text) => !mentions(text, 0.6)),
    files: session.filesEdited
      .filter(({ path, turn, at }) => cameBefore(turn, at) && !summary.includes(baseName(path)))
      .map(({ path }) => displayPath(root ?? session.cwd, path)),
  };
}

/** The words by which a rule differs from others that are much like it. A summary may keep one and drop its twin. */
function distinguishingTerms(rule: string, rules: Anchor['rules']): string[] {
  const own = exactTermsOf(rule);
  return rules.flatMap(({ text }) => {
    const other = exactTermsOf(text);
    return coverage(own, other) >= 0.5 ? [...objectOf(own)].filter((term) => !other.has(term)) : [];
  });
}

/** A prohibition's terms without its verb, which a summary is the most likely to reword. */
function objectOf(terms: Set<string>): Set<string> {
  const [verb = '', ...rest] = terms;
  return rest.length > 0 && verb === 'chang' ? new Set(rest) : terms;
}

export interface LostReport extends Lost {
  /** `unreadable`: the summary is encrypted, or is not in the transcript. */
  summary: 'none' | 'unreadable' | 'compared';
  /** The turn of the latest compaction. */
  turn: number | null;
  /** To send back to the agent: what was lost, or the whole anchor where that cannot be known. */
  message: string | null;
}

/** Compares the latest compaction's summary with the session. */
export function whatWasLost(view: SessionView): LostReport {
  const nothing = { rules: [], requests: [], openItems: [], files: [] };
  const compaction = view.session.compactions.at(-1);
  if (!compaction) return { summary: 'none', turn: null, ...nothing, message: null };
  const { turn } = compaction;
  const record = recordOf(view);
  const summary = record.compactionSummary;
  const anchor = readAnchor(view);
  if (summary === null) return { summary: 'unreadable', turn, ...nothing, message: reanchorMessage(anchor) };
  const lost = lostIn(summary, compaction, record, anchor, view.root);
  return { summary: 'compared', turn, ...lost, message: lostLists(lost).length > 0 ? lostMessage(lost) : null };
}
