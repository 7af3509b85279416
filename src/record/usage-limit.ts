// Tells a usage limit from other errors that end a turn, and finds when it resets.
import type { EventOf } from '../agents/events';
import { attempt } from '../base/errors';
import { DAY, HOUR, MINUTE, parseTime, SECOND } from '../base/time';

/** A shorter wait is a passing rate limit. Gemini CLI draws its own line here too. */
const LONGEST_PASSING_WAIT = 5 * MINUTE;
const LONGEST_MESSAGE = 2000;

/** These words mean it however short the wait, which may be the last minutes of a window. */
const NAMED = /\b(?:usage|spend(?:ing)?) (?:limit|cap)/i;
const SPENT = new RegExp(
  [
    String.raw`\b(?:\d+-hour|session|daily|weekly|monthly|opus|sonnet) (?:\w+ ){0,2}(?:limit|quota)`,
    String.raw`\b(?:hit|reached|exceeded|exhausted) your (?:current )?(?:limit|quota)`,
    String.raw`\bout of (?:\w+ )?(?:usage|credits)|credit balance|limit .{0,80}per ?day`,
  ].join('|'),
  'i',
);
const PASSING = /not your usage limit|per ?minute|overloaded|high demand/i;
const WAIT = /\b(?:(?:again|retry|resets?) (?:in|after)|wait) ((?:[\d.]+ ?[a-z]+(?:,? | and )?){1,5})/i;
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
const CLOCK = /resets? (?:at )?(?:([a-z]{3}) (\d+)(?:,| at) )?(\d+)(?::(\d\d))?([ap])m \(([\w/+-]+)\)/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** Undefined for any other failure. The client's own verdict outranks the words of its message. */
export function usageLimitIn(end: EventOf<'turn-end'>): { resetsAt: number | null } | undefined {
  const message = (end.error ?? '').slice(0, LONGEST_MESSAGE);
  const wait = waitIn(message);
  const isSpent =
    wait === undefined ? SPENT.test(message) : wait > LONGEST_PASSING_WAIT && /limit|quota/i.test(message);
  if (!(end.isLimit ?? ((isSpent || NAMED.test(message)) && !PASSING.test(message)))) return undefined;
  const { at } = end;
  const stated = at === undefined ? undefined : wait === undefined ? clockIn(message, at) : at + wait;
  const resetsAt = parseTime(end.resetsAt ?? epochIn(message) ?? stated);
  return { resetsAt: resetsAt !== undefined && resetsAt > (at ?? 0) ? resetsAt : null };
}

/** `try again in 2 days 3 hours`, `reset after 14h2m3s`. */
function waitIn(message: string): number | undefined {
  const parts = [...(WAIT.exec(message)?.[1] ?? '').toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms](?!on))/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 1), 0);
}

/** `usage limit reached|1760000400`. */
function epochIn(message: string): number | undefined {
  const seconds = /\|(\d{10})\b/.exec(message)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * SECOND;
}

/** The first time after `at` that fits `resets 4pm (Europe/Paris)` or `resets Apr 23 at 4:30pm (UTC)`. */
function clockIn(message: string, at: number): number | undefined {
  const [, month, day, hour, minute = 0, half, zone] = CLOCK.exec(message.replace(/\u202f/g, '')) ?? [];
  const offset = zone === undefined ? undefined : offsetOf(zone, at);
  if (zone === undefined || offset === undefined) return undefined;
  const now = new Date(at + offset);
  const time = ((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0)) * HOUR + Number(minute) * MINUTE;
  const dayAt = (later: number): number =>
    month
      ? Date.UTC(now.getUTCFullYear() + later, MONTHS.indexOf(month.toLowerCase()), Number(day))
      : Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate() + later);
  const local = dayAt(dayAt(0) + time > now.getTime() ? 0 : 1) + time;
  // The clocks may change before then.
  return local - (offsetOf(zone, local - offset) ?? offset);
}

/** How far a zone's clocks are ahead of UTC at that time. Undefined for an unknown zone. */
function offsetOf(timeZone: string, at: number): number | undefined {
  const named = attempt(() => new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(at));
  if (named === undefined) return undefined;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(named) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
