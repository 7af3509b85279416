// Where the session log may be written without harm to another's file or to `git status`.
import { lstatSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { describeError, SurfError } from '../base/errors';
import { decodeText, makeFolder, MEGABYTE, readStart, readText } from '../base/files';
import { hideFromGit, ownFilePath, trackedIn } from '../base/git';
import { displayPath, isInside, pathWithin } from '../base/paths';
import type { Settings } from '../base/settings';
import { liesInGitFolder, linkOnTheWay, makeSurfingFolder, SURFING_FOLDER } from '../base/workspace';
import { modeSessions } from './journal';
import { beginsLikeLog, parseLog } from './parse-log';
import { isBlank, type SessionLog } from './session-log';

/** Where the log is, or may be written. */
export interface LogPlace {
  path: string;
  /** What is there now. */
  found?: { text: string; log: SessionLog };
  /** What the user should know about the choice. */
  notes: string[];
}

const LARGEST_LOG = 2 * MEGABYTE;
/** Enough to tell whose file it is. The rest of another program's file is never read. */
const HEAD = 512;
const SPARE_NAME = 'session.log';

/** The configured place, and the spare one in our own folder, each with the `fault` that rules it out. Writes nothing. */
export function logPlaces(root: string, settings: Settings): [configured: Candidate, spare: Candidate] {
  const configured = resolve(root, settings['sessionLog.path']);
  return [inspect(root, configured), inspect(root, join(root, SURFING_FOLDER, SPARE_NAME))];
}

type Candidate = Omit<LogPlace, 'notes'> & { fault?: string };

/** The logs that are there, one of ours before one that a repository may have shipped. */
export function foundLogs(root: string, [configured, spare]: ReturnType<typeof logPlaces>): Candidate[] {
  const found = [spare, configured].filter((place) => place.found);
  return found.sort((one, other) => Number(isOurs(root, other)) - Number(isOurs(root, one)));
}

/**
 * A place that can be written without harm to another's file or to `git status`.
 * Git is asked only when the place is new, when a `.gitignore` has changed, or when `recheck` says so.
 */
export function claimLogPlace(root: string, settings: Settings, recheck: boolean): LogPlace {
  const [configured, spare] = logPlaces(root, settings);
  const isSettled = (place: Candidate): boolean => !recheck && isOurs(root, place) && !hasNewerRules(root, place.path);
  let { fault } = configured;
  if ((configured.found ?? fault) && isSettled(spare)) return { ...spare, notes: [] };
  if (isSettled(configured)) return { ...configured, notes: [] };
  if (fault === undefined) {
    try {
      const notes = prepare(root, configured.path);
      if (spare.path !== configured.path) removeIfOurs(root, spare);
      return { ...configured, notes };
    } catch (error) {
      fault = describeError(error);
    }
  }
  if (spare.fault) throw new SurfError(`Cannot write the session log to ${spare.path}: ${spare.fault}.`);
  ownFilePath(root, SPARE_NAME);
  if (spare.path !== configured.path) removeIfOurs(root, configured);
  const name = JSON.stringify(displayPath(root, configured.path));
  return { ...spare, notes: [`${name} is left alone, as ${fault}. The log is in ${SURFING_FOLDER}/ instead.`] };
}

/** A repository can ship a log that looks like ours, but it cannot name a session of this machine. */
function isOurs(root: string, { found }: Candidate): boolean {
  return typeof found?.log.session === 'string' && modeSessions(root).has(found.log.session);
}

/** Whether a `.gitignore` above a file has changed since the file was written, as after a pull. */
function hasNewerRules(root: string, path: string): boolean {
  const changedAt = (file: string): number => lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    if (changedAt(join(folder, '.gitignore')) > changedAt(path)) return true;
    if (!pathWithin(root, folder)) return false;
  }
}

function prepare(root: string, path: string): string[] {
  const ours = join(root, SURFING_FOLDER);
  if (isInside(ours, path)) {
    ownFilePath(root, basename(path), relative(ours, dirname(path)));
    return [];
  }
  // Our folder also marks a workspace that is no repository, for sessions that start in its subfolders.
  if (!linkOnTheWay(root, ours)) makeSurfingFolder(root);
  makeFolder(dirname(path));
  const note = hideFromGit(root, path);
  return note ? [note] : [];
}

/** For a place that the log has left. The session's own copy stays, and so does a file that git tracks. */
function removeIfOurs(root: string, place: Candidate): void {
  const { path, found } = place;
  const isDisposable = isOurs(root, place) || (found?.log.session === '' && isBlank(found.log));
  if (isDisposable && !trackedIn(dirname(path)).includes(basename(path))) rmSync(path);
}

function inspect(root: string, path: string): Candidate {
  try {
    const fault = faultInPath(root, path);
    const stats = fault ? undefined : lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return { path, fault };
    if (stats.isSymbolicLink()) return { path, fault: 'it is a symbolic link' };
    if (!stats.isFile()) return { path, fault: 'it is no regular file' };
    if (!beginsLikeLog(decodeText(readStart(path, HEAD)))) return { path, fault: "it is another program's file" };
    if (stats.size > LARGEST_LOG) return { path, fault: `it is larger than the limit of ${LARGEST_LOG / MEGABYTE} MB` };
    const text = readText(path, LARGEST_LOG);
    const log = parseLog(text);
    return log ? { path, found: { text, log } } : { path, fault: "it is another program's file, or a newer version's" };
  } catch (error) {
    return { path, fault: describeError(error) };
  }
}

/** The setting table keeps a workspace's own value harmless. These hold for the user's value too. */
function faultInPath(root: string, path: string): string | undefined {
  const steps = pathWithin(root, path);
  if (!steps) return 'it is not a file inside the workspace';
  if (linkOnTheWay(root, dirname(path))) return 'its folder is a symbolic link';
  if (liesInGitFolder(steps)) return 'it lies in .git';
  return /[\n\r]/.test(path) || !/\.(?:log|txt|md)$/i.test(path) ? 'its name must end in .log, .txt or .md' : undefined;
}
