import { type Lost, lostIn } from '../../anchor/lost';
import { lostLists, lostMessage, reanchorMessage } from '../../anchor/messages';
import type { SessionView } from '../session-view';
import { readAnchor } from './read-anchor';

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
  const { turn, summary } = compaction;
  const anchor = readAnchor(view);
  if (summary === null) return { summary: 'unreadable', turn, ...nothing, message: reanchorMessage(anchor) };
  const lost = lostIn(summary, compaction, view.session, anchor, view.root);
  return { summary: 'compared', turn, ...lost, message: lostLists(lost).length > 0 ? lostMessage(lost) : null };
}

export function lostHeadline({ summary, turn, message }: LostReport): string {
  if (summary === 'none') return 'This session has not been compacted.';
  if (summary === 'unreadable') {
    return `The summary of the compaction in turn ${turn} is encrypted or was not recorded, so what it lost cannot be known. Send the whole anchor.`;
  }
  return message === null
    ? `The summary of the compaction in turn ${turn} mentions every rule, request, open item and edited file.`
    : `The summary of the compaction in turn ${turn} left some things out. Send this message to bring them back.`;
}

export function lostText(report: LostReport): string {
  return [lostHeadline(report), report.message ?? []].flat().join('\n\n');
}
