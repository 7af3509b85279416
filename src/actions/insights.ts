// What fills a workspace's contexts, how often its sessions compact, and how they ended.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeError } from '../base/errors';
import { entriesOf, readJournal, sessionJournal, workspaceJournal, type Journal } from '../base/journal';
import { clip, counted, withThousands } from '../base/text';
import { realPath } from '../base/workspace';
import { HANDOFF_ENTRY } from '../handoff/folder';
import { describeHandoffs, type HandoffSummary } from '../handoff/load';
import type { SessionView } from '../health/session-view';
import { workspaceSessions, type SessionsOptions } from '../health/sessions';
import { activeAt } from '../health/status';
import { bytesSaved } from '../output/raw-log';
import { idOf } from '../recall/dialogue';
import { sessionKey } from '../record/read-session';
import { shortId } from '../record/session';
import { sumUp, type Fill, type Insights, type Tally } from '../timeline/insights';
import {
  compactedOf,
  deedsOf,
  describeScan,
  describeShare,
  ENDINGS,
  findingsOf,
  KINDS,
  talliesOf,
  tipOf,
  TITLES,
} from '../timeline/insights-wording';
import { readFill } from '../timeline/read-fill';
import { shortCount } from '../timeline/wording';
import { readTransfers } from '../transfer/journal';
import { sourceKeyOf, type Transfer } from '../transfer/transfer';
import { defineAction } from './action';
import { block, type Block, type Report } from './report';

const PROGRESS_EVERY_MS = 100;
const MOST_ROWS = 10;
const LONGEST_NAME = 44;
const NO_FILL: Fill = { kinds: [], largestResults: [] };

type Row = [figure: string, name: string];
type ScanOptions = Pick<SessionsOptions, 'homes' | 'onProgress' | 'signal'>;

export const INSIGHTS = defineAction({
  name: 'insights',
  summary: 'Say what fills contexts in this workspace, how often sessions compact, and how they ended',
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
  const { sessions, contexts, bySession } = insights;
  const named = (key: string): string => {
    const title = bySession.find((session) => session.key === key)?.title ?? '';
    return `${clip(title, LONGEST_NAME)} (${shortId(idOf({ key })) ?? key})`;
  };
  const counts = (rows: Tally): Row[] => rows.map(({ name, count }) => [withThousands(count), name]);
  const endings = ENDINGS.map(({ ending, label }) => ({ name: label, count: sessions[ending] }));
  const blocks = [
    ...block.lines([...findingsOf(insights), tipOf(insights)]),
    ...table(
      TITLES.kinds,
      contexts.kinds.map(({ kind, characters }) => [describeShare(characters, contexts.characters), KINDS[kind].label]),
    ),
    ...table(
      `${TITLES.results}, in characters`,
      contexts.largestResults.map(({ characters, tool, target, turn, session }) => [
        shortCount(characters),
        `${clip(target || tool, LONGEST_NAME)}, in turn ${turn} of ${named(session)}`,
      ]),
    ),
    ...table(
      TITLES.compactions,
      compactedOf(insights).map(({ key, compactions }) => [`${compactions}×`, named(key)]),
    ),
    ...table(TITLES.endings, counts(endings.filter(({ count }) => count > 0))),
    ...block.lines(deedsOf(insights), { attached: false }),
    ...talliesOf(insights).flatMap(({ title, rows }) => table(title, counts(rows))),
  ];
  return { headline: `${counted(sessions.total, 'session')} in ${roots.join(', ')}`, blocks };
}

/** Nothing, without rows. */
function table(title: string, rows: Row[]): Block[] {
  const more: Row[] = rows.length > MOST_ROWS ? [['', `and ${rows.length - MOST_ROWS} more, which --json lists`]] : [];
  const lines = [...rows.slice(0, MOST_ROWS), ...more].map(([figure, name]) => `${figure.padStart(7)}  ${name}`);
  return block.lines(lines, { title, attached: false });
}

/** Reads every session that the workspace has had. Aborting rejects with the signal's reason. */
export async function workspaceInsights(roots: string[], options: ScanOptions = {}): Promise<Insights> {
  const { signal } = options;
  const report = paced(options.onProgress ?? (() => undefined));
  // Each transcript is read twice, for its summary and for its fill, and each reading counts as half.
  const { views, problems } = await workspaceSessions(roots, {
    ...options,
    limit: Infinity,
    onProgress: (done, total) => report(Math.floor(done / 2), total),
  });
  const fills = new Map<string, Fill>();
  for (const view of views) {
    await nextTurn();
    signal?.throwIfAborted();
    fills.set(view.key, await fillOf(view, problems));
    report(Math.floor((views.length + fills.size) / 2), views.length);
  }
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
  signal?.throwIfAborted();
  return sumUp({
    sessions: views.map((view) => {
      const { key, title, agentName, live, health, session } = view;
      const journal = bySession.get(key);
      const handoffs = journal ? entriesOf(journal, HANDOFF_ENTRY) : [];
      return {
        key,
        title,
        agentName,
        lastActiveAt: activeAt(view),
        compactions: session.compactionCount,
        fill: fills.get(key) ?? NO_FILL,
        handoffs,
        state: health.contextState,
        activity: session.activity,
        live,
        handedOff: sources.has(key) || handoffs.length > 0,
      };
    }),
    recordedHandoffs,
    otherHandoffs: files.filter(({ id }) => !recordedIds.has(id)).length,
    transfers: { started: transfers.length, verified: transfers.filter(({ state }) => state === 'verified').length },
    bytesSaved: journals.reduce((sum, journal) => sum + bytesSaved(journal), 0),
    problems: [...problems, ...journals.flatMap(({ problem }) => problem ?? [])],
  });
}

async function fillOf(view: SessionView, problems: string[]): Promise<Fill> {
  try {
    return await readFill(view);
  } catch (error) {
    // An unreadable session is counted as such.
    if (view.health.contextState !== 'unknown') problems.push(describeError(error));
    return NO_FILL;
  }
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
