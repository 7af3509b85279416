import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { sessionFrom } from './events';
import { fixture } from './sandbox';

export const recordsOf = (...path) =>
  readFileSync(fixture(...path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** An agent's reader as plain functions of a list of records. */
export function readingWith({ loader: { parser: reader } }) {
  function events(records) {
    const emitted = [];
    const emit = (event) => emitted.push(event);
    const reading = reader.open(emit);
    for (const record of records) reading.read(record);
    reading.preview?.(emit);
    reading.replay?.(emit);
    return emitted;
  }
  const session = (records) => sessionFrom(events(records));
  /** The events of the given kinds as JSON keeps them, without their times. */
  const only = (records, ...kinds) =>
    JSON.parse(
      JSON.stringify(
        events(records)
          .filter(({ kind }) => kinds.includes(kind))
          .map(({ at, ...event }) => event),
      ),
    );
  const unskipped = (records) =>
    records.filter((record) => {
      const line = JSON.stringify(record);
      return !reader.canSkip(line.slice(0, 1024), line.length);
    });
  return { events, session, only, unskipped };
}

/** Replaces values anywhere in the records with arbitrary JSON, and expects `read` to survive each version. */
export function assertSurvivesMutations(records, read) {
  const change = fc.tuple(
    fc.nat(),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }), fc.constant([null])),
  );
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 60 }), (changes) => {
    const copy = structuredClone(records);
    const places = copy.flatMap(placesIn);
    for (const [index, value] of changes) {
      const [owner, key] = places[index % places.length];
      owner[key] = value;
    }
    assert.doesNotThrow(() => read(copy));
  });
  fc.assert(property, { seed: 2, numRuns: 150 });
}

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Megabytes of each repeat, on which a quadratic pattern would hang. */
export const floodsOf = (...repeats) => repeats.map((repeat) => repeat.repeat(1_000_000 / repeat.length));
