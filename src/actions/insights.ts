// How a workspace's sessions ended, and what lay behind its handoffs.
import { describeError } from '../base/errors';
import { entriesOf, readJournal, sessionJournal, workspaceJournal, type Journal } from '../base/journal';
import { counted, withThousands } from '../base/text';
import { realPath } from '../base/workspace';
import { HANDOFF_ENTRY } from '../handoff/folder';
import { describeHandoffs, type HandoffSummary } from '../handoff/load';
import { workspaceSessions, type SessionsOptions } from '../health/sessions';
import { bytesSaved } from '../output/raw-log';
import { sessionKey } from '../record/read-session';
import { sumUp, type Insights, type Tally } from '../timeline/insights';
import { describeScan, ENDINGS, figuresOf, talliesOf } from '../timeline/insights-wording';
import { readTransfers } from '../transfer/journal';
import { sourceKeyOf, type Transfer } from '../transfer/transfer';
import { defineAction } from './action';
import { block, type Block, type Report } from './report';

const PROGRESS_EVERY_MS = 100;
const MOST_ROWS = 10;

type ScanOptions = Pick<SessionsOptions, 'homes' | 'onProgress' | 'signal'>;

export const INSIGHTS = defineAction({
  name: 'insights',
  summary: "Sum up how this workspace's sessions ended, and what lay behind its handoffs",
  input: {},
  editor: { command: 'showInsights', title: 'Show Insights', icon: 'graph' },
  async run(_input, context) {
    const { roots, homes, signal, terminal } = context;
    // Ctrl+C needs no handler: the scan writes only its cache, and that in whole files.
    const onProgress = (done: number, total: number): void =>
      terminal
        ? terminal.rewriteLine(`${describeScan(done, total)} Ctrl+C cancels.`)
        : context.progress(describeScan(done, total), done / total);
    const data = await workspaceInsights(roots, { homes, signal, onProgress });
    for (const problem of data.problems) context.warn(problem);
    return { data, report: insightsReport(data, roots) };
  },
});

function insightsReport(insights: Insights, roots: string[]): Report {
  const { sessions, handoffs } = insights;
  const endings = ENDINGS.map(({ ending, label }) => ({ name: label, count: sessions[ending] }));
  const figures = figuresOf(insights).map(({ label, figure, detail }) => ({ label, text: `${figure} (${detail})` }));
  const blocks = [
    ...tallyBlock(
      `${counted(sessions.total, 'session')} in ${roots.join(', ')}`,
      endings.filter(({ count }) => count > 0),
    ),
    ...block.lines(figures, { attached: false }),
    ...(handoffs.recorded > 0 ? talliesOf(insights).flatMap(({ title, rows }) => tallyBlock(title, rows)) : []),
  ];
  return { blocks };
}

function tallyBlock(title: string, rows: Tally): Block[] {
  const row = (count: string, name: string): string => `${count.padStart(7)}  ${name}`;
  const lines = [
    ...rows.slice(0, MOST_ROWS).map(({ name, count }) => row(withThousands(count), name)),
    rows.length === 0 && row('', 'none'),
    rows.length > MOST_ROWS && row('', `and ${rows.length - MOST_ROWS} more, which --json lists`),
  ];
  return block.lines(lines, { title, attached: false });
}

/** Reads every session that the workspace has had. Aborting rejects with the signal's reason. */
export async function workspaceInsights(roots: string[], options: ScanOptions = {}): Promise<Insights> {
  const { onProgress } = options;
  const { views, problems } = await workspaceSessions(roots, {
    ...options,
    limit: Infinity,
    onProgress: onProgress && paced(onProgress),
  });
  const files = roots.flatMap((root) => handoffsIn(root, problems));
  const transfers = roots.flatMap((root) => transfersIn(root, problems));
  // Agents delete old transcripts, but a handoff still names its session, whose journal we keep.
  const sources = new Set([
    ...files.flatMap(({ agent, sessionId }) => (agent && sessionId ? sessionKey(agent, sessionId) : [])),
    ...transfers.flatMap((transfer) => sourceKeyOf(transfer) ?? []),
  ]);
  const keys = new Set([...views.map(({ key }) => key), ...sources]);
  const bySession = new Map([...keys].map((key) => [key, readJournal(sessionJournal(key))]));
  const journals = [...bySession.values(), ...workspaceJournals(roots)];
  // A handoff that was brought up to date has an entry for each time.
  const entries = journals.flatMap((journal) => entriesOf(journal, HANDOFF_ENTRY));
  const recordedHandoffs = [...new Map(entries.map((entry) => [entry.id, entry])).values()];
  const recordedIds = new Set<string | null>(recordedHandoffs.map(({ id }) => id));
  const hasRecord = (journal?: Journal): boolean => !!journal && entriesOf(journal, HANDOFF_ENTRY).length > 0;
  options.signal?.throwIfAborted();
  return sumUp({
    sessions: views.map(({ key, live, health, session }) => ({
      state: health.contextState,
      activity: session.activity,
      live,
      handedOff: sources.has(key) || hasRecord(bySession.get(key)),
    })),
    recordedHandoffs,
    otherHandoffs: files.filter(({ id }) => !recordedIds.has(id)).length,
    transfers: { started: transfers.length, verified: transfers.filter(({ state }) => state === 'verified').length },
    bytesSaved: journals.reduce((sum, journal) => sum + bytesSaved(journal), 0),
    problems: [...problems, ...journals.flatMap(({ problem }) => problem ?? [])],
  });
}

/** Thousands of small transcripts would otherwise cost more to report than to read. */
function paced(report: (done: number, total: number) => void): typeof report {
  let reportedAt = -Infinity;
  return (done, total) => {
    if (Date.now() - reportedAt < PROGRESS_EVERY_MS && done < total) return;
    reportedAt = Date.now();
    report(done, total);
  };
}

function handoffsIn(root: string, problems: string[]): HandoffSummary[] {
  try {
    return describeHandoffs(root, { all: true });
  } catch (error) {
    problems.push(describeError(error));
    return [];
  }
}

function transfersIn(root: string, problems: string[]): Transfer[] {
  const read = readTransfers(root);
  problems.push(...read.problems);
  return read.transfers;
}

function workspaceJournals(roots: string[]): Journal[] {
  return [...new Set(roots.flatMap((root) => [root, realPath(root)]))].map((root) =>
    readJournal(workspaceJournal(root)),
  );
}
