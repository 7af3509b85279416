import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { filesOf, runBundle, runCut, runOnFullDisk, runReadOnly, saveState, workedIn, WRITES } from '../support/writes';

const DRAFT = /\.tmp$/;
const JOURNAL = /\.jsonl$|surf\.log$/;
const RECORD = /\.context-surf\/records\//;
const CACHE = /\.context-surf\/cache\//;
/** In pages of 4 KB. The last is enough for anything. */
const ROOMS = [0, 1, 2, 3, 8, 100, 2000];

/** Times, ids and fingerprints differ from run to run. */
const shapeOf = (text) => String(text).replace(/[\w-]*\d[\w-]*/g, '#');

/** Every file is as it was `before`, or as the whole run left it. */
function assertNothingTorn(box, { before, after }, { mayLeaveDrafts = false } = {}) {
  const now = filesOf(box);
  for (const path of before.keys()) assert.ok(now.has(path) || !after.has(path), `${path} is lost.`);
  for (const [path, bytes] of now) {
    const earlier = before.get(path) ?? Buffer.alloc(0);
    const isEither = [before, after].some((files) => files.get(path)?.equals(bytes));
    if (isEither || (mayLeaveDrafts && DRAFT.test(path))) continue;
    assert.ok(isWhole(path, bytes, earlier, after), `${path} is half-written: ${bytes.length} bytes.`);
  }
}

function isWhole(path, bytes, earlier, after) {
  if (DRAFT.test(path)) return false;
  if (RECORD.test(path)) {
    const [header, body] = String(bytes).split('\n');
    return JSON.parse(header).checksum === createHash('sha1').update(body).digest('hex');
  }
  if (JOURNAL.test(path)) return bytes.subarray(0, earlier.length).equals(earlier);
  if (CACHE.test(path)) return bytes.subarray(0, bytes.length / 2).equals(bytes.subarray(bytes.length / 2));
  return [...after].some(([other, whole]) => shapeOf(other) === shapeOf(path) && shapeOf(whole) === shapeOf(bytes));
}

describe('a write that is cut short', function () {
  this.timeout(600_000);
  let work, base;
  before(() => {
    work = workedIn();
    // A bundle saves its compiled code during its first runs. The cases of the cache and the hook cut that write.
    for (let run = 0; run < 8; run++) assert.equal(work.box.surf(['handoff', 'write', '--stdout']).status, 0);
    base = saveState(work.box);
  });

  for (const [name, { start, isDone, quiet, stride = 1 }] of Object.entries(WRITES)) {
    describe(name, () => {
      let box, command, saved, states;
      before(() => {
        box = work.box;
        base.restore();
        command = start(work);
        saved = saveState(box);
        const before = filesOf(box);
        assert.equal(runBundle(box, command).status, 0);
        states = { before, after: filesOf(box) };
      });
      beforeEach(() => saved.restore());

      function assertNextRunSucceeds() {
        const { status, stderr } = runBundle(box, command);
        assert.equal(status, 0, stderr);
        isDone(work);
      }

      function assertRefused({ status, stderr }, cause) {
        assert.equal(status, quiet ? 0 : 1, stderr);
        if (!quiet) assert.match(stderr, cause);
        assert.doesNotMatch(stderr, /\n\s+at /);
        assertNothingTorn(box, states);
      }

      it('survives a kill at every point', () => {
        let point = 1;
        for (; runCut(box, command, 'kill', point).stderr.endsWith('SURF_TEST_KILLED'); point += stride) {
          assertNothingTorn(box, states, { mayLeaveDrafts: true });
          assertNextRunSucceeds();
          saved.restore();
        }
        assert.ok(point > 1, 'Nothing was written.');
      });

      it('says that the disk is full, and succeeds once there is room', () => {
        for (const pages of ROOMS) {
          const result = runOnFullDisk(box, command, pages);
          if (result.status === 0 && pages > 0 && !quiet) break;
          assertRefused(result, /the disk is full/);
        }
        assertNothingTorn(box, states);
        isDone(work);
      });

      it('changes nothing on a read-only disk, and says so', () => {
        assertRefused(runReadOnly(box, command), /read-only/);
        assert.deepEqual(filesOf(box), states.before);
      });
    });
  }
});
