import type { Anchor } from '../../anchor/anchor';
import {
  type ActionCheck,
  type AnchorLine,
  checkAction,
  checkQuote,
  linesOf,
  type QuoteCheck,
} from '../../anchor/check';
import { listed } from '../../anchor/messages';
import { requestsOf } from '../../anchor/task';
import { wouldTrip } from '../../health/tripwire-hits';
import { describeTripwire } from '../../rules/tripwire';
import { clip } from '../../text/clip';
import { type SessionView, workplaceOf } from '../session-view';
import { checkedText } from './notes';
import { readAnchor } from './read-anchor';
import { openRuleBook, rulesIn } from './rule-journal';
import { branchAt } from '../../workspace/root';

/** With the parts of the anchor that could not be searched. */
export type Checked<Result> = Result & { problems: string[] };

const LONGEST_LINE = 1000;

function search<Result>(view: SessionView, find: (texts: AnchorLine[][], anchor: Anchor) => Result): Checked<Result> {
  const anchor = readAnchor(view);
  return { ...find(linesOf(anchor, requestsOf(view.session)), anchor), problems: anchor.problems };
}

export interface PendingCheck extends ActionCheck {
  /** Every rule in force. A rule can bear on an action without sharing a word with it. */
  rules: string[];
  /** The tripwires that the action would trip. */
  trips: { rule: string; watches: string }[];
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

export function mayGoAhead({ tracesBack, trips }: PendingCheck): boolean {
  return tracesBack && trips.length === 0;
}

/** Whether the anchor really holds a quotation. */
export function checkQuotation(view: SessionView, quotation: string): Checked<QuoteCheck> {
  return search(view, (texts) => checkQuote(texts, checkedText(quotation, 'The quotation')));
}

export function citation({ source, path, line, text }: AnchorLine): { place: string; text: string } {
  return { place: path === null ? source : `${source}:${line}`, text: clip(text, LONGEST_LINE) };
}

function report(headline: string, { lines, problems }: Checked<{ lines: AnchorLine[] }>, more: string[] = []): string {
  const cited = lines.map(citation).map(({ place, text }) => `${place}: ${text}`);
  return [headline, ...cited, ...more, ...problems.map((problem) => `Note: ${problem}`)].join('\n');
}

export function actionHeadline({ tracesBack, trips }: PendingCheck): string {
  const warnings = trips.map(
    ({ rule, watches }) => `This action would trip the tripwire on ${watches}, against the rule "${rule}".`,
  );
  const lines = tracesBack ? ['These lines of the anchor bear on the action:'] : [];
  return (
    [...warnings, ...lines].join(' ') ||
    'Nothing in the anchor traces back to this action. The next step is recovery: report the drift, and run Recover.'
  );
}

export function quoteHeadline({ holds, lines }: QuoteCheck): string {
  const closest = lines.length > 0 ? ' These lines come closest:' : '';
  return holds ? 'The anchor holds this quotation:' : `The anchor does not hold this quotation.${closest}`;
}

export function actionCheckText(check: Checked<PendingCheck>): string {
  return report(actionHeadline(check), check, listed('Rules in force', check.rules, Infinity));
}

export function quoteCheckText(check: Checked<QuoteCheck>): string {
  return report(quoteHeadline(check), check);
}
