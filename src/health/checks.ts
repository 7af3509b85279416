// The latest run of each of a session's checks, held against the files on disk.
import { codeChangedSince } from '../record/file-times';
import { effectiveOperations, freshSince, latestRuns, withFileTimes, type Run } from '../record/runs';
import { recordOf } from '../record/stored-record';
import { workplaceOf, type SessionView } from './session-view';

export async function runsOf(view: SessionView): Promise<Run[]> {
  const { checkout, cwd } = workplaceOf(view);
  const operations = effectiveOperations(recordOf(view));
  const runs = latestRuns(operations, view.session.cwd, cwd);
  const since = freshSince(runs);
  if (checkout === null || since === undefined) return runs;
  const edited = view.session.filesEdited.map(({ path }) => path);
  return withFileTimes(runs, await codeChangedSince(checkout, since, edited), operations, cwd);
}
