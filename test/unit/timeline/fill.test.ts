import assert from 'node:assert/strict';
import { startFill } from '../../../src/timeline/fill';

const prompt = (text, more = {}) => ({ kind: 'prompt', text, ...more });
const start = (id, name, action, more = {}) => ({ kind: 'tool-start', id, name, action, ...more });
const end = (id, size) => ({ kind: 'tool-end', id, outcome: 'ok', size });
const call = (name, action, size = 10) => [start('call', name, action), end('call', size)];
const command = (line) => ({ type: 'command', command: line });

function fillOf(...events) {
  const fill = startFill();
  for (const event of events.flat()) fill.apply(event);
  return fill.result();
}

describe('What fills a context', () => {
  const CASES = [
    ['Read', { type: 'read', path: 'a.js' }, 'reads'],
    ['exec_command', command("cd app && nl -ba a.js | sed -n '1,80p'"), 'reads'],
    ['Bash', command('rg -n total src | head'), 'searches'],
    ['Bash', command('git grep total'), 'searches'],
    ['Bash', command('cat a.js && npm test | grep fail'), 'commands'],
    ['read_bash', { type: 'other' }, 'commands'],
    ['Grep', { type: 'other' }, 'searches'],
    ['WebSearch', { type: 'other' }, 'web'],
    ['mcp__docs__search', { type: 'other' }, 'mcp'],
    ['Task', { type: 'subagent', task: 'Look' }, 'subagents'],
    ['Edit', { type: 'edit', paths: [] }, 'edits'],
    ['TodoWrite', { type: 'other' }, 'other'],
  ];
  for (const [name, action, kind] of CASES)
    it(`counts ${action.command ?? name} among ${kind}`, () =>
      assert.deepEqual(fillOf(call(name, action)).kinds, [{ kind, characters: 10 }]));

  it("gives a script's result to its first step", () => {
    const script = start('s', 'exec', { type: 'other' }, { uncounted: true });
    const { largestResults } = fillOf(
      script,
      start('s#1', 'exec_command', command('cat a.js')),
      end('s#1'),
      end('s', 70),
    );
    assert.deepEqual(largestResults, [
      { turn: 0, kind: 'reads', characters: 70, tool: 'exec_command', target: 'cat a.js' },
    ]);
  });

  it('leaves out the turns that were taken back, and those of another participant', () => {
    const { kinds, largestResults } = fillOf(
      [prompt('One'), ...call('Bash', command('make'), 50)],
      [prompt('Two'), ...call('Bash', command('make all'), 900)],
      { kind: 'rewind', keepTurns: 1 },
      [prompt('Again'), ...call('Bash', command('make test'), 60)],
      [prompt('@surf', { aside: true }), { kind: 'reply', text: 'All is well.' }],
    );
    assert.deepEqual(kinds, [
      { kind: 'commands', characters: 110 },
      { kind: 'dialogue', characters: 8 },
    ]);
    assert.deepEqual(
      largestResults.map(({ turn, target }) => `${turn} ${target}`),
      ['2 make test', '1 make'],
    );
  });
});
