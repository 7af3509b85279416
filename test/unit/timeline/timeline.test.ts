import assert from 'node:assert/strict';
import fc from 'fast-check';
import * as v from 'valibot';
import { agentById } from '../../../src/agents/list';
import { DEFAULT_SETTINGS } from '../../../src/base/settings';
import { viewSession } from '../../../src/health/session-view';
import { FROM_PAGE, TIMELINE } from '../../../src/timeline/messages';
import { placeAfterKey, scaleOf, thinnedOut, ticksBetween } from '../../../src/timeline/scale';
import { marksOf, sessionTimeline } from '../../../src/timeline/timeline';
import { describeOutlook, shortCount } from '../../../src/timeline/wording';
import { call, end, prompt, reply, run, sessionFrom, usage } from '../../support/events';

const MODEL = { kind: 'model', model: 'claude-opus-4-6' };
const COMPACTION = { kind: 'compaction', trigger: 'auto' };
const turnAt = (tokens, said = 'Done.') => [prompt(), usage(tokens), reply(said), end()];
const turnsAt = (...thousands) => thousands.map((count) => turnAt(count * 1000));

function timelineOf(events, changed = {}) {
  const settings = { ...DEFAULT_SETTINGS, ...changed };
  const session = sessionFrom(events);
  const tracked = {
    key: 'claude-code:t',
    id: 't',
    file: 't.jsonl',
    agent: agentById('claude-code'),
    session,
    modifiedAt: 0,
  };
  return sessionTimeline(viewSession(tracked, null, settings), settings);
}
const costs = (...events) => timelineOf([MODEL, events]).turns.map(({ added }) => added);
const outlook = (...events) => describeOutlook(timelineOf([MODEL, events]).outlook);

describe('A timeline', () => {
  it("has the thresholds, the agent's own compaction and the limit, lowest first", () => {
    const lines = (changed) =>
      timelineOf([MODEL, turnAt(1000)], changed).levels.map(({ kind, tokens }) => `${kind} ${tokens}`);
    assert.deepEqual(lines(), ['aging 140000', 'thin 158650', 'compaction 167000', 'limit 200000']);
    assert.equal(lines({ 'thresholds.handoffRatio': 0.75 })[1], 'thin 150000');
    assert.deepEqual(timelineOf(turnAt(1000)).levels, []);
  });

  it('gives the cost of a turn only between two figures with no compaction between them', () => {
    assert.deepEqual(costs(turnsAt(20, 25, 24)), [20_000, 5000, -1000]);
    assert.deepEqual(costs(turnsAt(20), prompt(), end(), turnsAt(30, 32)), [20_000, null, null, 2000]);
    const inMidTurn = [prompt(), usage(160_000), COMPACTION, usage(30_000), end()];
    assert.deepEqual(costs(turnsAt(20), inMidTurn, turnsAt(35)), [20_000, null, 5000]);
    assert.deepEqual(costs(turnsAt(20, 90), COMPACTION, turnsAt(30, 35)), [20_000, 70_000, null, 5000]);
  });

  it('has a point for each request, and a drop for each compaction within a turn', () => {
    const climb = (...thousands) => thousands.map((count) => usage(count * 1000));
    const long = [prompt(), climb(50, 160), COMPACTION, climb(30, 165), COMPACTION, COMPACTION, climb(40), end()];
    const { points, turns, marks } = timelineOf([turnsAt(20), long, prompt(), end(), turnsAt(45), COMPACTION]);
    assert.deepEqual(
      points.map(({ turn, tokens, afterCompaction }) => `${afterCompaction ? '↓' : ''}${turn}:${tokens}`),
      ['1:20000', '2:50000', '2:160000', '↓2:30000', '2:165000', '↓2:40000', '3:null', '4:45000', '↓4:null'],
    );
    assert.deepEqual(
      turns.map(({ first, last }) => `${first}-${last}`),
      ['0-0', '1-5', '6-6', '7-8'],
    );
    assert.deepEqual(
      marks.map(({ point }) => point),
      [3, 5, 5, 8],
    );
  });

  it('drops the requests of turns that were taken back', () => {
    const { points } = timelineOf([turnsAt(20, 90), COMPACTION, { kind: 'rewind', keepTurns: 1 }, turnsAt(25)]);
    assert.deepEqual(
      points.map(({ tokens, afterCompaction }) => [tokens, afterCompaction]),
      [
        [20_000, false],
        [25_000, false],
      ],
    );
  });

  it('names the largest results, with paths within the project', () => {
    const read = call({ type: 'read', path: '/shop/src/cart.js' }, { size: 900 });
    const log = call({ type: 'command', command: 'cat log' }, { size: 4000 });
    const { largestResults } = timelineOf([{ kind: 'meta', cwd: '/shop' }, prompt(), read, log]);
    assert.deepEqual(
      largestResults.map(({ target, size }) => [target, size]),
      [
        ['cat log', 4000],
        ['src/cart.js', 900],
      ],
    );
  });

  it("names a command without the cd before it, which would fill the result's row", () => {
    const shown = (command) =>
      timelineOf([prompt(), call({ type: 'command', command }, { size: 900 })]).largestResults[0].target;
    assert.deepEqual(
      ['cd /work/shop && npm test', 'cd "my shop"; ls', 'cd shop', 'cd shop || exit', 'ls; cd shop && ls'].map(shown),
      ['npm test', 'ls', 'cd shop', 'cd shop || exit', 'ls; cd shop && ls'],
    );
  });

  it('marks compactions, signals and each change of the canary, a trip only once', () => {
    const failing = [prompt(), Array.from({ length: 4 }, () => run('npm test', 1)), usage(3000), reply('No.'), end()];
    const { marks } = timelineOf([turnAt(1000, '**Ada · t1 · ctx ok**\n\nHello.'), COMPACTION, failing, turnAt(4000)]);
    assert.deepEqual(
      marks.map(({ turn, text }) => `${turn} ${text.split(':')[0]}`),
      [
        '1 Canary alive',
        '1 Compacted by the agent at 1,000 tokens',
        '2 Canary missed',
        '2 Warning sign',
        '3 Canary tripped',
      ],
    );
  });

  it('marks the latest checkpoint, and keeps a handoff whose turn was taken back', () => {
    const saved = { checkpoints: [{ turn: 1 }, { turn: 1 }], handoffs: [{ turn: 5 }] };
    const events = turnsAt(1, 2);
    assert.deepEqual(marksOf(sessionFrom(events), { ...timelineOf(events), drops: [] }, [], saved), [
      { kind: 'checkpoint', turn: 1, point: 0, text: 'Checkpoint saved' },
      { kind: 'handoff', turn: 2, point: 1, text: 'Handoff written' },
    ]);
  });

  it('shows the latest turns of a session that is longer than the log', () => {
    const { turns } = timelineOf(Array.from({ length: 6100 }, (_, index) => turnAt(1000 + index)));
    assert.deepEqual([turns[0].turn, turns[0].added, turns[1].added, turns.at(-1).turn], [101, null, 1, 6100]);
  });

  it('always fits the message that the page accepts, and lies within the chart', () => {
    const tokens = fc.integer({ min: 0, max: 3_000_000 });
    const rewind = fc.nat(5).map((keepTurns) => ({ kind: 'rewind', keepTurns }));
    const event = fc.oneof(
      fc.string().map(prompt),
      tokens.map((count) => usage(count)),
      rewind,
      fc.constantFrom(MODEL, COMPACTION, end()),
    );
    const holds = (events, width) => {
      const timeline = timelineOf(events);
      v.parse(TIMELINE, JSON.parse(JSON.stringify(timeline)));
      const scale = scaleOf(timeline, width);
      for (const { point } of timeline.marks) assert.ok(timeline.points[point]);
      for (const [place, { tokens }] of timeline.points.entries()) {
        assert.equal(scale.placeAt(scale.x(place)), place);
        assert.ok(scale.y(tokens ?? 0) >= scale.top);
      }
    };
    fc.assert(fc.property(fc.array(event, { maxLength: 60, size: 'max' }), fc.nat(2000), holds), {
      seed: 8,
      numRuns: 150,
    });
  });

  it('refuses a message of another shape', () => {
    assert.equal(v.is(TIMELINE, { ...timelineOf([]), tokens: '<b>' }), false);
    assert.equal(v.is(FROM_PAGE, { type: 'run', command: 'quit' }), false);
  });
});

