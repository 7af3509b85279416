import { workplaceOf, type SessionView } from '../health/session-view';
import { codeChangedSince } from '../record/file-times';
import { readEvents } from '../record/read-session';
import { freshSince, latestRuns, withFileTimes, type Run } from '../record/runs';
import { startStory, type Story } from '../record/story';

export async function readStory(transcript: string): Promise<Story> {
  const { apply, story } = startStory();
  await readEvents(transcript, apply);
  return story;
}

/** The latest run of each check, stale where the transcript or the files show a later change. */
export async function runsOf(view: SessionView, { steps }: Story): Promise<Run[]> {
  const { checkout, cwd } = workplaceOf(view);
  const runs = latestRuns(steps, view.session.cwd, cwd);
  const since = freshSince(runs);
  if (checkout === null || since === undefined) return runs;
  const edited = view.session.filesEdited.map(({ path }) => path);
  return withFileTimes(runs, await codeChangedSince(checkout, since, edited), steps, cwd);
}
