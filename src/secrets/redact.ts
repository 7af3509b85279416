// Finds the secrets of a text with all our detectors, and replaces them with marks.
import { clip } from '../base/text';
import { ARGUMENT_DETECTORS, CREDENTIAL_DETECTORS } from './credentials';
import { detectorPicker, type Secret } from './detector';
import { DOCUMENT_DETECTORS } from './documents';
import { PERSONAL_DETECTORS, PRIVATE_KEY_DETECTORS, TOKEN_DETECTORS } from './formats';
import { NAMED_SECRET_DETECTOR } from './nearby';

/** The detectors that a text hints at. Of two that find the same text, the earlier one names it. */
const hintedAt = detectorPicker([
  ...PRIVATE_KEY_DETECTORS,
  ...TOKEN_DETECTORS,
  ...CREDENTIAL_DETECTORS,
  ...ARGUMENT_DETECTORS,
  ...DOCUMENT_DETECTORS,
  NAMED_SECRET_DETECTOR,
  ...PERSONAL_DETECTORS,
]);
const MARK_START = '[REDACTED';
const MARK = /\[REDACTED[^\]\n]{0,40}\]/g;
/** Every detector knows a secret from this many characters of it. */
const RECOGNISED_WITHIN = 2200;
const MOST_PASSES = 5;
/** A fingerprint or a UUID, which alone is never taken for a secret; digits alone may be a card. */
const ID = /^(?!\d*$)(?:[\da-f]{8}(?:-[\da-f]{4}){3}-)?[\da-f]{12,16}$/;

/** Where the secrets of a text lie, in order and without overlaps. The marks of earlier redactions are none. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const detector of hintedAt(text)) for (const secret of detector.find(text)) found.push(secret);
  return tidied(text, found);
}

/** Sorts and joins what was found, and leaves out what starts in a mark. */
function tidied(text: string, found: Secret[]): Secret[] {
  if (found.length === 0) return found;
  const marks = [...text.matchAll(MARK)].map(({ 0: mark, index }) => ({ start: index, end: index + mark.length }));
  const secrets: Secret[] = [];
  let next = 0;
  for (const secret of found.sort((one, other) => one.start - other.start)) {
    while ((marks[next]?.end ?? Infinity) <= secret.start) next++;
    // A value that runs into a mark is what an earlier pass left around a secret.
    if ((marks[next]?.start ?? Infinity) < (secret.kind === 'private key' ? secret.start + 1 : secret.end)) continue;
    const last = secrets.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else secrets.push({ ...secret });
  }
  return secrets;
}

/** `text` with a mark in place of each of `found`, which may overlap. */
export function replaceSecrets(text: string, found: Secret[]): string {
  let clean = '';
  let from = 0;
  for (const { start, end, kind } of tidied(text, found)) {
    clean += `${text.slice(from, start)}${MARK_START} ${kind}]`;
    from = end;
  }
  return clean + text.slice(from);
}

/** `text` with each secret replaced by a `[REDACTED …]` mark. Redacting twice changes nothing. */
export function redact(text: string): string {
  let clean = text;
  // A mark can put a boundary before a secret that was glued to another.
  for (let pass = 0, found; pass < MOST_PASSES && (found = findSecrets(clean)).length > 0; pass++) {
    clean = replaceSecrets(clean, found);
  }
  return clean;
}

/** The start of `text`, redacted before it is cut, at a cost that does not grow with the rest. */
export function redactedStart(text: string, limit: number): string {
  let safe = '';
  // The second reach is for a start that shrank, as one with a private key does.
  for (const reach of [limit + RECOGNISED_WITHIN, limit + 32_000]) {
    const clean = redact(text.slice(0, reach));
    if (text.length <= reach) return clip(clean, limit);
    // The end of what was read may be the beginning of a secret, so it is never shown.
    const lastMark = clean.lastIndexOf(MARK_START);
    const afterMarks = lastMark < 0 ? 0 : lastMark + clean.slice(lastMark, lastMark + 50).indexOf(']') + 1;
    safe = clean.slice(0, Math.max(clean.length - RECOGNISED_WITHIN, afterMarks));
    if (safe.length >= limit) break;
  }
  return clip(`${safe}…`, limit);
}

/** A copy of plain JSON with every string in it redacted. */
export function redactJson<Value>(value: Value): Value {
  const clean = (_key: string, item: unknown): unknown =>
    typeof item === 'string' && !ID.test(item) ? redact(item) : item;
  return JSON.parse(JSON.stringify(value, clean)) as Value;
}

/** How many secrets were removed from a redacted text. */
export function countRedactions(text: string): number {
  return text.match(MARK)?.length ?? 0;
}
