// The words of Insights, on its page and on the command line.
import { counted, withThousands } from '../base/text';
import type { Ending, Insights, Tally } from './insights';
import { shortCount } from './wording';

export const ENDINGS: { ending: Ending; label: string }[] = [
  { ending: 'finishedCleanly', label: 'Finished cleanly' },
  { ending: 'handedOff', label: 'Handed off' },
  { ending: 'endedThin', label: 'Ended thin, with no handoff' },
  { ending: 'stoppedMidTurn', label: 'Stopped in mid-turn' },
  { ending: 'live', label: 'Still live' },
  { ending: 'unreadable', label: 'Unreadable' },
];

export function talliesOf({ handoffs }: Insights): { title: string; rows: Tally }[] {
  return [
    { title: 'Why handoffs were written', rows: handoffs.exitReasons },
    { title: 'Signals behind the handoffs', rows: handoffs.signals },
    { title: 'Anchor files that were missing', rows: handoffs.missingAnchorFiles },
  ];
}

export function figuresOf(insights: Insights): { label: string; figure: string; detail: string }[] {
  const { handoffs, transfers, output } = insights;
  const others = handoffs.total - handoffs.recorded;
  const saved = output.bytesSaved;
  return [
    {
      label: 'Handoffs',
      figure: String(handoffs.total),
      detail: others > 0 ? `${others} with no record of why` : 'written in this workspace',
    },
    {
      label: 'Verified transfers',
      figure: String(transfers.verified),
      detail: `of ${transfers.started} started`,
    },
    {
      label: 'Output saved',
      figure: saved < 1000 ? counted(saved, 'byte') : shortCount(saved).replace(/[kM]$/, ' $&B'),
      detail: 'kept out of the context by condensing',
    },
  ];
}

export function describeScan(done: number, total: number): string {
  return `Read ${withThousands(done)} of ${counted(total, 'transcript')}.`;
}
