import assert from 'node:assert/strict';
import { readTail } from '../../src/agents/files/head';

/** The context figure that these events leave. */
function figureAfter(events, figure = {}) {
  for (const { kind, tokens, limit, model } of events) {
    if (kind === 'usage') figure = { ...figure, tokens: tokens ?? figure.tokens, limit: limit ?? figure.limit };
    if (kind === 'model') figure = { ...figure, model };
    if (kind === 'compaction') figure = { ...figure, tokens: null };
    if (kind === 'rewind') figure = { ...figure, tokens: 'that of an earlier turn' };
  }
  return figure;
}

/**
 * Compares the tail with the whole read after each line of a transcript, from windows of these lengths.
 * Returns the share of tails that gave a figure, once there was one.
 */
export function assertTailsAgree(parser, lines, lengths) {
  const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
  let [settled, size, known, asked] = [{}, 0, 0, 0];
  const parsing = parser.open((event) => (settled = figureAfter([event], settled)));
  for (const [index, line] of lines.entries()) {
    parsing.read(JSON.parse(line));
    let whole = settled;
    parsing.preview?.((event) => (whole = figureAfter([event], whole)));
    size += Buffer.byteLength(line) + 1;
    const written = bytes.subarray(0, size);
    const source = { size, read: (target, at) => target.subarray(0, written.subarray(at).copy(target)) };
    for (const length of lengths) {
      const events = readTail(source, parser, length);
      if (whole.tokens !== undefined) asked++;
      if (!events) continue;
      known++;
      for (const [name, value] of Object.entries(figureAfter(events))) {
        if (value !== undefined) assert.equal(value, whole[name], `${name} after line ${index + 1}, from ${length}`);
      }
    }
  }
  return known / asked;
}
