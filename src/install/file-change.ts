// Plans a change to one of an agent's files, and keeps the receipt that lets it be undone exactly.
import { accessSync, constants, existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import { attempt, causeOf, SurfError } from '../base/errors';
import { appendEntry, entriesOf, entryKind, journalsOf, readJournal, type JournalId } from '../base/journal';
import { fingerprint } from '../base/text';
import { readUsersFile, writeUsersFile, type UsersFile } from '../base/users-file';
import { isDue, isOurs, type Entry, type EntryState } from './entries';
import type { SkillFile } from './skills';
import { undo, type Draft } from './text-edits';

/** One of an agent's settings files, and what we keep in it. */
export interface SettingsFile {
  file: string;
  entries: Entry[];
  /** The text that it starts with when we create it. */
  seed: string;
}

export interface FileChange {
  file: string;
  action: 'create' | 'update' | 'delete';
  /** What is added or removed. */
  items: string[];
  /** What an install removes, because the plugin has it too. */
  spare?: string[];
  apply(): void;
}

/** A settings file can hold keys, so no copy of it is kept: only where we inserted, and a fingerprint of the result. */
const RECEIPT_SCHEMA = v.object({
  /** The fingerprint of the text as we left it. */
  after: v.string(),
  insertions: v.array(v.tuple([v.number(), v.number()])),
  /** The objects and lists on the way to our entries that were there before, as `hooks.Stop`. */
  found: v.array(v.string()),
  createdFile: v.boolean(),
  createdFolders: v.number(),
});
const RECEIPT = entryKind('receipt', v.object({ receipt: v.nullable(RECEIPT_SCHEMA) }));

type Receipt = v.InferOutput<typeof RECEIPT_SCHEMA>;

/** Runs some work on a file of the user's, and names the file in any failure. */
export function namingFile<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof SurfError) throw error;
    throw new SurfError(`${file} is left untouched: ${causeOf(error)}.`, { cause: error });
  }
}

export function entryState(file: string, entry: Entry): EntryState {
  return namingFile(file, () => entry.stateIn(readUsersFile(file)?.text ?? ''));
}

/** Brings the entries that are `wanted` up to date, and takes the others out. */
export function planEntries(settings: SettingsFile, wanted: Entry[]): FileChange | undefined {
  if (wanted.length === 0) return asRemoval(planEntriesRemoval(settings));
  const { file, entries, seed } = settings;
  const current = readUsersFile(file);
  const due = wanted.filter((entry) => isDue(entry.stateIn(current?.text ?? '')));
  const spare = entries.filter((entry) => !wanted.includes(entry) && isOurs(entry.stateIn(current?.text ?? '')));
  if (due.length + spare.length === 0) return undefined;
  const earlier =
    current && entries.some((entry) => isOurs(entry.stateIn(current.text))) ? readReceipt(file, current.text) : null;
  const base = current ? withoutOurs(current.text, entries, earlier) : seed;
  const start: Draft = { text: base, insertions: [] };
  const { text, insertions } = wanted.reduce((draft, entry) => entry.add(draft), start);
  if (wanted.some((entry) => isDue(entry.stateIn(text))))
    throw new Error('our entries could not be added to it safely');
  const receipt = {
    after: fingerprint(text),
    insertions,
    found: entries.flatMap((entry) => entry.containersIn(base)),
    createdFile: earlier?.createdFile ?? !current,
    createdFolders: earlier?.createdFolders ?? missingFolders(file),
  };
  const items = due.map((entry) => entry.shown);
  const change = writing(file, current, text, receipt, items);
  return spare.length > 0 ? { ...change, spare: spare.map((entry) => entry.shown) } : change;
}

/** A removal as part of an install. */
export function asRemoval(change: FileChange | undefined): FileChange | undefined {
  return change && { ...change, items: [], spare: change.items };
}

export function planEntriesRemoval({ file, entries, seed }: SettingsFile): FileChange | undefined {
  const current = readUsersFile(file);
  const present = entries.filter((entry) => current && isOurs(entry.stateIn(current.text)));
  if (!current || present.length === 0) return undefined;
  const receipt = readReceipt(file, current.text);
  const text = withoutOurs(current.text, entries, receipt);
  const items = present.map((entry) => entry.shown);
  const bare = (content: string): string => content.replace(/\s/g, '').replace(/^\{\}$/, '');
  const isLeftOver = receipt?.createdFile && bare(text) === bare(seed);
  return isLeftOver ? deleting(file, receipt, items) : writing(file, current, text, null, items);
}

