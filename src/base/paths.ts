// Paths as text: how they relate, and what kind of file they name.
import { posix, win32 } from 'node:path';

const rulesFor = (path: string): typeof posix => (isWindowsPath(path) ? win32 : posix);

const PROSE_FILE =
  /\.(?:md|markdown|rst|adoc|log|out|pid|diff|patch)$|(?:^|[\\/])(?:LICENSE|CHANGELOG|README|NOTES)(?:\.txt)?$/i;
const LITTER =
  /(?:^|[\\/])(?:\.DS_Store|\._[^\\/]*|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.directory|\.fuse_hidden\w+|\.nfs\w{8,}|\.#[^\\/]+|#[^\\/]+#|~\$[^\\/]+|\.~lock\.[^\\/]+|\.[^\\/]+\.sw[a-p]|[^\\/]+(?:~|\.pyc|:Zone\.Identifier)|\.eslintcache|\.coverage)$|(?:^|[\\/])(?:__pycache__|__MACOSX|\.(?:pytest|mypy|ruff)_cache|\.idea|\.Trash(?:es|-\d+)|\.Spotlight-V100|\.fseventsd|\$RECYCLE\.BIN)[\\/]/i;
/** Editors, agents and trackers keep their state in hidden folders. Few hold anything that a check reads. */
const TOOL_FOLDER = /(?:^|[\\/])\.(?!\.?[\\/]|(?:cargo|mvn|config|storybook|yarn)[\\/])[^\\/]+[\\/]/;

/** A transcript may come from another system, so a path's own shape decides its rules, never this platform. */
function isWindowsPath(path: string): boolean {
  return /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i.test(path);
}

export function isAbsolutePath(path: string): boolean {
  return rulesFor(path).isAbsolute(path);
}

/** `path` from `folder` with forward slashes, `''` for the folder itself, or undefined when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (!isAbsolutePath(folder) || !isAbsolutePath(path) || isWindowsPath(folder) !== isWindowsPath(path)) {
    return undefined;
  }
  const rules = rulesFor(folder);
  const plain = rules.relative(folder, path);
  // An accented name has two Unicode spellings, and macOS hands out both.
  const relative = plain.startsWith('..') ? rules.relative(folder.normalize(), path.normalize()) : plain;
  const parts = relative.split(rules.sep);
  return parts[0] === '..' || rules.isAbsolute(relative) ? undefined : parts.join('/');
}

export function isInside(folder: string, path: string): boolean {
  return pathWithin(folder, path) !== undefined;
}

export function samePath(first: string, second: string): boolean {
  return first === second || pathWithin(first, second) === '';
}

/** `path` made absolute against `folder`, where that is known. */
export function resolvePath(folder: string | null, path: string): string {
  return folder === null || isAbsolutePath(path) ? path : rulesFor(folder).join(folder, path);
}

/** Short inside `folder`, whole outside it. */
export function displayPath(folder: string | null, path: string): string {
  return (folder === null ? undefined : pathWithin(folder, path)) || path;
}

export function baseName(path: string): string {
  return win32.basename(path);
}

/** What the system, an editor or an interpreter leaves beside the work. */
export function isLitter(path: string): boolean {
  return LITTER.test(path);
}

/** Whether a check may depend on this file. The path is from the workspace. */
export function isCode(path: string): boolean {
  return !PROSE_FILE.test(path) && !LITTER.test(path) && !TOOL_FOLDER.test(path);
}

/** The names that we give to a handoff's other renderings and to checkpoints. Their slug can hold any word. */
const RENDERING_NAME = /^(?:packet|notes)-.*-\d{8}-\d{6}\.md$|^checkpoint-/;

/** Whether a file in the handoff folder is a handoff: `handoff-cart.md`, `HANDOFF.md`, `auth_handover.md`. */
export function isHandoffName(name: string): boolean {
  return /^[^.].*\.md$/i.test(name) && /hand[-_ ]?o(?:ff|ver)/i.test(name) && !RENDERING_NAME.test(name);
}
