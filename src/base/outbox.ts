// An agent's sandbox may let it write to the workspace, but not to our own folder. Its journal entries then wait in the
// workspace, until a process that can write the journals collects them.
//
// A repository can ship files there too. So each entry is sealed with what the file system says of one file of the
// outbox: its inode and the nanosecond of its making, which no clone, archive or copy can choose or foresee.
import { existsSync, lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { attempt, errorCode } from './errors';
import { createFile, readText } from './files';
import { ownFilePath } from './git';
import {
  appendEntry,
  appendLine,
  holdLine,
  lineOf,
  sessionJournal,
  workspaceJournal,
  type EntryKind,
  type JournalId,
} from './journal';
import { parseJson, type JsonObject } from './json';
import { isInside } from './paths';
import { linkOnTheWay, realPath, SURFING_FOLDER } from './workspace';

const OUTBOX = 'outbox';
const WITNESS = '.origin';
const LARGEST_ENTRY = 64 * 1024;

/** The agent can seal entries too, so nothing that pins a rule or grants something may come this way. */
const KINDS = [
  'note',
  'task-choice',
  'intent',
  'signal-report',
  'checkpoint',
  'handoff',
  'handoff-drafted',
  'handoff-written',
];

/** A null `session` means the workspace's own journal. */
const ENTRY = v.object({
  session: v.nullable(v.string()),
  line: v.looseObject({
    kind: v.picklist(KINDS),
    once: v.string(),
    data: v.looseObject({ path: v.optional(v.string()) }),
  }),
});

/** Loading this module takes milliseconds, and most workspaces have no outbox. */
const crypto = () => process.getBuiltinModule('node:crypto');

export const outboxOf = (root: string): string => join(root, SURFING_FOLDER, OUTBOX);

/**
 * As `appendEntry`, for a journal of the workspace at `root` or of one of its sessions, but it works in a sandbox too.
 * Returns the entry's time.
 */
export function postEntry<Data>(root: string | null, id: JournalId, kind: EntryKind<Data>, data: Data): number {
  const at = Date.now();
  try {
    appendEntry(id, kind, data, at);
  } catch (error) {
    const session = id.scope === 'sessions' ? id.key : null;
    const isFull = error instanceof Error && errorCode(error.cause) === 'ENOSPC';
    if (root === null || isFull || !attempt(() => putInOutbox(root, session, lineOf(kind, data, at)))) throw error;
    collectOutbox(root, id.key);
  }
  return at;
}

function putInOutbox(root: string, session: string | null, line: JsonObject): boolean {
  const once = crypto().randomUUID();
  const text = JSON.stringify({ session, line: { ...line, once } });
  // By their names the entries are read in the order of their writing.
  const name = `${Math.round((performance.timeOrigin + performance.now()) * 1000)}-${once}.entry`;
  const path = ownFilePath(root, name, OUTBOX);
  attempt(() => writeFileSync(join(outboxOf(root), WITNESS), '', { flag: 'wx', mode: 0o600 }));
  return createFile(path, `${sealOf(root, text)}\n${text}\n`, { mode: 0o600 });
}

function sealOf(root: string, text: string): string {
  const { ino, birthtimeNs, ctimeNs } = lstatSync(join(outboxOf(root), WITNESS), { bigint: true });
  // Other systems let an archive set the time of birth.
  const madeAt = (process.platform === 'linux' && birthtimeNs) || ctimeNs;
  return crypto().createHmac('sha256', `${ino} ${madeAt}`).update(text).digest('hex');
}

/**
 * Moves what waits in a workspace into the journals. Where those cannot be written, this process still reads them as if
 * it had. A session's notes are taken only by a caller that knows the session to be of this workspace. Never throws.
 */
export function collectOutbox(root: string, sessionKey?: string): void {
  const folder = outboxOf(root);
  if (!existsSync(folder)) return;
  const names = attempt(() => (linkOnTheWay(root, folder) ? [] : readdirSync(folder))) ?? [];
  for (const name of names.filter((each) => each.endsWith('.entry')).sort()) {
    attempt(() => collect(root, join(folder, name), sessionKey));
  }
}

function collect(root: string, file: string, sessionKey: string | undefined): void {
  const [seal, text = ''] = readText(file, LARGEST_ENTRY).split('\n');
  if (seal !== sealOf(root, text)) return;
  const { session, line } = v.parse(ENTRY, parseJson(text));
  const { path } = line.data;
  const ours = realPath(join(root, SURFING_FOLDER));
  if (path === undefined ? session !== null && session !== sessionKey : !isInside(ours, realPath(path))) return;
  const id = session === null ? workspaceJournal(realPath(root)) : sessionJournal(session);
  try {
    appendLine(id, line);
  } catch {
    return holdLine(id, line);
  }
  rmSync(file, { force: true });
}
