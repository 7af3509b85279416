import { redact } from '../secrets/redact';
import type { Session } from '../session/session';
import { counted } from '../text/clip';
import type { Cursor, Progress } from './progress';
import { SIZE_LIMIT_TEXT } from './source';
import type { TrackedSession } from './tracked';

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
