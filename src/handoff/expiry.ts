// Removes what we made unasked, once it is of no more use. Handoffs, pins and notes are the user's, and stay.
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { sessionExists } from '../agents/sessions';
import { describeError } from '../base/errors';
import { replaceFile } from '../base/files';
import { trackedIn } from '../base/git';
import { ensureHomeFolder, homePath, logFault } from '../base/home';
import { entriesOf, journalsOf, readJournal, sessionJournal, type Journal } from '../base/journal';
import { DAY, SECOND } from '../base/time';
import { removeRecord, storedRecords, type StoredRecord } from '../record/stored-record';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY } from './folder';
import { stateOf } from './marker';

/** An automatic checkpoint goes this long after it was last refreshed. */
const CHECKPOINTS_KEPT_FOR = 30 * DAY;
/** A record that other code made goes after this long, as that code is then no longer in use. */
const OTHER_BUILDS_KEPT_FOR = 7 * DAY;
/** A file's time and its journal entry's are this close, unless someone has edited it since. */
const CLOCK_SLACK = 5 * SECOND;

/** Never throws: what cannot be removed now is tried again the next time. */
export function removeExpired(now = Date.now()): void {
  try {
    if (isDailySweepDue(now)) for (const journal of journalsOf('sessions')) removeOldCheckpoint(journal, now);
    for (const record of storedRecords()) if (hasExpired(record, now)) removeRecord(record);
  } catch (error) {
    logFault('expiry', describeError(error));
  }
}

function isDailySweepDue(now: number): boolean {
  const marker = homePath('cache', 'swept');
  if (!existsSync(homePath('journal', 'sessions')) || Math.abs(now - modifiedAt(marker)) < DAY) return false;
  ensureHomeFolder('cache');
  replaceFile(marker, '', { mode: 0o600, disposable: true });
  return true;
}

/** One that the user asked for, edited or committed stays. */
function removeOldCheckpoint(journal: Journal, now: number): void {
  const written = entriesOf(journal, CHECKPOINT_ENTRY);
  const last = written.at(-1);
  if (!last || now - last.at < CHECKPOINTS_KEPT_FOR || written.some(({ reason }) => reason === 'requested')) return;
  const isUntouched = Math.abs(modifiedAt(last.path) - last.at) < CLOCK_SLACK;
  if (isUntouched && !trackedIn(dirname(last.path)).includes(basename(last.path))) rmSync(last.path, { force: true });
}

function hasExpired({ path, transcript, key, isOfAnotherBuild }: StoredRecord, now: number): boolean {
  if (sessionExists(transcript)) return isOfAnotherBuild && now - modifiedAt(path) > OTHER_BUILDS_KEPT_FOR;
  const journal = readJournal(sessionJournal(key));
  const isNeeded =
    entriesOf(journal, HANDOFF_ENTRY).some(
      (handoff) => existsSync(handoff.path) && stateOf(handoff.path) === 'pending',
    ) || entriesOf(journal, CHECKPOINT_ENTRY).some((checkpoint) => existsSync(checkpoint.path));
  return !isNeeded && journal.problem === undefined;
}

function modifiedAt(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
