import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './detector';
import { redact, replaceSecrets } from './redact';
import { isPlaceholder } from './values';

// Nothing that the hook loads may import this file: secretlint is slow to load.

/** Some of its rules are not linear, so it never sees more than this at once. */
const PIECE = 16_000;
const OVERLAP = 1000;
/** The rest of a longer text has our own patterns alone, which bounds the time. */
const MOST_SCANNED = 1_000_000;

/**
 * With `filter-comments`, a comment in the text would turn the scan off. The rules for addresses and PEM blocks
 * report the whole of what our own patterns have already judged, marks and variables included.
 */
const LEFT_OUT = /filter-comments|basicauth|connection-string|privatekey/;
const RULES = rules.filter(({ meta }) => !LEFT_OUT.test(meta.id)).map((rule) => ({ id: rule.meta.id, rule }));

// Its profiler would keep a record of every call, at more cost than the scan itself.
secretLintProfiler.mark = () => undefined;

/** `redact`, and then secretlint over what is left. */
export async function redactThoroughly(text: string): Promise<string> {
  const clean = redact(text);
  return replaceSecrets(clean, await scanInPieces(clean, MOST_SCANNED));
}

/** A part of a text that `redact` has seen. What surrounds it is scanned too, so a secret across the cut is found. */
export async function redactedPart(text: string, start: number, end: number): Promise<string> {
  const from = Math.max(0, start - OVERLAP);
  const found = await scanInPieces(text.slice(from, end + OVERLAP), Infinity);
  const inPart = (place: number): number => Math.min(Math.max(from + place, start), end) - start;
  const within = found.map((secret) => ({ ...secret, start: inPart(secret.start), end: inPart(secret.end) }));
  return replaceSecrets(
    text.slice(start, end),
    within.filter((secret) => secret.start < secret.end),
  );
}

async function scanInPieces(text: string, mostScanned: number): Promise<Secret[]> {
  const found: Secret[] = [];
  for (let from = 0; from < Math.min(text.length, mostScanned); from += PIECE) {
    found.push(...(await scan(text.slice(from, from + PIECE + OVERLAP), from)));
  }
  return found;
}

/** Only the ranges are used: secretlint's messages repeat the secret. */
async function scan(content: string, offset: number): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'text', contentType: 'text' },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });
  return messages
    .filter(({ range: [start, end] }) => !isPlaceholder(content.slice(start, end)))
    .map(({ range: [start, end] }) => ({ start: offset + start, end: offset + end, kind: 'secret' }));
}
