import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

const FIXTURES = join(__dirname, '..', 'fixtures');

export function fixtureRecords(agent, name) {
  const lines = readFileSync(join(FIXTURES, agent.id, name), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** The events of these records. The reader is saved and opened again before each index in `cuts`. */
export function eventsOf(agent, records, cuts = []) {
  const events = [];
  const emit = (event) => events.push(event);
  let reading = agent.loader.parser.open(emit);
  records.forEach((record, index) => {
    if (cuts.includes(index)) reading = agent.loader.parser.open(emit, JSON.parse(JSON.stringify(reading.save())));
    reading.read(record);
  });
  return events;
}

/** The events of these kinds, without their times. */
export function only(events, ...kinds) {
  const chosen = events.filter((event) => kinds.includes(event.kind)).map(({ at: _at, ...event }) => event);
  return JSON.parse(JSON.stringify(chosen));
}

export function savedAfter(agent, records) {
  const reading = agent.loader.parser.open(() => undefined);
  for (const record of records) reading.read(record);
  return JSON.stringify(reading.save());
}

/** A copy of `value` in which the value that `steps` lead to is `replacement`. */
function mutated(value, [step, ...steps], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: mutated(value[key], steps, replacement),
  });
}

function withEveryText(value, change) {
  return JSON.parse(JSON.stringify(value), (key, field) =>
    typeof field === 'string' && /^(?:text|content|message|prompt|output|input|command|model)$/.test(key)
      ? change(field)
      : field,
  );
}

/**
 * What every incremental reader must obey, on its fixtures and on `stories`, its written transcripts.
 * `repeats` are the pieces that its patterns look for.
 */
export function readerLaws(agent, stories, repeats) {
  const recorded = readdirSync(join(FIXTURES, agent.id)).map((name) => fixtureRecords(agent, name));
  const all = [...recorded, ...Object.values(stories)];

  it('recognises its recordings', () => {
    for (const records of recorded) assert.ok(agent.loader.parser.recognises(records.slice(0, 3)));
    assert.ok(
      !agent.loader.parser.recognises([
        { type: 'session.start', id: 'a', timestamp: 'b', data: {} },
        { sessionId: 'a', projectHash: 'b' },
      ]),
    );
  });

  it('gives the same events when it is saved and opened again at any records', () => {
    for (const records of all) {
      const straight = eventsOf(agent, records);
      assert.deepEqual(eventsOf(agent, records, [...records.keys()]), straight);
      const property = fc.property(fc.array(fc.nat(records.length)), (cuts) => {
        assert.deepEqual(eventsOf(agent, records, cuts), straight);
      });
      fc.assert(property, { seed: 2, numRuns: 5 });
    }
  });

  it('gives the same events without the lines that it skips', () => {
    const isRead = (record) => {
      const line = Buffer.from(JSON.stringify(record));
      return !agent.loader.parser.canSkip(line.toString('latin1', 0, 1024), line.length);
    };
    assert.ok(recorded.every((records) => !records.every(isRead)));
    for (const records of all) assert.deepEqual(eventsOf(agent, records.filter(isRead)), eventsOf(agent, records));
  });

  it('throws on no mutated record and no damaged saved state', () => {
    const mutation = fc.tuple(
      fc.nat(),
      fc.array(fc.nat(), { minLength: 1, maxLength: 7 }),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const property = fc.property(fc.constantFrom(...all), fc.array(mutation, { minLength: 1 }), (story, mutations) => {
      const records = [...story];
      let saved = JSON.parse(savedAfter(agent, story.slice(0, mutations[0][0] % story.length)));
      for (const [place, steps, value] of mutations) {
        records[place % records.length] = mutated(records[place % records.length], steps, value);
        saved = mutated(saved, steps, value);
      }
      for (const state of [undefined, saved]) {
        const reading = agent.loader.parser.open((event) => assert.equal(typeof event.kind, 'string'), state);
        for (const record of records) reading.read(record);
        reading.save();
      }
    });
    fc.assert(property, { seed: 3, numRuns: 600 });
  });

  it('gets through a megabyte of any repeated piece', function () {
    this.timeout(120_000);
    for (const piece of repeats) {
      const flood = piece.repeat(1_000_000 / piece.length);
      for (const story of Object.values(stories)) {
        const records = story.map((record) => withEveryText(record, (text) => text + flood));
        assert.ok(savedAfter(agent, records).length < 20_000);
      }
    }
  });
}
