import {
  type ActionCheck,
  type AnchorLine,
  checkAction,
  checkQuote,
  linesOf,
  type QuoteCheck,
} from '../../anchor/check';
import { requestsOf } from '../../anchor/task';
import { clip } from '../../text/clip';
import type { SessionView } from '../session-view';
import { checkedText } from './notes';
import { readAnchor } from './read-anchor';

/** With the parts of the anchor that could not be searched. */
export type Checked<Result> = Result & { problems: string[] };

const LONGEST_LINE = 1000;

function search<Result>(view: SessionView, find: (texts: AnchorLine[][]) => Result): Checked<Result> {
  const anchor = readAnchor(view);
  return { ...find(linesOf(anchor, requestsOf(view.session))), problems: anchor.problems };
}

/** The anchor's lines that bear on a pending action, verbatim, from a fresh read. */
export function checkAgainstAnchor(view: SessionView, action: string): Checked<ActionCheck> {
  return search(view, (texts) => checkAction(texts, checkedText(action, 'The action')));
}

/** Whether the anchor really holds a quotation. */
export function checkQuotation(view: SessionView, quotation: string): Checked<QuoteCheck> {
  return search(view, (texts) => checkQuote(texts, checkedText(quotation, 'The quotation')));
}

export function citation({ source, path, line, text }: AnchorLine): { place: string; text: string } {
  return { place: path === null ? source : `${source}:${line}`, text: clip(text, LONGEST_LINE) };
}

function report(headline: string, { lines, problems }: Checked<{ lines: AnchorLine[] }>): string {
  const cited = lines.map(citation).map(({ place, text }) => `${place}: ${text}`);
  return [headline, ...cited, ...problems.map((problem) => `Note: ${problem}`)].join('\n');
}

export function actionHeadline({ tracesBack }: ActionCheck): string {
  return tracesBack
    ? 'These lines of the anchor bear on the action:'
    : 'Nothing in the anchor traces back to this action. The next step is recovery: report the drift, and run Recover.';
}

export function quoteHeadline({ holds, lines }: QuoteCheck): string {
  const closest = lines.length > 0 ? ' These lines come closest:' : '';
  return holds ? 'The anchor holds this quotation:' : `The anchor does not hold this quotation.${closest}`;
}

export function actionCheckText(check: Checked<ActionCheck>): string {
  return report(actionHeadline(check), check);
}

export function quoteCheckText(check: Checked<QuoteCheck>): string {
  return report(quoteHeadline(check), check);
}
