import { accessSync, constants, existsSync, lstatSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { causeOf, SurfError } from './errors';
import { encodingOf, MEGABYTE, readTextIfPresent, replaceUsersFile, type Encoding } from './files';
import { faultInLink } from './workspace';

/** Claude Code keeps its history of projects beside its servers, so that file can be large. */
const LARGEST = 64 * MEGABYTE;
const BOM = '\uFEFF';

/** A file of the user's, exactly: its line ends are in `text`, and writing it back gives the same bytes. */
export interface UsersFile {
  text: string;
  encoding: Encoding;
  hasBom: boolean;
}

/** Undefined when there is none. Throws with the cause. */
export function readUsersFile(path: string): UsersFile | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error('it is a symbolic link to a file that does not exist');
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > LARGEST) throw new Error(`it is larger than the limit of ${LARGEST / MEGABYTE} MB`);
  const bytes = readFileSync(path);
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const file = { text: text.replace(/^\uFEFF/, ''), encoding, hasBom: text.startsWith(BOM) };
  if (!bytesOf(file).equals(bytes)) throw new Error(`it is not valid ${encoding.toUpperCase()}`);
  return file;
}

function bytesOf({ text, encoding, hasBom }: UsersFile): Buffer {
  const bytes = Buffer.from(hasBom ? BOM + text : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** Replacing a file needs only its folder to be writable, but one that was made read-only is meant to stay. */
export function checkWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
}

export function writeUsersFile(path: string, file: UsersFile): void {
  replaceUsersFile(path, bytesOf(file), 0o600);
}

/** How many of the folders above `path` do not exist yet. */
export function missingFolders(path: string): number {
  return existsSync(dirname(path)) ? 0 : 1 + missingFolders(dirname(path));
}

/** Deletes a file, and up to `folders` of those above it while they are empty. */
export function deleteUsersFile(path: string, folders: number): void {
  rmSync(path, { force: true });
  try {
    for (let left = folders, folder = dirname(path); left > 0; left--, folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // Something else lives there now.
  }
}

/** Markdown, or a file such as `.cursorrules`. */
const INSTRUCTION_FILE = /\.(?:md|mdc|markdown)$|(?:^|\/)\.[a-z]*rules$/i;

const markersOf = (name: string): [string, string] => [
  `<!-- context-surf:${name} -->`,
  `<!-- /context-surf:${name} -->`,
];

/** The text between our markers in one of the user's Markdown files. */
export function readMarkedBlock(path: string, name: string): string | undefined {
  const [open, close] = markersOf(name);
  return readTextIfPresent(path)?.split(open)[1]?.split(close)[0]?.trim();
}

/**
 * Adds, replaces or, with null, removes a block of ours in one of the user's Markdown files. Every other byte stays,
 * and removing a block undoes adding it. Returns whether the file changed.
 */
export function writeMarkedBlock(root: string, file: string, name: string, content: string | null): boolean {
  const path = resolve(root, file);
  const fault = faultInLink(root, path, (target) => INSTRUCTION_FILE.test(target));
  if (fault) throw new SurfError(`Cannot change ${path}: ${fault}.`);
  // Refuses folders, binary data and huge files by name.
  readTextIfPresent(path);
  try {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const encoding = encodingOf(bytes);
    const before = new TextDecoder(encoding, { ignoreBOM: true, fatal: true }).decode(bytes);
    const after = withBlock(before, name, content);
    if (after === before) return false;
    const encoded = Buffer.from(after, encoding === 'utf-8' ? 'utf8' : 'utf16le');
    replaceUsersFile(path, encoding === 'utf-16be' ? encoded.swap16() : encoded);
    return true;
  } catch (error) {
    if (error instanceof SurfError) throw error;
    throw new SurfError(`Cannot change ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

function withBlock(text: string, name: string, content: string | null): string {
  const [open, close] = markersOf(name);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const block = [open, content, close].join('\n').replaceAll('\n', lineEnd);
  const start = text.indexOf(open);
  if (start === -1) return content === null ? text : `${text}${text && lineEnd}${block}${lineEnd}`;
  const end = text.indexOf(close, start);
  if (end === -1) throw new Error(`it has ${open} without ${close}`);
  const [head, tail] = [text.slice(0, start), text.slice(end + close.length)];
  if (content !== null) return `${head}${block}${tail}`;
  const rest = tail.replace(/^\r?\n/, '');
  // Text that follows the block must not join the line before it.
  return `${rest && !/\n\r?\n$/.test(head) ? head : head.replace(/\r?\n$/, '')}${rest}`;
}