describe('The turns left', () => {
  it('are a range around what the pace gives, up to where the session is thin', () => {
    assert.equal(outlook(turnsAt(20, 30, 40, 50, 60, 70)), 'At this pace it is too full after 6 to 14 more turns.');
  });

  it('are put without a zero near that point', () => {
    assert.equal(outlook(turnsAt(100, 110, 120, 130, 145)), 'At this pace it is too full after at most 3 more turns.');
    assert.equal(outlook(turnsAt(118, 128, 138, 148, 158)), 'At this pace the next turn makes it too full.');
  });

  it('are not given past that point', () => assert.equal(outlook(turnsAt(160)), ''));

  const refusals = {
    'too few turns to tell the pace': [turnsAt(20, 30, 40, 50), prompt(), usage(51_000)],
    'the context is not growing': turnsAt(50, 50, 49, 49, 48),
    'the context is hardly growing': turnsAt(20, 20.01, 20.02, 20.03, 20.04),
    'the growth is too uneven': turnsAt(20, 21, 22, 90, 91, 92),
    'the context figure is unknown': [turnsAt(20, 30, 40, 50, 60), COMPACTION],
    'the limit is unknown': [{ kind: 'model', model: 'unheard-of' }, turnsAt(20, 30, 40, 50, 60)],
  };
  for (const [detail, events] of Object.entries(refusals)) {
    it(`are not estimated when ${detail}`, () =>
      assert.equal(outlook(events), `No estimate of the turns left: ${detail}.`));
  }
});

describe('The chart', () => {
  it('moves by key, and stops at its ends', () => {
    const timeline = {
      points: Array.from({ length: 30 }),
      turns: Array.from({ length: 10 }, (_, index) => ({ first: 3 * index, last: 3 * index + 2 })),
      marks: [{ point: 3 }, { point: 9 }],
    };
    const keys = [
      'ArrowLeft',
      'ArrowRight',
      'ArrowDown',
      'ArrowUp',
      'PageUp',
      'PageDown',
      'Home',
      'End',
      'p',
      'N',
      'Tab',
    ];
    assert.deepEqual(
      keys.map((key) => placeAfterKey(key, 7, timeline)),
      [6, 8, 3, 9, 17, 0, 0, 29, 3, 9, undefined],
    );
    assert.equal(placeAfterKey('n', 9, timeline), 9);
  });

  it('has round ticks, short figures and labels that do not overlap', () => {
    assert.deepEqual(ticksBetween(0, 200_000, 5), [0, 50_000, 100_000, 150_000, 200_000]);
    assert.deepEqual(ticksBetween(1, 1, 0), [1]);
    assert.deepEqual([950, 12_540, 999_600, 1_200_000].map(shortCount), ['950', '12.5k', '1M', '1.2M']);
    assert.deepEqual(
      thinnedOut([10, 12, 26, 50, 40], (x) => x, 15),
      [10, 26, 50],
    );
  });
});
