// The whole output of a condensed command, kept privately and rotated, and the count of bytes saved.
import { closeSync, lstatSync, openSync, readdirSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { describeError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { removeOldLogs } from '../base/git';
import { ensureHomeFolder, logFault } from '../base/home';
import { appendEntry, entriesOf, entryKind, type Journal, type JournalId } from '../base/journal';
import { fingerprint } from '../base/text';
import { fileStamp } from '../base/time';
import { ensureLogFolder } from '../base/workspace';

const MOST_LOGS = 40;
const MOST_BYTES = 200 * MEGABYTE;
/** A name says nothing of the command, which may hold a secret. Only files named like this are ever removed. */
const NAME = /^\d{8}-\d{6}-[\da-f]{8}\.log$/;

export interface RawLog {
  path: string;
  append(bytes: Uint8Array): void;
  /** What the appends that succeeded wrote. */
  replay(): Iterable<Uint8Array>;
  /** Closes the log, and removes the oldest others. */
  keep(): void;
  discard(): void;
}

const CONDENSED_ENTRY = entryKind('condensed', v.object({ before: v.number(), after: v.number() }));

/** Opens a new log that only the user can read: in the workspace, or in our home where that cannot be written. */
export function openRawLog(root: string): RawLog {
  try {
    return openIn(ensureLogFolder(root, 'output'));
  } catch {
    return openIn(ensureHomeFolder('output'));
  }
}

function openIn(folder: string): RawLog {
  const stamp = fileStamp(Date.now());
  const path = join(folder, `${stamp}-${fingerprint(`${process.pid} ${Math.random()}`).slice(0, 8)}.log`);
  const descriptor = openSync(path, 'wx+', 0o600);
  let size = 0;
  return {
    path,
    append(bytes) {
      for (let done = 0; done < bytes.length;) done += writeSync(descriptor, bytes, done);
      size += bytes.length;
    },
    *replay() {
      for (let at = 0, read = 1; at < size && read > 0; at += read) {
        const bytes = Buffer.allocUnsafe(Math.min(64 * 1024, size - at));
        read = readSync(descriptor, bytes, 0, bytes.length, at);
        yield bytes.subarray(0, read);
      }
    },
    keep() {
      closeSync(descriptor);
      rotate(folder, path, size);
    },
    discard() {
      closeSync(descriptor);
      rmSync(path, { force: true });
    },
  };
}

function rotate(folder: string, newest: string, newestSize: number): void {
  try {
    const others = readdirSync(folder)
      .filter((name) => NAME.test(name))
      .flatMap((name) => {
        const path = join(folder, name);
        const stats = lstatSync(path, { throwIfNoEntry: false });
        return stats?.isFile() && path !== newest ? [{ name, size: stats.size, at: stats.mtimeMs }] : [];
      })
      .sort((one, other) => other.at - one.at);
    let total = newestSize;
    const surplus: string[] = [];
    others.forEach(({ name, size }, index) => {
      if (index + 1 >= MOST_LOGS || total + size > MOST_BYTES) surplus.push(name);
      else total += size;
    });
    removeOldLogs(folder, surplus);
  } catch {
    // An old log that cannot be removed now is no reason to withhold the output, and the next run tries again.
  }
}

/** Never throws: a count that is lost must not cost the output. */
export function countSaving(journal: JournalId, before: number, after: number): void {
  try {
    appendEntry(journal, CONDENSED_ENTRY, { before, after });
  } catch (error) {
    logFault('condense', describeError(error));
  }
}

/** The bytes of command output that condensing kept from the agent. */
export function bytesSaved(journal: Journal): number {
  return entriesOf(journal, CONDENSED_ENTRY).reduce((sum, { before, after }) => sum + before - after, 0);
}
