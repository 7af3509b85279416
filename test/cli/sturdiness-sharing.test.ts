import assert from 'node:assert/strict';
import { once } from 'node:events';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { runHook } from '../support/sandbox';
import { EARLIER_RULE, filesOf, hookCall, pinnedRules, textsIn, workedIn } from '../support/writes';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const filesMatching = (box, pattern) =>
  [...filesOf(box)].filter(([path]) => pattern.test(path)).map(([path, bytes]) => [join(box.base, path), bytes]);

async function surfAlongside(box, ...args) {
  const child = box.startSurf([...args, '--json']);
  const [[status], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

describe('files that several processes share', function () {
  this.timeout(600_000);

  it('lose nothing to twenty hooks and a dozen writers at once', async () => {
    const work = workedIn();
    const { box, session, consumed, pending } = work;
    session.compact();
    const { input } = hookCall(work, 'UserPromptSubmit', { prompt: 'Go on.' });
    const rules = [
      'Never touch the migrations',
      'Always run the linter',
      'Ask before deleting',
      'Use British spelling',
    ];
    const [hooks, handoffs, markers] = await Promise.all(
      [
        times(20, () => runHook(box, 'claude-code', input)),
        times(3, (index) => surfAlongside(box, 'handoff', 'write', '--note', `Writer ${index} was here`)),
        times(3, () => surfAlongside(box, 'handoff', 'consume', pending)),
        times(2, () => surfAlongside(box, 'checkpoint')),
        rules.map((rule) => surfAlongside(box, 'rules', 'add', rule)),
      ].map((group) => Promise.all(group)),
    );

    assert.deepEqual(new Set(hooks.map(({ status, stderr }) => `${status}${stderr}`)), new Set(['0']));
    handoffs.forEach(({ path }, index) => assert.ok(box.read(path).includes(`Writer ${index} was here`)));
    assert.equal(markers.filter(({ changed }) => changed).length, 1);
    const listed = box.surfJson(['handoff', 'list', '--all']).handoffs;
    const states = new Map(listed.map(({ path, valid, state }) => [path, valid && state]));
    assert.equal(states.size, 5);
    assert.deepEqual([states.get(consumed), states.get(pending)], ['consumed', 'consumed']);
    assert.deepEqual(handoffs.map(({ path }) => states.get(path)).sort(), ['pending', 'replaced', 'replaced']);
    assert.deepEqual(pinnedRules(box).sort(), [EARLIER_RULE, ...rules].sort());
    assert.match(textsIn(box, 'checkpoints'), /Now add coupons/);
    assert.deepEqual(filesMatching(box, /\.tmp$/), []);
    assert.ok(!existsSync(join(box.home, '.context-surf/surf.log')), 'A hook logged a fault.');
  });

  describe('once damaged', () => {
    let box;
    before(() => ({ box } = workedIn()));

    const noise = Buffer.from(fc.sample(fc.uint8Array({ minLength: 500 }), { seed: 8, numRuns: 1 })[0]);
    const flipped = (bytes) => bytes.map((byte, index) => (index === bytes.length >> 2 ? byte ^ 1 : byte));
    const DAMAGE = {
      emptied: () => '',
      'cut in half': (bytes) => bytes.subarray(0, bytes.length >> 1),
      'changed in one bit': flipped,
      'filled with zeros': (bytes) => Buffer.alloc(bytes.length),
      'replaced by noise': () => noise,
    };
    for (const [name, damage] of Object.entries(DAMAGE)) {
      it(`give the same status when the cache was ${name}`, () => {
        const expected = box.surfJson(['status']);
        const cached = filesMatching(box, /\.context-surf\/cache\//);
        assert.ok(cached.length >= 2, 'The session and the compiled code are cached.');
        for (const [path, bytes] of cached) writeFileSync(path, damage(bytes));
        assert.deepEqual(box.surfJson(['status']), expected);
      });
    }

    it("keep the pinned rules, and take new ones, whatever a journal's last line holds", () => {
      const pinned = [EARLIER_RULE];
      const tails = {
        'Never touch the migrations': '{"v":1,"kind":"rule-pin","data":{"te',
        'Always run the linter': Buffer.alloc(300),
        'Use British spelling': noise,
      };
      for (const [rule, tail] of Object.entries(tails)) {
        for (const [path] of filesMatching(box, /\.context-surf\/journal\//)) appendFileSync(path, tail);
        assert.equal(box.surf(['rules', 'add', rule]).status, 0);
        pinned.push(rule);
        assert.deepEqual(pinnedRules(box), pinned);
      }
    });
  });
});
