import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Agent, Reading } from '../agents/agent';
import type { Emit } from '../agents/events';
import { agentHomes, listTranscripts } from '../agents/homes';
import { detectAgent, readHead, type Head } from '../agents/loader/head';
import { isDocument, scanRecords, startPosition } from '../agents/loader/lines';
import { SIZE_LIMIT_TEXT, stampOf, withSource, type Source, type Stamp } from '../agents/loader/source';
import type { JsonObject } from '../base/json';
import { counted } from '../base/text';
import { redact } from '../secrets/redact';
import { startFold } from './fold';
import { markAt, startProgress, type Cursor, type Progress } from './progress';
import type { TrackedSession } from './read-session';
import type { Session } from './session';

export interface Step {
  file: string;
  source: Source;
  stamp: Stamp;
  /** Hears every event, those that the reader still holds back too. */
  listener?: Emit;
  /** Only the listener is wanted. */
  skipsFold?: boolean;
  shouldStop?: () => boolean;
}

/** Whether the file is the one that was read before, with nothing but appends since. */
export function canCarryOn({ cursor, reading, savedReading }: Progress, { source, stamp }: Step): boolean {
  if (reading === undefined && savedReading === undefined) return false;
  if (stamp.inode !== cursor.stamp.inode || stamp.size < cursor.stamp.size || isDocument(source)) return false;
  const wasRewritten = stamp.size === cursor.stamp.size && stamp.modifiedAt !== cursor.stamp.modifiedAt;
  return !wasRewritten && (cursor.ancestorsRead !== null || markAt(source, cursor.position.offset) === cursor.mark);
}

/** The records that show the agent are not parsed again: the first one can be most of the file. */
export async function readFromStart(step: Step): Promise<Progress> {
  const head = detectAgent(step.source);
  const progress = startProgress(head.agent, step.stamp);
  await advance(progress, step, head);
  return progress;
}

/** Reads on from where `progress` stands: through a fork's ancestors, then through the file itself. */
export async function advance(progress: Progress, step: Step, head?: Head): Promise<void> {
  const { agent, cursor } = progress;
  const emit = emitterFor(progress, step);
  cursor.stamp = step.stamp;
  cursor.isComplete = false;
  if (cursor.ancestorsRead !== null && !(await readAncestors(progress, step, emit))) return;
  const reading = openReading(progress, emit);
  if (head) {
    head.records.splice(0).forEach((record) => reading.read(record));
    cursor.position = head.position;
  }
  cursor.isComplete = scanRecords(step.source, cursor.position, {
    record: (record) => reading.read(record),
    canSkip: agent.reader.canSkip,
    unread: agent.reader.unread,
    shouldStop: step.shouldStop,
  });
  cursor.mark = markAt(step.source, cursor.position.offset);
  if (step.listener) reading.preview?.(step.listener);
  if (!reading.replay) return;
  progress.fold = startFold();
  reading.replay(emitterFor(progress, step));
}

function emitterFor({ fold }: Progress, { listener, skipsFold }: Step): Emit {
  if (!listener) return fold.apply;
  if (skipsFold) return listener;
  return (event) => {
    fold.apply(event);
    listener(event);
  };
}

/** The session as far as it was read, with what the reader still holds back. */
export function sessionSoFar(progress: Progress): Session {
  if (!progress.agent.reader.holdsBack) return progress.fold.session();
  const fold = startFold(progress.fold.save());
  openReading(progress, progress.fold.apply).preview?.(fold.apply);
  return fold.session();
}

function openReading(progress: Progress, emit: Emit): Reading {
  return (progress.reading ??= progress.agent.reader.open(emit, progress.savedReading));
}

/** False when it had to stop. */
async function readAncestors(progress: Progress, { file, source, shouldStop }: Step, emit: Emit): Promise<boolean> {
  const { agent, cursor } = progress;
  const first = agent.reader.parentOf && readHead(source).records[0];
  const { ancestors, isComplete } = await lineageOf(file, agent, first);
  cursor.lacksAncestor = !isComplete;
  // The heir's own facts come first, so that inherited paths are resolved against its folder.
  if (first && ancestors.length > 0) agent.reader.open((event) => event.kind === 'meta' && emit(event)).read(first);
  for (const ancestor of ancestors.slice(cursor.ancestorsRead ?? 0)) {
    const reading = openReading(progress, inherited(emit));
    const isRead = await withSource(ancestor.file, stampOf(ancestor.file).size, (history) =>
      scanRecords(history, cursor.position, {
        record: (record) => ancestor.includes(record) && reading.read(record),
        canSkip: agent.reader.canSkip,
        shouldStop,
      }),
    );
    if (!isRead) return false;
    cursor.ancestorsRead = (cursor.ancestorsRead ?? 0) + 1;
    cursor.position = startPosition();
    progress.reading = progress.savedReading = undefined;
  }
  cursor.ancestorsRead = null;
  return true;
}

