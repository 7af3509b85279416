import { workspaceInsights } from '../../actions/insights';
import { sessionJournal } from '../../actions/session-journal';
import type { SessionView } from '../../actions/session-view';
import { sessionTimeline, wholePrompt } from '../../actions/timeline';
import { settingsFor } from '../../actions/workspace-file';
import { journalPath } from '../../storage/journal';
import type { Insights } from '../../timeline/insights';
import { describeScan } from '../../timeline/insights-wording';
import type { Timeline } from '../../timeline/timeline';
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
