import { accessSync, constants, existsSync, lstatSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MEGABYTE } from '../storage/read-text';
import { replaceUsersFile } from '../storage/write-file';
import { type Encoding, encodingOf } from '../text/decode';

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
