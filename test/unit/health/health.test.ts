import assert from 'node:assert/strict';
import { DEFAULT_SETTINGS } from '../../../src/base/settings';
import { judgeHealth } from '../../../src/health/health';
import { policyOf } from '../../../src/health/session-view';
import { prompt, read, run, sessionFrom, turn, usage } from '../../support/events';

const windows = {
  limitOf: (model) => ({ small: 200_000, eager: 200_000 })[model],
  known: [200_000, 1_000_000],
  meter: (limit, model) => ({ scale: limit, compactsAt: model === 'eager' ? limit - 33_000 : undefined }),
};
const model = (name) => ({ kind: 'model', model: name });
const compaction = { kind: 'compaction' };
const calls = (count) => Array.from({ length: count }, () => read('a'));
const signal = (strength, status = 'open') => ({ strength, status, turn: 1, label: 'drift' });
const strict = { settings: { 'zones.policy': 'strict' } };

function judge(events, { settings = {}, ...more } = {}) {
  const policy = policyOf({ ...DEFAULT_SETTINGS, ...settings });
  return judgeHealth({ session: sessionFrom(model('small'), events), windows, policy, signals: [], now: 0, ...more });
}

describe('health', () => {
  const cases = {
    'just under 70%': ['ok', [usage(139_999)]],
    '70%': ['aging', [usage(140_000)]],
    '85%': ['thin', [usage(170_000)]],
    'a lower threshold': ['thin', [usage(100_000)], { settings: { 'thresholds.handoffRatio': 0.5 } }],
    'one compaction': ['aging', [compaction]],
    'two compactions': ['thin', [compaction, compaction]],
    'gauges that do not add up': ['aging', [compaction, usage(150_000)], { signals: [signal('weak')] }],
    "close to the agent's own compaction": ['thin', [model('eager'), usage(159_000)]],
    'short of that point': ['aging', [model('eager'), usage(158_000)]],
    'a red zone with room in the context': ['ok', [usage(1000), calls(61)]],
    'a red zone with no context figure': ['aging', [calls(61)]],
    'a green zone with no context figure': ['ok', [calls(40)]],
    'a strict yellow zone': ['aging', [usage(1000), calls(60)], strict],
    'a strict red zone': ['thin', [usage(1000), calls(61)], strict],
    'a canary warning': ['aging', [turn('A · t1 · ctx ok'), turn('Done.')]],
    'a tripped canary': ['thin', [turn('A · t1 · ctx ok'), turn('A · t1 · ctx ok')]],
    'a trip that the user dismissed': [
      'ok',
      [turn('A · t1 · ctx ok'), turn('A · t1 · ctx ok')],
      { signals: [{ ...signal('remedy', 'dismissed'), kind: 'canary' }] },
    ],
    'an agent that says thin': ['thin', [turn('A · t1 · ctx thin')]],
    'an agent that says ok when it is not': ['aging', [turn('A · t1 · ctx ok'), usage(150_000)]],
    'a strong signal': ['thin', [], { signals: [signal('strong')] }],
    'two weak signals': ['thin', [], { signals: [signal('weak'), signal('weak')] }],
    'dismissed signals, and those with a remedy': [
      'ok',
      [],
      { signals: [signal('strong', 'dismissed'), signal('remedy')] },
    ],
    'an unreadable transcript': ['unknown', [], { problem: 'Cannot read it.' }],
  };
  for (const [name, [state, events, options]] of Object.entries(cases)) {
    it(`${name}: ${state}`, () => {
      const health = judge(events, options);
      assert.equal(health.state, state);
      assert.equal(health.reasons.length > 0, state !== 'ok');
    });
  }

  it('says where the limit came from', () => {
    const limitOf = (...args) => Object.values(judge(...args).context).slice(1, 3);
    assert.deepEqual(limitOf([usage(10, 500)], { settings: { contextLimit: 900 } }), [900, 'setting']);
    assert.deepEqual(limitOf([usage(10, 500)], { reportedLimit: 700 }), [500, 'transcript']);
    assert.deepEqual(limitOf([usage(10)], { reportedLimit: 700 }), [700, 'hook']);
    assert.deepEqual(limitOf([usage(10)]), [200_000, 'model-table']);
    assert.deepEqual(limitOf([usage(210_000), compaction, usage(10)]), [1_000_000, 'inferred']);
    assert.deepEqual(limitOf([usage(2_000_000)]), [null, null]);
    assert.deepEqual(limitOf([model('other'), usage(10)]), [null, null]);
  });

  it('defers a handoff while a command of a live session runs', () => {
    const events = (command) => [{ ...prompt(), at: 0 }, usage(190_000), run(command)[0]];
    assert.deepEqual(judge(events('npm test')).assessment.unsafeReasons, ['a command is running: npm test']);
    assert.equal(judge(events('npm test')).assessment.decision, 'handoff-deferred');
    assert.equal(judge(events('npm test'), { now: 1e9 }).assessment.decision, 'handoff-needs-authorization');
    assert.deepEqual(judge(events('surf handoff write')).assessment.unsafeReasons, []);
  });
});
