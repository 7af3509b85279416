import type { Reading } from '../agents/agent';
import type { Emit } from '../record/events';
import { startFold } from '../session/fold';
import type { Session } from '../session/session';
import { detectAgent } from './detect';
import { type Head, readHead } from './head';
import { inherited, lineageOf } from './lineage';
import { markAt, type Progress, startProgress } from './progress';
import { isDocument, scanRecords, startPosition } from './records';
import { type Source, type Stamp, stampOf, withSource } from './source';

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
