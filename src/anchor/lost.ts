// Compares a compaction's summary with what was open or in force when it was written.
import { baseName, displayPath } from '../base/paths';
import type { SessionView } from '../health/session-view';
import type { Compaction, SessionRecord, UserWords } from '../record/session';
import { recordOf } from '../record/stored-record';
import { requestsOf, taskOf, type Said } from '../record/task';
import { CLOSING, namesOpenWork } from '../rules/cues';
import { requestLine, wordingOf } from '../rules/requests';
import { forbiddenBy } from '../rules/wording';
import { coverage, exactTermsOf, termsOf } from '../rules/words';
import type { Anchor } from './anchor';
import { lostLists, lostMessage, reanchorMessage } from './messages';
import type { OpenItem } from './plan';
import { readAnchor } from './read-anchor';

/** What a compaction's summary no longer mentions. */
export interface Lost {
  rules: string[];
  requests: Said[];
  openItems: string[];
  files: string[];
}

export interface LostReport extends Lost {
  /** `unreadable`: the summary is encrypted, or is not in the transcript. */
  summary: 'none' | 'unreadable' | 'compared';
  /** The turn of the latest compaction. */
  turn: number | null;
  /** To send back to the agent: what was lost, or the whole anchor where that cannot be known. */
  message: string | null;
}

const REQUEST_START = 400;
const RESTRAINT =
  /\b(?:never|not|no|avoid\w*|without|untouched|unchanged|alone|off.limits|forbid\w*|prohibit\w*|stop\w*|only)\b|n['’]t\b/i;

/** A summary rewords, so a text counts as mentioned when most of its telling words are there. */
function lostIn(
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
  const heard = session.userWords.filter((said) => cameBefore(compaction, said));
  // A rule that was pinned elsewhere binds the session, but no summary can lose what it was never told.
  const wasGiven = ({ text, turn }: Anchor['rules'][number]): boolean =>
    heard.some((said) => said.turn === turn || said.text.includes(text));
  const jobThen = taskOf({ ...session, userWords: heard });
  return {
    rules: anchor.rules.filter((rule) => wasGiven(rule) && !keeps(rule.text)).map(({ text }) => text),
    requests: requestsOpenAt(compaction, session, heard, jobThen).filter(({ text }) => !mentions(text, 0.5)),
    openItems: itemsOpenAt(compaction, session, anchor, jobThen).filter((text) => !mentions(text, 0.6)),
    files: session.filesEdited
      .filter((file) => cameBefore(compaction, file) && !summary.includes(baseName(file.path)))
      .map(({ path }) => displayPath(root ?? session.cwd, path)),
  };
}

function cameBefore(compaction: Compaction, { turn, at = null }: { turn: number; at?: number | null }): boolean {
  return turn <= compaction.turn && (at === null || compaction.at === null || at <= compaction.at);
}

/** The job that was in hand and the request being worked on, unless they were finished or the user has moved on. */
function requestsOpenAt(compaction: Compaction, session: SessionRecord, heard: UserWords[], job: Said | null): Said[] {
  if (!job || job.turn !== taskOf(session)?.turn) return [];
  const closing = session.replies.findLast((reply) => reply.isFinal && cameBefore(compaction, reply));
  const wasInMidTurn = closing?.turn !== heard.at(-1)?.turn;
  const wasLeftOpen = session.openAtCompaction.length > 0 || namesOpenWork(closing?.text.slice(-CLOSING) ?? '');
  const standsAlone = ({ turn, text }: Said): boolean => {
    const { weight, pointsBack } = wordingOf(text);
    return turn === compaction.turn && text !== job.text && weight >= 2 && !pointsBack;
  };
  const inHand = wasInMidTurn ? requestsOf({ userWords: heard }).filter(standsAlone) : [];
  return wasInMidTurn || wasLeftOpen
    ? [job, ...inHand].map(({ turn, text }) => ({ turn, text: requestLine(text, REQUEST_START) }))
    : [];
}

/** The items that are open now and were so then. */
function itemsOpenAt(
  compaction: Compaction,
  session: SessionRecord,
  { plan, openItems }: Anchor,
  job: Said | null,
): string[] {
  const proposed = session.plans.findLast(({ text }) => text === plan?.text);
  const touches = [...session.documentsRead, ...session.filesEdited].filter(({ path }) => path === plan?.path);
  const knownSince = Math.min(proposed?.turn ?? Infinity, ...touches.map(({ firstTurn }) => firstTurn));
  const wasKnown = knownSince <= compaction.turn;
  // A step without a checkbox may be done, so it counts only in a plan for the job that was in hand.
  const wasOpen = ({ text, line, status }: OpenItem): boolean =>
    session.openAtCompaction.includes(text) ||
    (line !== null && wasKnown && (status !== 'unknown' || knownSince >= (job?.turn ?? 0)));
  return openItems.filter(wasOpen).map(({ text }) => text);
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
