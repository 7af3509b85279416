import { describeError } from '../base/errors';
import { entriesOf, readJournal, sessionJournal, workspaceJournal, type Journal } from '../base/journal';
import { realPath } from '../base/workspace';
import { HANDOFF_ENTRY } from '../handoff/folder';
import { describeHandoffs, type HandoffSummary } from '../handoff/load';
import { workspaceSessions, type SessionsOptions } from '../health/sessions';
import { bytesSaved } from '../output/raw-log';
import { sessionKey } from '../record/read-session';
import { sumUp, type Insights } from '../timeline/insights';
import { readTransfers } from '../transfer/journal';
import { sourceKeyOf, type Transfer } from '../transfer/transfer';

const REPORT_EVERY = 100;

export type ScanOptions = Pick<SessionsOptions, 'homes' | 'onProgress' | 'signal'>;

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
  const recordedHandoffs = journals.flatMap((journal) => entriesOf(journal, HANDOFF_ENTRY));
  const recordedIds = new Set<string | null>(recordedHandoffs.map(({ id }) => id));
  const hasRecord = (journal?: Journal): boolean => !!journal && entriesOf(journal, HANDOFF_ENTRY).length > 0;
  options.signal?.throwIfAborted();
  return sumUp({
    sessions: views.map(({ key, live, health, session }) => ({
      state: health.state,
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
    if (Date.now() - reportedAt < REPORT_EVERY && done < total) return;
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
