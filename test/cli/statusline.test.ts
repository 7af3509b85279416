import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

describe('surf statusline', () => {
  let box;
  beforeEach(() => void (box = sandbox().initRepository()));

  function lineOf(input) {
    const { status, stdout, stderr } = box.surf(['statusline'], { input, cwd: box.base });
    assert.deepEqual([status, stderr], [0, '']);
    return stdout.trimEnd();
  }
  const lineFor = (path, context_window = {}) => lineOf(JSON.stringify({ transcript_path: path, context_window }));
  const statusOf = ({ file }) => box.surf(['status', '--transcript', file]).stdout.split('\n')[0];

  it('gives the line of surf status at every step, with the one thing to do', () => {
    const session = claudeSession(box);
    const steps = [
      [() => session.turn('Add cart totals.'), 't1 · ctx ok · 10%'],
      [() => session.tokens(60_000).prompt('Now the tax.').run('ls'), 't2 · ctx ok · 30%'],
      [() => session.tokens(150_000).reply('Done.'), 't2 · ctx aging · 75%', 'finish this piece of work'],
      [() => session.tokens(152_000).turn('More.'), 't3 · ctx aging · 76%', 'finish this piece of work'],
      [() => session.tokens(170_000).turn('More.'), 't4 · ctx thin · 85%', 'hand off with surf handoff now'],
      [() => box.write('.vscode/settings.json', '{"contextSurf.contextLimit":1000000}'), 't4 · ctx ok · 17%'],
      [() => session.prompt('More.').usageLimit(), 't5 · usage limit · 17%', 'go on with surf handoff now --session'],
      [() => session.turn('Again.'), 't6 · ctx ok · 17%'],
      [
        () => box.surf(['signal', 'hedging', 'It says maybe.']),
        't6 · ctx aging · 17%',
        '1 warning sign · run surf recover',
      ],
    ];
    for (const [act, line, step] of steps) {
      act();
      const shown = lineFor(session.file);
      assert.ok(step ? shown.startsWith(`${line} · ${step}`) : shown === line, `${shown}, for ${line}`);
      assert.equal(statusOf(session), line);
    }
  });

  it('answers a routine change without a full look', () => {
    const session = claudeSession(box).turn('Add cart totals.');
    lineFor(session.file);
    const cache = join(box.home, '.context-surf/cache');
    const folder = join(
      cache,
      readdirSync(cache).find((name) => name.startsWith('read-')),
    );
    for (const name of readdirSync(folder)) if (!name.startsWith('line-')) rmSync(join(folder, name));
    session.tokens(40_000).turn('Now the tax.');
    assert.equal(lineFor(session.file), 't2 · ctx ok · 20%');
    assert.equal(readdirSync(folder).length, 1);
  });

  it('names the slash command once the agent has it', () => {
    const session = claudeSession(box).tokens(170_000).turn('Add cart totals.');
    assert.equal(box.surf(['install', 'claude-code', '--yes']).status, 0);
    assert.equal(lineFor(session.file), 't1 · ctx thin · 85% · hand off with /surf:handoff');
  });

  it('passes the window that the agent reports on to surf status', () => {
    const session = claudeSession(box).tokens(170_000).turn('Add cart totals.');
    assert.equal(lineFor(session.file, { context_window_size: 1_000_000 }), 't1 · ctx ok · 17%');
    assert.equal(statusOf(session), 't1 · ctx ok · 17%');
  });

  it("finds Copilot's transcript in the folder that it names", () => {
    const folder = join(box.home, '.copilot/session-state/one');
    const records = [
      { type: 'session.start', data: { sessionId: 'one', context: { cwd: box.root } } },
      { type: 'user.message', data: { content: 'Add cart totals.' } },
    ].map((record, id) => `${JSON.stringify({ ...record, id: `e${id}`, timestamp: new Date().toISOString() })}\n`);
    box.write(join(folder, 'events.jsonl'), records.join(''));
    assert.equal(lineFor(folder), 't1 · ctx ok');
  });

  it('starts at turn 0, and knows nothing of a transcript that has gone', () => {
    const { file } = claudeSession(box);
    assert.equal(lineFor(file, { total_input_tokens: 0 }), 't0 · ctx ok');
    assert.equal(lineFor(file, { total_input_tokens: 20_000 }), 'ctx ?');
    assert.equal(existsSync(join(box.home, '.context-surf/surf.log')), false);
  });

  it('shows ctx ? for bad input, and logs the cause without the input', () => {
    for (const input of ['', '{"transcript_path": "hunter2', '[]', '{}', '{"transcript_path": 7}'])
      assert.equal(lineOf(input), 'ctx ?');
    assert.equal(lineFor(box.write('notes.jsonl', 'No transcript.\n'), { total_input_tokens: 0 }), 'ctx ?');
    const log = readFileSync(join(box.home, '.context-surf/surf.log'), 'utf8');
    assert.match(log, /statusline: the input is no JSON object/);
    assert.doesNotMatch(log, /hunter2/);
  });
});