const MOST_ANCESTORS = 100;

/** A file that holds history which a fork did not copy. */
export interface Ancestor {
  file: string;
  includes(record: JsonObject): boolean;
}

export interface Lineage {
  /** Oldest first. */
  ancestors: Ancestor[];
  isComplete: boolean;
}

export async function lineageOf(file: string, agent: Agent, first: JsonObject | undefined): Promise<Lineage> {
  const ancestors: Ancestor[] = [];
  let parent = first && agent.reader.parentOf?.(first);
  while (parent) {
    const seen = [file, ...ancestors.map((ancestor) => ancestor.file)];
    const found = seen.length > MOST_ANCESTORS ? undefined : findParent(parent.fileId, agent, seen);
    const record = found === undefined ? undefined : await firstRecordOf(found);
    if (found === undefined || !record) return { ancestors, isComplete: false };
    const [own, heir] = [parent, ancestors[0]];
    ancestors.unshift({ file: found, includes: (line) => own.includes(line) && (heir?.includes(line) ?? true) });
    parent = agent.reader.parentOf?.(record);
  }
  return { ancestors, isComplete: true };
}

/** An heir takes over what happened, but not its ancestor's id, title or exit. */
export function inherited(emit: Emit): Emit {
  return (event) => {
    if (event.kind !== 'meta' && event.kind !== 'closed') emit(event);
  };
}

function findParent(fileId: string, agent: Agent, seen: string[]): string | undefined {
  const seenNames = seen.map((path) => basename(path));
  const afterId = (path: string): number => basename(path).length - basename(path).lastIndexOf(fileId);
  // A reverted thread's later files hold the id too, followed by their own.
  const best = (paths: string[]): string | undefined =>
    paths
      .filter((path) => basename(path).includes(fileId) && !seenNames.includes(basename(path)))
      .sort((first, second) => afterId(first) - afterId(second))[0];
  const homes = agentHomes().filter((home) => home.agent === agent);
  return fileId
    ? best([...seen.flatMap(filesBeside), ...homes.flatMap((home) => listTranscripts(home).files)])
    : undefined;
}

function filesBeside(file: string): string[] {
  try {
    return readdirSync(dirname(file)).map((name) => join(dirname(file), name));
  } catch {
    return [];
  }
}

async function firstRecordOf(file: string): Promise<JsonObject | undefined> {
  try {
    return (await withSource(file, stampOf(file).size, readHead)).records[0];
  } catch {
    return undefined;
  }
}

/** With this many damaged lines at the end, what was read no longer tells how the session stands. */
const DAMAGED_END = 3;
/** No session runs for this many records without a prompt, a call or a request. */
const SILENT_RECORDS = 200;

type Faults = Pick<TrackedSession, 'problem' | 'partial' | 'notices'>;

/** What a reading passed over, and whether that leaves the session's state unknown. */
export function faultsOf(file: string, progress: Progress, session: Session): Faults {
  const notices = noticesOf(progress.cursor);
  if (!progress.cursor.isComplete) {
    return { notices, partial: true, problem: 'The transcript has not been read to its end yet.' };
  }
  const doubt = doubtAbout(progress, session);
  return doubt ? { notices, problem: redact(`Cannot read ${file}: ${doubt}.`) } : { notices };
}

export function isEmpty({ turns, toolCalls, tokens }: Session): boolean {
  return turns === 0 && toolCalls === 0 && tokens === null;
}

function noticesOf({ position: { damagedLines, oversizedLines }, lacksAncestor }: Cursor): string[] {
  return [
    damagedLines > 0 && `Passed over ${counted(damagedLines, 'damaged line')} of the transcript.`,
    oversizedLines > 0 && `Passed over ${counted(oversizedLines, 'line')} larger than ${SIZE_LIMIT_TEXT}.`,
    lacksAncestor && 'The transcript that this session continues cannot be read, so its history is left out.',
  ].filter((notice) => notice !== false);
}

function doubtAbout({ agent, cursor, reading, savedReading }: Progress, session: Session): string | undefined {
  const { goodLines, damagedLines, damagedAtEnd } = cursor.position;
  if (damagedAtEnd >= DAMAGED_END) return `its last ${damagedAtEnd} lines are damaged`;
  if (damagedLines > goodLines) return 'most of its lines are damaged';
  // A change log also records drafts that were never sent, so its length proves nothing.
  const isChangeLog = reading?.save === undefined && savedReading === undefined;
  if (isChangeLog || goodLines < SILENT_RECORDS || !isEmpty(session) || session.subagent) return undefined;
  return session.userWords.length > 0 ? undefined : `this version does not understand these records of ${agent.name}`;
}
