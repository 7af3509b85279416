// Keeps the session log's file in step with its session. Git is asked only until the log has its place.
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SurfError } from '../base/errors';
import { createFile, replaceFile } from '../base/files';
import { removeOldLogs } from '../base/git';
import type { Settings } from '../base/settings';
import { fingerprint } from '../base/text';
import { isoSeconds } from '../base/time';
import { branchAt, ensureLogFolder } from '../base/workspace';
import type { SessionView } from '../health/session-view';
import type { Session } from '../record/session';
import { recordOf } from '../record/stored-record';
import { redact } from '../secrets/redact';
import { isModeOn, modeSessions, recordTranscript } from './journal';
import { claimLogPlace, type LogPlace } from './log-place';
import { hasOwnWork, isBlank, logOfSession, openTasks, renderLog, UNKNOWN, type SessionLog } from './session-log';

const MOST_COPIES = 20;
const COPY = /^session-[\da-f]{16}\.log$/;
const PRIVATE = { mode: 0o600, disposable: true };

type WrittenLog = Pick<LogPlace, 'path' | 'notes'>;

/** The log of a session that works in `root`, or did when `root` is null. */
export function logOf(root: string | null, view: Pick<SessionView, 'key' | 'file' | 'session'>): SessionLog {
  const record = recordOf(view);
  const directory = redact(root ?? record.cwd ?? UNKNOWN);
  if (root === null) return logOfSession(record, { key: view.key, directory });
  const carried = modeSessions(root).get(view.key)?.resumed?.tasks;
  return logOfSession(record, { key: view.key, directory, branch: branchIn(root), carried });
}

export function logText(view: SessionView): string {
  return renderLog(logOf(view.root, readable(view)));
}

/** Writes the session's log on request, whether or not the mode is on. */
export function writeLog(root: string, view: SessionView, settings: Settings): WrittenLog {
  const log = recordedLog(root, readable(view));
  const place = claimLogPlace(root, settings, true);
  saveCopy(root, log);
  return { path: place.path, notes: [...place.notes, ...replaceLog(root, place, log)] };
}

/** Keeps the log in step with a session while the mode is on. Calling it again changes nothing. */
export function refreshLog(root: string, view: SessionView, settings: Settings): void {
  if (!isModeOn(root) || view.health.state === 'unknown' || view.session.turns === 0) return;
  const log = recordedLog(root, view);
  const place = claimLogPlace(root, settings, false);
  if (place.found?.text === renderLog(log)) return;
  saveCopy(root, log);
  if (mayReplace(place, log, view.session)) replaceLog(root, place, log);
}

/** Writes the last steps of a session that is over, which its own hooks were too early to see. */
export function completeLog(root: string, log: SessionLog, settings: Settings): void {
  const place = claimLogPlace(root, settings, false);
  const shown = place.found?.log;
  saveCopy(root, log);
  if (!shown || shown.session === log.session || openTasks(shown).length === 0) replaceLog(root, place, log);
}

/** Gives the log its place, and fills it from the live sessions, the last active first. A log that is there can stay. */
export function startLog(root: string, views: SessionView[], settings: Settings): WrittenLog {
  const place = claimLogPlace(root, settings, true);
  const [latest] = views.map((view) => ({ log: recordedLog(root, view), session: view.session }));
  const log = latest?.log ?? blankLog(root);
  if (latest) saveCopy(root, log);
  const isDue = latest ? mayReplace(place, log, latest.session) : !place.found;
  const notes = isDue ? replaceLog(root, place, log) : ['It holds an earlier session, which surf resume prints.'];
  return { path: place.path, notes: [...place.notes, ...(isDue || !isBlank(place.found?.log ?? log) ? notes : [])] };
}

function readable(view: SessionView): SessionView {
  if (view.health.state !== 'unknown') return view;
  throw new SurfError(`Cannot make a session log. ${view.health.reasons.join(' ')}`);
}

function recordedLog(root: string, view: SessionView): SessionLog {
  if (modeSessions(root).get(view.key)?.transcript !== redact(view.file)) recordTranscript(root, view.key, view.file);
  return logOf(root, view);
}

function branchIn(root: string): string | undefined {
  const branch = branchAt(root);
  return branch && redact(branch);
}

function blankLog(root: string): SessionLog {
  const head = { started: isoSeconds(Date.now()), branch: branchIn(root) ?? UNKNOWN, directory: redact(root) };
  return { ...head, session: '', files: [], commands: [], tasks: [], lastPrompt: '', lastAction: '' };
}

/** Another session's log stays until this one has done something, and its open tasks until this one has its own work. */
function mayReplace({ found }: LogPlace, log: SessionLog, session: Session): boolean {
  if (!found || isBlank(found.log) || found.log.session === log.session || hasOwnWork(session)) return true;
  return openTasks(found.log).length === 0 && session.actions.length > 0;
}

/** A log that an agent wrote is in no transcript of ours, so it is put aside first. */
function replaceLog(root: string, { path, found }: LogPlace, log: SessionLog): string[] {
  const notes: string[] = [];
  if (found?.log.session === null) {
    const kept = join(ensureLogFolder(root, 'logs'), `earlier-${fingerprint(found.text)}.log`);
    createFile(kept, redact(found.text), { mode: PRIVATE.mode });
    notes.push(`The log that was there is kept as ${kept}.`);
  }
  replaceFile(path, renderLog(log), PRIVATE);
  return notes;
}

/** Each session has a copy of its own, whichever the shared log shows. */
function saveCopy(root: string, log: SessionLog): void {
  const folder = ensureLogFolder(root, 'logs');
  replaceFile(join(folder, `session-${fingerprint(log.session ?? '')}.log`), renderLog(log), PRIVATE);
  const copies = readdirSync(folder).filter((name) => COPY.test(name));
  if (copies.length <= MOST_COPIES) return;
  const writtenAt = (name: string): number => lstatSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const oldest = copies.sort((first, second) => writtenAt(second) - writtenAt(first)).slice(MOST_COPIES);
  removeOldLogs(folder, oldest);
}
