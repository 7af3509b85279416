import assert from 'node:assert/strict';
import { DAY, HOUR } from '../../../src/base/time';
import { sessionToShow } from '../../../src/surfaces/editor/display';

const NOW = 100 * DAY;
const view = (key, activity, age = 0) => ({ key, live: age === 0, modifiedAt: NOW - age, session: { activity } });
const shown = (views, before) => sessionToShow(views, before, NOW)?.key;

describe('the session in the status item', () => {
  it('stays while it works, and then gives way to the latest', () => {
    assert.equal(shown([view('b', 'working'), view('a', 'working')], 'a'), 'a');
    assert.equal(shown([view('b', 'working'), view('a', 'completed')], 'a'), 'b');
  });

  it('gives way when it died in the middle of a turn', () => {
    assert.equal(shown([view('a', 'working', HOUR), view('b', 'completed')], 'a'), 'b');
  });

  it('outlasts a break, but not a day', () => {
    assert.equal(shown([view('a', 'completed', 2 * HOUR)]), 'a');
    assert.equal(shown([view('a', 'completed', 2 * DAY)], 'a'), undefined);
  });
});
