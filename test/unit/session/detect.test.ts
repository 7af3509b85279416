import assert from 'node:assert/strict';
import { frustratedSentence } from '../../../src/record/detect';
import { edit, prompt, read, run, sessionFrom, turn } from '../../support/events';

const times = (count, make) => Array.from({ length: count }, make);
const failing = (count, command = 'npm test') => times(count, () => run(command, 1));
const piped = (count, output) => times(count, () => run('npm test 2>&1 | tail -20', 0, output));
const miss = () => edit('/shop/cart.js', { outcome: 'failed', textNotFound: true });
const reads = (count) => times(count, () => read('a'));

describe('detected signals', () => {
  const cases = {
    'four failures of one test command': [['failing-command'], failing(2), failing(2, 'cd web && npm test 2>&1')],
    'eight failures, once': [['failing-command'], failing(8)],
    'four failures, two behind a pipe': [['failing-command'], failing(2), piped(2, '3 passed, 1 failed\n')],
    'passes behind a pipe that log errors': [[], piped(4, `error: expected\n${'ok\n'.repeat(9)}4 passed, 0 failed`)],
    'three failures': [[], failing(3)],
    'failures over two turns': [[], failing(2), prompt(), failing(2)],
    'failures of different tests': [[], failing(2, 'pytest a.py'), failing(2, 'pytest b.py')],
    'failures with a pass between': [[], failing(2), run('npm test'), failing(2)],
    'a search that finds nothing': [[], failing(5, 'grep test src')],
    'three missed edits in ten calls': [['edit-misses'], miss(), reads(7), miss(), miss()],
    'three missed edits in eleven calls': [[], miss(), reads(8), miss(), miss()],
    'a frustrated user': [['frustration'], turn('Done.'), prompt('I told you not to touch the schema.')],
    'a packet that quotes a frustrated user': [[], turn('Done.'), prompt('Handoff id: abcd\nI told you so.')],
  };
  for (const [name, [kinds, ...events]] of Object.entries(cases)) {
    it(name, () =>
      assert.deepEqual(
        sessionFrom(prompt(), events).detections.map((found) => found.kind),
        kinds,
      ),
    );
  }

  it('gives the turn and the evidence', () => {
    const [{ turn: at, evidence }] = sessionFrom(turn('ok'), prompt(), failing(4)).detections;
    assert.deepEqual([at, evidence], [2, 'npm test failed 4 times in one turn']);
  });

  it('hears frustration only in the voice of the user', () => {
    assert.equal(
      frustratedSentence('Hm. Why did you delete the tests? Restore them.'),
      'Why did you delete the tests?',
    );
    const calm = [
      'Why did you choose SQLite?',
      'Sorry, I told you the wrong port.',
      'Show "I told you so" in the dialog.',
      '> why did you leave',
    ];
    for (const words of calm) assert.equal(frustratedSentence(words), undefined, words);
  });
});