function withoutOurs(text: string, entries: Entry[], receipt: Receipt | null): string {
  if (receipt?.after === fingerprint(text)) return undo({ text, insertions: receipt.insertions });
  const removed = entries.reduce((left, entry) => entry.remove(left, receipt?.found ?? []), text);
  if (entries.some((entry) => isOurs(entry.stateIn(removed))))
    throw new Error('our entries could not be removed from it safely');
  return removed;
}

/** A skill or command that the user has written or edited is `foreign`. */
export function skillState({ file, text }: SkillFile): EntryState {
  const current = readUsersFile(file);
  if (!current) return 'missing';
  if (current.text === text) return 'current';
  // Any receipt counts, not only the last: an install may have died after its receipt.
  const written = fingerprint(current.text);
  const receipts = [...receiptsOf(file), readReceipt(file, current.text)];
  return receipts.some((receipt) => receipt?.after === written) ? 'outdated' : 'foreign';
}

export function planSkill(skill: SkillFile): FileChange | undefined {
  if (!isDue(skillState(skill))) return undefined;
  const { file, text, shown } = skill;
  const current = readUsersFile(file);
  const createdFolders = Math.max(readReceipt(file, current?.text)?.createdFolders ?? 0, missingFolders(file));
  const receipt = { after: fingerprint(text), insertions: [], found: [], createdFile: true, createdFolders };
  return writing(file, current, text, receipt, [shown]);
}

export function planSkillRemoval(skill: SkillFile): FileChange | undefined {
  if (!isOurs(skillState(skill))) return undefined;
  return deleting(skill.file, readReceipt(skill.file, readUsersFile(skill.file)?.text), [skill.shown]);
}

function writing(
  file: string,
  current: UsersFile | undefined,
  text: string,
  receipt: Receipt | null,
  items: string[],
): FileChange {
  // Replacing a file needs only its folder to be writable, but one that was made read-only is meant to stay.
  if (current) accessSync(file, constants.W_OK);
  function apply(): void {
    // Whichever step fails, ours is never in the file without its receipt.
    if (receipt) saveReceipt(file, receipt);
    writeUsersFile(file, text, current, 0o600);
    if (!receipt) saveReceipt(file, null);
  }
  return { file, action: current ? 'update' : 'create', items, apply };
}

function deleting(file: string, receipt: Receipt | null, items: string[]): FileChange {
  function apply(): void {
    deleteWithFolders(file, receipt?.createdFolders ?? 0);
    saveReceipt(file, null);
  }
  return { file, action: 'delete', items, apply };
}

/** How many of the folders above `path` do not exist yet. */
function missingFolders(path: string): number {
  return existsSync(dirname(path)) ? 0 : 1 + missingFolders(dirname(path));
}

/** Deletes a file, and up to `folders` of those above it while they are empty. */
function deleteWithFolders(path: string, folders: number): void {
  rmSync(path, { force: true });
  try {
    for (let left = folders, folder = dirname(path); left > 0; left--, folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // Something else lives there now.
  }
}

function journalOf(file: string): JournalId {
  return { scope: 'agents', key: file };
}

/** What the last install did to a file that now holds `text`. Throws when a newer version has been at it. */
function readReceipt(file: string, text: string | undefined): Receipt | null {
  const own = receiptsOf(file).at(-1) ?? null;
  const after = text && fingerprint(text);
  return !after || own?.after === after ? own : (receiptUnderAnotherPath(after) ?? own);
}

/**
 * The editor names a linked folder by its link and a shell by its target, and a project can move. The receipt is then
 * found by the text that it left. Where files with that text began differently, none can be told to be this one.
 */
function receiptUnderAnotherPath(after: string): Receipt | undefined {
  const receipts = (attempt(() => [...journalsOf('agents')]) ?? [])
    .flatMap((journal) => entriesOf(journal, RECEIPT).at(-1)?.receipt ?? [])
    .filter((receipt) => receipt.after === after)
    .sort((one, other) => one.createdFolders - other.createdFolders);
  const beginnings = new Set(receipts.map(({ insertions, createdFile }) => JSON.stringify([insertions, createdFile])));
  return beginnings.size === 1 ? receipts[0] : undefined;
}

function receiptsOf(file: string): (Receipt | null)[] {
  const journal = readJournal(journalOf(file));
  if (journal.problem) throw new Error(journal.problem.replace(/\.$/, ''));
  return entriesOf(journal, RECEIPT).map(({ receipt }) => receipt);
}

function saveReceipt(file: string, receipt: Receipt | null): void {
  appendEntry(journalOf(file), RECEIPT, { receipt });
}
