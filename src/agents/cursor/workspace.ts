// Which folder a session works in. No record says so, and the slug in its path can stand for several folders.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors';
import { isFolder, readTextIfPresent, stampText } from '../../base/files';
import { asObject, asString, parseJson } from '../../base/json';
import { isAbsolutePath, isInside, pathWithin, resolvePath, samePath } from '../../base/paths';
import { memoized } from '../../base/text';
import { checkoutOf, realPath } from '../../base/workspace';
import { bytesAt, fileStamp, withSource } from '../files/source';

const SEARCHED_BYTES = 256 * 1024;
const NAMED_PATH = /"(?:path|working_directory|target_directory)": ?("(?:[^"\\\n]|\\.){1,1000}")/g;
const IN_PROJECT = /^(.*[\\/]([^\\/]+))[\\/]agent-transcripts[\\/]/;
const CUT = /^(.{20,}?)-?[\da-f]{7}$/;

/** Cursor's builds differ in how many dashes they keep, and in the case of a drive letter. */
function slugOf(path: string): string {
  return path
    .replace(/[^a-zA-Z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .replace(/^[A-Z](?=-|$)/, (drive) => drive.toLowerCase());
}

/** The one folder that fits the transcript's slug, or none where that is in doubt. */
export function folderBySlug(file: string): string[] {
  return folderAsOf(`${stampText(file)}\n${file}`);
}

const folderAsOf = memoized(500, (key) => {
  const file = key.slice(key.indexOf('\n') + 1);
  const [, project, name] = IN_PROJECT.exec(file) ?? [];
  if (!project || !name) return [];
  const [slug, named] = [slugOf(name), attempt(() => pathsNamedIn(file)) ?? []];
  // A hidden folder says nothing: Cursor's own files lie in one, and the home folder can share a slug too.
  const workedIn = named.flatMap((path) => {
    const folder = ancestorsOf(path).find((ancestor) => slugOf(ancestor) === slug);
    return folder && !/^\.[^/]*\//.test(pathWithin(folder, path) ?? '') ? folder : [];
  });
  if (workedIn.length > 0) return theOnly(workedIn);
  const fitting = [...trustedFolder(project), ...foldersOnDisk(slug)];
  return fitting.length > 0 ? theOnly(fitting) : folderOfCutSlug(slug, named);
});

function pathsNamedIn(file: string): string[] {
  const start = withSource(file, fileStamp(file).size, (source) => bytesAt(source, 0, SEARCHED_BYTES).toString());
  const paths = Array.from(start.matchAll(NAMED_PATH), ([, quoted = '']) => asString(parseJson(quoted)) ?? '');
  return [...new Set(paths)].filter(isAbsolutePath);
}

/** The path itself first. */
function ancestorsOf(path: string): string[] {
  const parent = resolvePath(path, '..');
  return parent.length < path.length ? [path, ...ancestorsOf(parent)] : [path];
}

/** A link and its target count as one, and so do a checkout and a folder inside it. */
function theOnly(folders: string[]): string[] {
  const [first, ...others] = [...new Set(folders)].sort((one, other) => one.length - other.length);
  const workspaceOf = (folder: string): string => checkoutOnDisk(folder) ?? realPath(folder);
  return first && others.every((other) => samePath(workspaceOf(first), workspaceOf(other))) ? [first] : [];
}

function checkoutOnDisk(folder: string): string | undefined {
  return isFolder(folder) ? checkoutOf(realPath(folder)) : undefined;
}

/** The terminal program notes the folder that the user trusted. */
function trustedFolder(project: string): string[] {
  const note = attempt(() => readTextIfPresent(join(project, '.workspace-trusted')));
  const folder = asString(asObject(parseJson(note ?? '')).workspacePath);
  return folder && isAbsolutePath(folder) ? [folder] : [];
}

function foldersOnDisk(slug: string): string[] {
  const below = (folder: string): string[] => {
    const own = slugOf(folder);
    if (!`${slug}-`.startsWith(own && `${own}-`) || !isFolder(folder)) return [];
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    // A name in another script adds nothing to the slug, so a link with such a name could lead round for ever.
    const children = entries.filter((entry) => entry.isDirectory() || slugOf(entry.name) !== '');
    return [...(own === slug ? [folder] : []), ...children.flatMap(({ name }) => below(join(folder, name)))];
  };
  return below(process.platform === 'win32' ? `${slug.charAt(0)}:\\` : '/');
}

/** Only its start is left, which sibling folders share, so the calls must show the rest. */
function folderOfCutSlug(slug: string, named: string[]): string[] {
  const start = CUT.exec(slug)?.[1];
  const fits = (path: string): boolean => start !== undefined && slugOf(path).startsWith(start);
  const paths = named.filter(fits);
  const checkouts = paths.flatMap((path) => ancestorsOf(path).filter(isFolder).slice(0, 1)).map(checkoutOnDisk);
  if (checkouts.some(Boolean)) return theOnly(checkouts.flatMap((checkout) => checkout ?? [])).filter(fits);
  const holdsAll = (folder: string): boolean => isFolder(folder) && paths.every((path) => isInside(folder, path));
  return paths.slice(0, 1).flatMap((path) => ancestorsOf(path).filter(fits).find(holdsAll) ?? []);
}
