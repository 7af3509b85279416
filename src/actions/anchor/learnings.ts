import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { learningEntry } from '../../anchor/learnings';
import { readTextIfPresent } from '../../storage/read-text';
import { appendEntry, entriesOf, entryKind } from '../../storage/journal';
import { faultInLink } from '../../storage/surfing-folder';
import { replaceUsersFile } from '../../storage/write-file';
import { encodingOf } from '../../text/decode';
import { causeOf, SurfError } from '../../text/errors';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { currentSignals, signalById } from './drift';
import { folderOf } from './edit-anchor';
import { journalOf } from './notes';

const LOGGED = entryKind('learning', v.object({ ids: v.array(v.string()) }));

/** Appends a signal, and the session's others of its kind, to `.learnings/LEARNINGS.md`. None is counted twice. */
export function logLearning(view: SessionView, signalId: string, now = Date.now()): { id: string; file: string } {
  const { kind } = signalById(view, signalId);
  const logged = new Set(entriesOf(journalOf(view), LOGGED).flatMap(({ ids }) => ids));
  const [first, ...rest] = currentSignals(view).filter(
    (signal) => signal.kind === kind && signal.status !== 'dismissed' && !logged.has(signal.id),
  );
  if (!first) throw new SurfError(`Every "${kind}" signal of this session is already logged, or was dismissed.`);
  const file = join(folderOf(view), '.learnings', 'LEARNINGS.md');
  const fault = faultInLink(folderOf(view), file, (target) => /(?:^|\/)\.?learnings\/LEARNINGS\.md$/.test(target));
  if (fault) throw new SurfError(`Cannot write to ${file}: ${fault}.`);
  const existing = readTextIfPresent(file);
  const { id, text } = learningEntry(existing ?? '', [first, ...rest], now);
  try {
    const before = existing ? readFileSync(file) : Buffer.alloc(0);
    const added = existing ? `${existing.endsWith('\n') ? '' : '\n'}\n${text}` : `# Learnings\n\n${text}`;
    replaceUsersFile(file, Buffer.concat([before, encodedLike(before, added)]));
  } catch (error) {
    if (error instanceof SurfError) throw error;
    throw new SurfError(`Cannot write to ${file}: ${causeOf(error)}.`, { cause: error });
  }
  appendEntry(sessionJournal(view.key), LOGGED, { ids: [first, ...rest].map((signal) => signal.id) });
  return { id, file };
}

function encodedLike(file: Buffer, text: string): Buffer {
  const encoding = encodingOf(file);
  const ended = new TextDecoder(encoding).decode(file).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  const bytes = Buffer.from(ended, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
