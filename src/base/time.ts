// Durations, dates, and the pacing of repeated work.
import { counted } from './text';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function describeAge(then: number, now: number): string {
  const age = now - then;
  if (age < MINUTE) return 'just now';
  if (age < HOUR) return `${counted(Math.floor(age / MINUTE), 'minute')} ago`;
  return `${age < DAY ? counted(Math.floor(age / HOUR), 'hour') : counted(Math.floor(age / DAY), 'day')} ago`;
}

/** `now`, `5m ago`, `3h ago` or `2d ago`. */
export function describeAgeBriefly(then: number, now: number): string {
  return describeAge(then, now)
    .replace('just ', '')
    .replace(/(?<=\d) ([mhd])\w+/, '$1');
}

/** `at 14:05`, or `on 2026-01-02 at 14:05` for another day, in this machine's time zone. */
export function describeMoment(time: number, now: number): string {
  const local = (at: number): string[] => isoSeconds(at - new Date(at).getTimezoneOffset() * MINUTE).split('T');
  const [day, clock = ''] = local(time);
  return `${day === local(now)[0] ? '' : `on ${day} `}at ${clock.slice(0, 5)}`;
}

const LATEST_DATE = 8.64e15;

/** Milliseconds from an ISO string or from milliseconds. The result is always a valid date. */
export function parseTime(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : value;
  return typeof time === 'number' && Math.abs(time) <= LATEST_DATE ? time : undefined;
}

/** `2026-01-02T03:04:05Z`. */
export function isoSeconds(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** `20260102-030405`, for a file's name. */
export function fileStamp(time: number): string {
  return isoSeconds(time).replace(/[-:Z]/g, '').replace('T', '-');
}

/**
 * One run in flight and one queued, however often it is called. The promise settles once a run that began
 * after the call has ended.
 */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let latest: Promise<void> = Promise.resolve();
  let isQueued = false;
  const begin = (): Promise<void> => {
    isQueued = false;
    return work();
  };
  return () => {
    if (!isQueued) latest = latest.then(begin, begin);
    isQueued = true;
    return latest;
  };
}
