// Changes a file of the user's, and keeps its encoding, byte order mark, line ends, mode and owner.
import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { causeOf, SurfError } from './errors';
import { encodingOf, looksBinary, makeFolder, MEGABYTE, readTextIfPresent, replaceFile, type Encoding } from './files';
import { lineEndOf } from './text';
import { faultInLink } from './workspace';

/** Claude Code keeps its history of projects beside its servers, so that file can be large. */
const LARGEST = 64 * MEGABYTE;
const BOM = '\uFEFF';
/** Markdown, or a file such as `.cursorrules`. */
const INSTRUCTION_FILE = /\.(?:md|mdc|markdown)$|(?:^|\/)\.[a-z]*rules$/i;

/** A file of the user's, exactly: its line ends are in `text`, and writing it back gives the same bytes. */
export interface UsersFile {
  text: string;
  encoding: Encoding;
  hasBom: boolean;
}

/** Replaces a file's text with what `edit` makes of it, and returns whether that differs. A missing file is empty. */
export function editUsersFile(path: string, edit: (text: string, lineEnd: string) => string): boolean {
  try {
    const before = readUsersFile(path);
    const text = before?.text ?? '';
    if (looksBinary(text)) throw new Error('it holds binary data');
    const after = edit(text, lineEndOf(text));
    if (after !== text) writeUsersFile(path, after, before);
    return after !== text;
  } catch (error) {
    if (error instanceof SurfError) throw error;
    throw new SurfError(`Cannot change ${path}: ${causeOf(error)}.`, { cause: error });
  }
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

/** Writes `text` as the file was written `before`, and through a symbolic link. */
export function writeUsersFile(path: string, text: string, before: UsersFile | undefined, modeIfNew = 0o666): void {
  const like = statSync(path, { throwIfNoEntry: false });
  if (!like) makeFolder(dirname(path));
  const bytes = before ? bytesOf({ ...before, text }) : text;
  replaceFile(like ? realpathSync(path) : path, bytes, { like, mode: like ? 0o600 : modeIfNew });
}

function bytesOf({ text, encoding, hasBom }: UsersFile): Buffer {
  const bytes = Buffer.from(hasBom ? BOM + text : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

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
  return editUsersFile(path, (text, lineEnd) => withBlock(text, lineEnd, name, content));
}

function withBlock(text: string, lineEnd: string, name: string, content: string | null): string {
  const [open, close] = markersOf(name);
  const block = [open, content, close].join('\n').replaceAll('\n', lineEnd);
  const start = text.indexOf(open);
  if (start === -1) return content === null ? text : `${text}${text && lineEnd}${block}${lineEnd}`;
  const end = text.indexOf(close, start);
  if (end === -1) throw new Error(`it has ${open} without ${close}`);
  const [head, tail] = [text.slice(0, start), text.slice(end + close.length)];
  if (content !== null) return `${head}${block}${tail}`;
  const rest = tail.replace(/^(?:\r\n?|\n)/, '');
  // Text that follows the block must not join the line before it. Another block of ours has brought its own line end.
  const hasText = rest !== '' && !/^(?:\r\n?|\n)<!-- context-surf:/.test(rest);
  return `${hasText && !/\n\r?\n$|\r\r$/.test(head) ? head : head.replace(/(?:\r\n?|\n)$/, '')}${rest}`;
}
