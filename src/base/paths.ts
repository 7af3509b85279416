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
  if (folder === null) return path;
  if (!isAbsolutePath(path)) return rulesFor(folder).join(folder, path);
  return isWindowsPath(folder) ? spelledLike(folder, path) : path;
}

/** In one session the same place can be `C:\shop`, `c:/shop` and Git Bash's `/c/shop`. */
function spelledLike(folder: string, path: string): string {
  const [, drive, bashDrive, rest] = /^(?:([a-z]):|\/([a-z]))([\\/].*|$)/is.exec(path) ?? [];
  if ((drive ?? bashDrive)?.toLowerCase() !== folder.charAt(0).toLowerCase()) return path;
  return win32.join(folder.slice(0, 2), '\\', rest ?? '');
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

/** Node can make such a file on Windows, and then neither git nor Explorer can remove it. */
const DEVICE_NAME = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/**
 * Agents and tools load files such as `AGENTS.md` and `requirements.txt` by name, and any file in folders such as
 * `.clinerules` and `conf.d`. So a repository may name only a `.log` file, in folders without a dot or in our own.
 */
export function isPlainLogPath(path: string): boolean {
  const segments = path.replace(/^(?:\.[\\/])?(?:\.context-surfing[\\/])?/, '').split(/[\\/]/);
  if (segments.some((name) => DEVICE_NAME.test(name))) return false;
  // On Windows a colon names a part of another file, and a tilde the short name of any folder.
  return (
    /\.log$/i.test(segments.pop() ?? '') && !/[:~]/.test(path) && segments.every((folder) => /^[^.]+$/.test(folder))
  );
}

/** The names that we give to a handoff's other renderings and to checkpoints. Their slug can hold any word. */
const RENDERING_NAME = /^(?:packet|notes)-.*-\d{8}-\d{6}\.md$|^checkpoint-/;

/** Whether a file in the handoff folder is a handoff: `handoff-cart.md`, `HANDOFF.md`, `auth_handover.md`. */
export function isHandoffName(name: string): boolean {
  return /^[^.].*\.md$/i.test(name) && /hand[-_ ]?o(?:ff|ver)/i.test(name) && !RENDERING_NAME.test(name);
}
