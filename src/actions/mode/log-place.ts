import { closeSync, existsSync, lstatSync, openSync, readSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { beginsLikeLog, parseLog } from '../../mode/parse-log';
import type { SessionLog } from '../../mode/session-log';
import { redact } from '../../secrets/redact';
import { makeFolder } from '../../storage/make-folder';
import { MEGABYTE, readText } from '../../storage/read-text';
import type { Settings } from '../../storage/setting-table';
import { ensureSurfingFolder, staysInside, SURFING_FOLDER } from '../../storage/surfing-folder';
import { decodeText } from '../../text/decode';
import { describeError, SurfError } from '../../text/errors';
import { displayPath, pathWithin } from '../../text/paths';
import { realPath } from '../../workspace/root';

/** Where the log is, or may be written. */
export interface LogPlace {
  path: string;
  /** What is there now. */
  found?: { text: string; log: SessionLog };
  /** What the user should know about the choice. */
  notes: string[];
}

const LARGEST_LOG = 2 * MEGABYTE;
const HEAD = 512;

function spareLogPath(root: string): string {
  return join(root, SURFING_FOLDER, 'session.log');
}

/** The configured place, and the spare one in our own folder, each with the `fault` that rules it out. Writes nothing. */
export function logPlaces(root: string, settings: Settings): [configured: Candidate, spare: Candidate] {
  return [inspect(root, resolve(root, settings['sessionLog.path'])), inspect(root, spareLogPath(root))];
}

type Candidate = Omit<LogPlace, 'notes'> & { fault?: string };

/**
 * A place that can be written without harm to another's file or to `git status`.
 * Git is asked only when the place is new, or when `recheck` says so.
 */
export async function claimLogPlace(root: string, settings: Settings, recheck: boolean): Promise<LogPlace> {
  const [configured, spare] = logPlaces(root, settings);
  const isOurs = ({ found }: Candidate): boolean =>
    typeof found?.log.session === 'string' && found.log.directory === redact(root);
  let { fault } = configured;
  if (!recheck && isOurs(spare) && configured.found) return { ...spare, notes: [] };
  if (!recheck && isOurs(configured)) return { ...configured, notes: [] };
  if (fault === undefined) {
    try {
      const notes = await prepare(root, configured.path);
      if (isOurs(spare) && spare.path !== configured.path) rmSync(spare.path);
      return { ...configured, notes };
    } catch (error) {
      fault = describeError(error);
    }
  }
  if (spare.fault) throw new SurfError(`Cannot write the session log to ${spare.path}: ${spare.fault}.`);
  ensureSurfingFolder(root);
  const name = JSON.stringify(displayPath(root, configured.path));
  return { ...spare, notes: [`${name} is left alone, as ${fault}. The log is in ${SURFING_FOLDER}/ instead.`] };
}

async function prepare(root: string, path: string): Promise<string[]> {
  // Our folder also marks a workspace that is no repository, for sessions that start in its subfolders.
  const isInOurFolder = pathWithin(ensureSurfingFolder(root), path) !== undefined;
  makeFolder(dirname(path));
  if (isInOurFolder || !isInRepository(dirname(path))) return [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  const { hideFromGit } = require('./exclude') as typeof import('./exclude');
  const note = await hideFromGit(path);
  return note ? [note] : [];
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

function inspect(root: string, path: string): Candidate {
  try {
    const stats = faultInPath(root, path) ?? lstatSync(path, { throwIfNoEntry: false });
    if (typeof stats === 'string') return { path, fault: stats };
    if (!stats) return { path };
    if (!stats.isFile())
      return { path, fault: `it is ${stats.isSymbolicLink() ? 'a symbolic link' : 'no regular file'}` };
    if (!beginsLikeLog(headOf(path))) return { path, fault: "it is another program's file" };
    if (stats.size > LARGEST_LOG) return { path, fault: `it is larger than the limit of ${LARGEST_LOG / MEGABYTE} MB` };
    const text = readText(path, LARGEST_LOG);
    const log = parseLog(text);
    return log ? { path, found: { text, log } } : { path, fault: "it is another program's file, or a newer version's" };
  } catch (error) {
    return { path, fault: describeError(error) };
  }
}

/** A repository can set the path, so it must not name anything that is run, such as a git hook. */
function faultInPath(root: string, path: string): string | undefined {
  if (!pathWithin(root, path) || !staysInside(root, dirname(path))) return 'it is not a file inside the workspace';
  if (/(?:^|\/)\.git(?:\/|$)/i.test(pathWithin(root, realPath(dirname(path))) ?? '')) return 'it lies in .git';
  return /[\n\r]/.test(path) || !/\.(?:log|txt|md)$/i.test(path) ? 'its name must end in .log, .txt or .md' : undefined;
}

/** Enough to tell whose file it is. The rest of another program's file is never read. */
function headOf(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(HEAD);
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } finally {
    closeSync(descriptor);
  }
}
