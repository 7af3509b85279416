import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readTextIfPresent } from '../storage/read-text';
import { faultInLink } from '../storage/surfing-folder';
import { replaceUsersFile } from '../storage/write-file';
import { encodingOf } from '../text/decode';
import { causeOf, SurfError } from '../text/errors';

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
