// The `.consumed` file beside a handoff. It belongs to the content that it was written for, not to the name.
import { lstatSync, type Stats } from 'node:fs';
import { attempt } from '../base/errors';
import { decodeText, MEGABYTE, readStart, readText } from '../base/files';
import { fingerprint, oneLine } from '../base/text';
import { isoSeconds, parseTime, SECOND } from '../base/time';

export const HANDOFF_SIZE_LIMIT = 16 * MEGABYTE;

/** `replaced` is by a newer handoff of the same session. */
export type HandoffState = 'pending' | 'consumed' | 'replaced';
export type MarkedState = Exclude<HandoffState, 'pending'>;

/** A copy or a checkout writes a handoff and its marker within this time, in either order. */
const COPY_SLACK = 2 * SECOND;
const LONGEST_MARKER = 512;

/** What tells one handoff from another: the id in our front matter, which outlasts edits, or else all the words. */
interface Content {
  mark: string;
  /** Both are undefined for another tool's file. */
  id?: string;
  createdAt?: number;
}

export const markerOf = (file: string): string => `${file}.consumed`;

/** Undefined for a file that cannot be read as text, and for a link. */
export function contentOf(file: string): Content | undefined {
  const text = attempt(() => (lstatSync(file).isFile() ? readText(file, HANDOFF_SIZE_LIMIT) : undefined));
  if (text === undefined) return undefined;
  const frontMatter = text.startsWith('---') ? text.slice(0, Math.max(0, text.indexOf('\n---'))) : '';
  const value = (key: string): string | undefined =>
    new RegExp(`^${key}: *["']?([\\w:.+-]{1,80})`, 'm').exec(frontMatter)?.[1];
  const id = value('surf') && value('id');
  if (!id) return { mark: fingerprint(oneLine(text)) };
  return { mark: fingerprint(id), id, createdAt: parseTime(value('created')) };
}

/** The first line is all that release 0.1.0 wrote. */
export function markerText(file: string, state: MarkedState): string {
  const mark = contentOf(file)?.mark;
  return `${isoSeconds(Date.now())}\n${mark ? `${state} ${mark}\n` : ''}`;
}

export function stateOf(file: string): HandoffState {
  const marker = lstatSync(markerOf(file), { throwIfNoEntry: false });
  if (!marker) return 'pending';
  const text = marker.isFile() ? attempt(() => decodeText(readStart(markerOf(file), LONGEST_MARKER))) : undefined;
  const [, word, mark] = /^(consumed|replaced) ([0-9a-f]{16})$/m.exec(text ?? '') ?? [];
  const state = word === 'replaced' ? word : 'consumed';
  const stats = lstatSync(file, { throwIfNoEntry: false });
  // Most handoffs are not touched again, and need not be read.
  if (!stats || stats.ctimeMs < marker.mtimeMs - COPY_SLACK) return state;
  if (mark !== undefined) return (contentOf(file)?.mark ?? mark) === mark ? state : 'pending';
  // A marker that names no content is for whatever was there when it was written.
  const isNew = wasSavedAfter(stats, marker.mtimeMs) && (contentOf(file)?.createdAt ?? Infinity) > marker.mtimeMs;
  return isNew ? 'pending' : state;
}

function wasSavedAfter({ birthtimeMs, mtimeMs }: Stats, time: number): boolean {
  const wasThereBefore = birthtimeMs > 0 && birthtimeMs < time;
  return mtimeMs > time + (wasThereBefore ? 0 : COPY_SLACK);
}
