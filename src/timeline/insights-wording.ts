// The words of Insights, on its page and on the command line.
import { counted, withThousands } from '../base/text';
import type { Ending, Insights, Kind, SessionRow, Tally } from './insights';
import { shortCount } from './wording';

export const ENDINGS: { ending: Ending; label: string }[] = [
  { ending: 'finishedCleanly', label: 'Finished cleanly' },
  { ending: 'handedOff', label: 'Handed off' },
  { ending: 'endedThin', label: 'Ended thin, no handoff' },
  { ending: 'stoppedMidTurn', label: 'Stopped in mid-turn' },
  { ending: 'live', label: 'Still live' },
  { ending: 'unreadable', label: 'Unreadable' },
];

export const KINDS: Record<Kind, { label: string; tip?: string }> = {
  reads: { label: 'File reads', tip: 'ask the agent to read only the part of a file that it needs' },
  commands: { label: 'Command output', tip: 'ask the agent to run tests and builds with their quiet options' },
  searches: { label: 'Searches', tip: 'name the files in your prompt, or have a subagent do the searching' },
  web: { label: 'Web pages', tip: 'have a subagent read the web and report back' },
  subagents: { label: "Subagents' reports", tip: 'ask subagents for short reports' },
  mcp: { label: 'MCP tools', tip: 'turn off the MCP servers that the task does not need' },
  edits: { label: 'Results of edits' },
  other: { label: 'Other tools' },
  dialogue: { label: 'Prompts and replies' },
  summaries: { label: 'Summaries of compactions' },
};

export const TITLES = {
  kinds: 'What fills the contexts',
  results: 'The largest single results',
  compactions: 'Sessions that compacted',
  endings: 'How sessions ended',
};

export function describeShare(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return share < 1 ? '<1%' : `${Math.round(share)}%`;
}

/** What was found, in a sentence or two. */
export function findingsOf({ sessions, contexts, compactions }: Insights): string[] {
  if (sessions.total === sessions.unreadable) return [];
  const [most] = contexts.kinds;
  const { repeatedly } = compactions;
  const again = repeatedly > 0 ? `, ${withThousands(repeatedly)} of them more than once` : '';
  const share = most && describeShare(most.characters, contexts.characters);
  return [
    ...(most ? [`${KINDS[most.kind].label} took the most room in this workspace's contexts: ${share}.`] : []),
    compactions.total === 0
      ? 'No session has compacted.'
      : `${withThousands(compactions.sessions)} of ${counted(sessions.total, 'session')} compacted${again}.`,
  ];
}

/** What would help, where room has been short. */
export function tipOf({ sessions, contexts, compactions }: Insights): string | undefined {
  const tip = contexts.kinds[0] && KINDS[contexts.kinds[0].kind].tip;
  return tip && compactions.total + sessions.endedThin > 0 ? `To make sessions last longer, ${tip}.` : undefined;
}

/** Those that compacted most often first. */
export function compactedOf({ bySession }: Insights): SessionRow[] {
  return bySession
    .filter(({ compactions }) => compactions > 0)
    .sort((one, other) => other.compactions - one.compactions);
}

/** Only those with rows. */
export function talliesOf({ handoffs }: Insights): { title: string; rows: Tally }[] {
  return [
    { title: 'Why handoffs were written', rows: handoffs.exitReasons },
    { title: 'Warning signs before the handoffs', rows: handoffs.signals },
    { title: 'Plans and instruction files that were missing', rows: handoffs.missingAnchorFiles },
  ].filter(({ rows }) => rows.length > 0);
}

/** What Context Surf has done here. What it has never done is left out. */
export function deedsOf({ handoffs, transfers, output: { bytesSaved } }: Insights): string[] {
  const saved = bytesSaved < 1000 ? counted(bytesSaved, 'byte') : shortCount(bytesSaved).replace(/[kM]$/, ' $&B');
  return [
    handoffs.total > 0 && `${counted(handoffs.total, 'handoff was', 'handoffs were')} written.`,
    transfers.started > 0 &&
      `${transfers.verified} of ${counted(transfers.started, 'fresh session')} checked the handoff and took over.`,
    bytesSaved > 0 && `Condensing kept ${saved} of command output out of the contexts.`,
  ].filter((deed) => deed !== false);
}

export function describeScan(done: number, total: number): string {
  return `Read ${withThousands(done)} of ${counted(total, 'transcript')}.`;
}
