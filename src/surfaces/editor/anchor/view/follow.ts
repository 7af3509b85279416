import { currentSignals } from '../../../../anchor/drift';
import { entireOf } from '../../../../anchor/entire';
import { readAnchor } from '../../../../anchor/read-anchor';
import { journalPath, sessionJournal } from '../../../../base/journal';
import { fingerprint } from '../../../../base/text';
import { SECOND } from '../../../../base/time';
import { watchPaths } from '../../../../base/watch-paths';
import { openRuleBook } from '../../../../health/pinned-rules';
import type { SessionView } from '../../../../health/session-view';
import type { Row } from '../../frame/tree';
import { currentJob } from '../../worker/current-job';
import { anchorRows } from './rows';
import { listedRules } from './rule-list';

export interface Outline {
  rows: Row[];
  digest: string;
}

/** A job that waits until the view's rows differ from those with the digest `seen`, or until it is cancelled. */
export async function nextOutline(view: SessionView, seen: string, isTrusted: boolean): Promise<Outline> {
  const { signal } = currentJob();
  const entire = isTrusted ? await entireOf(view) : null;
  const journals = [sessionJournal(view.key), openRuleBook(view).id].map(journalPath);
  let wake = (): void => {};
  const files = watchPaths(() => wake(), SECOND / 2);
  signal.addEventListener('abort', () => wake());
  try {
    for (;;) {
      const anchor = readAnchor(view);
      const rows = anchorRows({ view, anchor, entire, rules: listedRules(view), signals: currentSignals(view) });
      const outline = { rows, digest: fingerprint(JSON.stringify(rows)) };
      if (outline.digest !== seen || signal.aborted) return outline;
      files.follow([], [...anchor.watch, ...journals]);
      await new Promise<void>((resolve) => (wake = resolve));
      if (signal.aborted) return outline;
    }
  } finally {
    await files.close();
  }
}
