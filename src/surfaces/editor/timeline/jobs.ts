import { workspaceInsights } from '../../../actions/insights';
import { journalPath, sessionJournal } from '../../../base/journal';
import { settingsFor } from '../../../base/settings';
import type { SessionView } from '../../../health/session-view';
import type { Insights } from '../../../timeline/insights';
import type { Timeline } from '../../../timeline/messages';
import { sessionTimeline, wholePrompt } from '../../../timeline/of-session';
import { describeScan } from '../../../timeline/wording';
import { currentJob } from '../worker/current-job';
import { editorHomes } from '../worker/editor-homes';

function draw(view: SessionView): { timeline: Timeline; journalFile: string } {
  const { settings } = settingsFor(view.root);
  return { timeline: sessionTimeline(view, settings), journalFile: journalPath(sessionJournal(view.key)) };
}

function insights(roots: string[], editorHome: string): Promise<Insights> {
  const job = currentJob();
  return workspaceInsights(roots, {
    homes: editorHomes(editorHome),
    signal: job.signal,
    onProgress: (done, total) => job.report({ message: describeScan(done, total), fraction: done / total }),
  });
}

export const TIMELINE_JOBS = {
  'timeline.draw': draw,
  'timeline.wholePrompt': wholePrompt,
  'timeline.insights': insights,
};
