// The latest run of each of a session's checks, held against the files on disk.
import { lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '../base/git';
import { isCode, pathWithin } from '../base/paths';
import { realPath } from '../base/workspace';
import { effectiveOperations, freshSince, latestRuns, withFileTimes, type FileTime, type Run } from '../record/runs';
import { recordOf } from '../record/stored-record';
import { workplaceOf, type SessionView } from './session-view';

/** `withEarlier` adds the runs that came before the session's own. */
export async function runsOf(view: SessionView, withEarlier = (own: Run[]): Run[] => own): Promise<Run[]> {
  const { checkout, cwd } = workplaceOf(view);
  const operations = effectiveOperations(recordOf(view));
  const runs = withEarlier(latestRuns(operations, view.session.cwd, cwd));
  const since = freshSince(runs);
  if (checkout === null || since === undefined) return runs;
  const edited = view.session.filesEdited.map(({ path }) => path);
  return withFileTimes(runs, await codeChangedSince(checkout, since, edited), operations, cwd);
}

/** Without git nothing says what is generated, so the usual places are passed over, and the walk is bounded. */
const GENERATED = /^(?:\..*|node_modules|venv|vendor|dist|build|out|target|coverage|bin|obj|__pycache__)$/;
const MOST_WALKED = 20_000;

/** When each file was last written. One that is gone takes the time of its nearest folder. */
export function fileTimes(paths: string[]): FileTime[] {
  const timeOf = (path: string): number | undefined => {
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.mtimeMs;
    } catch {
      return undefined;
    }
  };
  return paths.map((path) => {
    let place = path;
    let at = timeOf(place);
    while (at === undefined && dirname(place) !== place) at = timeOf((place = dirname(place)));
    return { path, at: at ?? 0, isGone: place !== path };
  });
}

/** The code in a workspace that was written or removed after `since`. `edited` are files that git may not list. */
async function codeChangedSince(root: string, since: number, edited: string[]): Promise<FileTime[]> {
  const listing = await git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').catch(
    () => undefined,
  );
  const listed = listing?.ok ? listing.stdout.split('\0') : walk(root);
  const own = edited.flatMap((path) => pathWithin(root, realPath(path)) ?? []);
  const code = [...new Set([...listed, ...own])].filter((path) => path !== '' && !path.endsWith('/') && isCode(path));
  // A time in the future comes from a wrong clock, and no new run could ever follow it.
  const now = Date.now() + 1000;
  return fileTimes(code.map((path) => join(root, path))).filter(({ at }) => at > since && at < now);
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (let folder; files.length + folders.length < MOST_WALKED && (folder = folders.shift()) !== undefined;) {
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(folder + entry.name);
        else if (!GENERATED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    } catch {
      // A folder that cannot be read holds nothing that a check could read either.
    }
  }
  return files;
}
