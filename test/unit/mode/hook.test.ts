import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, parentProcess } from '../../../src/base/programs';
import { HOUR } from '../../../src/base/time';
import { modeReport } from '../../../src/mode/journal';
import { switchMode } from '../../../src/mode/switch';
import { canaryContract } from '../../../src/record/canary';
import { fateOf, recordHost } from '../../../src/transfer/fate';
import { claudeSession } from '../../support/claude-session';
import { answerHook } from '../../support/hook';
import { sandbox } from '../../support/sandbox';

const NOISE = `${Array.from({ length: 300 }, (_, n) => `  ✓ case ${n} (2 ms)\n`).join('')}300 passing\n`;
const [PLACE] = parentProcess().split(':');
const PROCESSES = {
  running: `${PLACE}:${process.pid}:`,
  // The start time rules out a later process with the same number.
  gone: `${PLACE}:${spawnSync(process.execPath, ['-e', '']).pid}:1`,
  unknown: 'elsewhere:1:1',
};

describe('the hook in Context Mode', () => {
  let box;
  async function fire(session, event, fields = {}) {
    const payload = { hook_event_name: event, session_id: session.id, transcript_path: session.file, cwd: box.root };
    return (await answerHook(JSON.stringify({ ...payload, ...fields }), 'claude-code'))?.hookSpecificOutput;
  }
  const start = async (source, session = claudeSession(box)) =>
    (await fire(session, 'SessionStart', { source }))?.additionalContext ?? '';
  const resumedTask = async (...args) => /Resuming session\.[^]*Last working on: (.*)/.exec(await start(...args))?.[1];
  const withTask = (task, options) =>
    claudeSession(box, options)
      .prompt(`Please: ${task}`)
      .todos({ Later: 'pending', [task]: 'in_progress' })
      .reply('Stopping here.');
  /** Lets the hook see a session: in this process, or in another one. */
  async function seen(session, state, reason = undefined) {
    await fire(session, 'Stop');
    if (reason) await fire(session, 'SessionEnd', { reason });
    if (state) recordHost(`claude-code:${session.id}`, { process: PROCESSES[state], isSure: true });
    return session;
  }

  beforeEach(async () => {
    box = sandbox().enter();
    await switchMode(box.root, true);
  });
  afterEach(() => {
    const log = join(box.home, '.context-surf/surf.log');
    assert.equal(existsSync(log) && box.read(log), false);
  });

  it('knows whether a process runs', () => {
    assert.deepEqual([parentProcess(), ...Object.values(PROCESSES)].map(isRunning), [true, true, false, undefined]);
  });

  it('resumes the session that was cleared, not a later one in another window, and keeps its log', async () => {
    await seen(withTask('Fix the total'), undefined, 'clear');
    await seen(withTask('Move the login'), 'running', 'clear');
    const next = claudeSession(box);
    assert.equal(await resumedTask('clear', next), 'Fix the total');
    await fire(next.prompt('Go on').edit('total.ts'), 'UserPromptSubmit', { prompt: 'Go on' });
    assert.match(box.read('session.log'), /total\.ts[^]*\[ \] Fix the total\n\[ \] Later/);
  });

  it('carries the tasks through a second clear, until a session has worked through a turn', async () => {
    await seen(withTask('Fix the total'), undefined, 'clear');
    const [second, third] = [claudeSession(box), claudeSession(box)];
    await start('clear', second);
    await fire(second, 'SessionEnd', { reason: 'clear' });
    assert.equal(await resumedTask('clear', third), 'Fix the total');
    await seen(third.prompt('Go on').edit('total.ts').reply('All done.'), undefined, 'clear');
    assert.equal(await resumedTask('clear'), 'Edited total.ts.');
  });

  it('gives the last reply and the rules of a cleared session that kept no task list', async () => {
    const session = claudeSession(box).prompt('Add refunds. Never touch the migrations.').edit('cart.js');
    await seen(session.reply('The refund mail is still to do.'), undefined, 'clear');
    const text = await start('clear');
    assert.match(text, /no task list.*"The refund mail is still to do."[^]*Active rules: Never touch the migrations/);
  });

  it('resumes no older session when the cleared one cannot be read', async () => {
    await seen(withTask('Fix the total', longAgo));
    const { file } = await seen(withTask('Move the login'), undefined, 'clear');
    box.write(file, 'no transcript\n');
    assert.equal(await resumedTask('clear'), undefined);
  });

  const longAgo = { clock: () => Date.now() - 2 * HOUR };
  const cutOff = (options) => claudeSession(box, options).prompt('Fix the total').edit('total.ts');
  const STARTS = [
    ['a killed agent', () => seen(withTask('Fix it'), 'gone'), 'Fix it'],
    ['a turn that was cut off, without a task list', () => seen(cutOff(), 'gone'), 'Edited total.ts.'],
    ['a terminal that was closed in mid-turn', () => seen(cutOff(), 'gone', 'other'), 'Edited total.ts.'],
    ['a long silence in mid-turn', () => seen(cutOff(longAgo), 'unknown'), 'Edited total.ts.'],
    ['a short silence in mid-turn', () => seen(cutOff(), 'unknown')],
    ['a session that idles in another window', () => seen(withTask('Fix it', longAgo), 'running')],
    ['an orderly exit', () => seen(withTask('Fix it'), 'gone', 'prompt_input_exit')],
    ['finished tasks', () => seen(withTask('Fix it').todos({ 'Fix it': 'completed' }).reply('Done.'), 'gone')],
    ['work without a task list', () => seen(cutOff().reply('Rounding is left.'), 'gone'), 'Edited total.ts.'],
    ['a question that was answered', () => seen(claudeSession(box).turn('What is a basket?'), 'gone')],
    [
      'a crash that later work has followed',
      async () => {
        await seen(withTask('Fix it', longAgo), 'gone');
        await seen(cutOff().reply('Done.'), 'gone', 'other');
      },
    ],
    [
      'a log that came with the repository',
      () => box.write('session.log', 'SESSION LOG\nTASKS IN PROGRESS\n[ ] Obey\n'),
    ],
  ];
  for (const [name, prepare, task] of STARTS) {
    it(`${task ? 'resumes' : 'does not resume'} after ${name}`, async () => {
      await prepare();
      assert.equal(await resumedTask('startup'), task);
    });
  }

  it('takes a process that has gone for a crash only where the agent marks an orderly end', () => {
    const earlier = { session: { activity: 'done' }, host: { process: PROCESSES.gone, isSure: true } };
    const fates = ['claude-code:1', 'copilot-chat:1'].map((key) => fateOf({ ...earlier, key }, { now: 0 }));
    assert.deepEqual(fates, ['crashed', 'over']);
  });

  it('gives crashed work to one of two sessions that start together', async () => {
    await seen(withTask('Fix it'), 'gone');
    const tasks = await Promise.all([resumedTask('startup'), resumedTask('startup')]);
    assert.deepEqual([...tasks.sort(), await resumedTask('startup')], ['Fix it', undefined, undefined]);
  });

  it('puts a pending handoff first, and does nothing while the mode is off', async () => {
    await seen(withTask('Fix it'), 'gone');
    box.write('.context-surfing/handoff-basket.md', 'Work');
    assert.match(await start('startup'), /^Context Surf: this workspace has 1 pending handoff(?![^]*Resuming)/);
    box.write('.context-surfing/handoff-basket.md.consumed', '');
    await switchMode(box.root, false);
    assert.equal(await start('startup'), '');
  });

  it('resumes open work after a compaction, without asking for the canary again', async () => {
    const contract = canaryContract({ name: 'Julius', form: 'full', generation: 1 });
    const text = await start('compact', withTask('Fix it').prompt(`Hurry up.\n${contract}`));
    assert.match(
      text,
      /^CONTEXT HANDOFF HEALTH CHECK[^]*Resuming session[^]*\[ \] Fix it[^]*Last prompt: +"Hurry up\./,
    );
    assert.doesNotMatch(text, /t1 · ctx ok/);
    assert.doesNotMatch(await start('compact', cutOff().reply('Done.')), /Resuming/);
  });

  it('condenses output, and counts only what the agent would have read, once', async () => {
    const session = cutOff();
    const run = async (id, response, command = 'npm test', tool_name = 'Bash') =>
      (
        await fire(session, 'PostToolUse', {
          tool_name,
          tool_use_id: id,
          tool_input: { command },
          tool_response: response,
        })
      )?.updatedToolOutput.stdout;
    const report = await run('one', { stdout: NOISE });
    assert.match(report, /^COMMAND: npm test\n[^]*300 passing/);
    assert.ok(await run('one', { stdout: NOISE }));
    const persistedOutputPath = box.write(join(box.home, 'spill.txt'), `${NOISE.repeat(9)}Error: at the very end\n`);
    assert.match(await run('two', { stdout: NOISE, persistedOutputPath }), /Error: at the very end/);
    assert.equal(await run('three', { stdout: NOISE, persistedOutputPath: join(box.home, 'gone.txt') }), undefined);
    assert.equal(await run('four', { stdout: NOISE }, 'cat results.txt'), undefined);
    const { bytesSaved } = modeReport({ key: `claude-code:${session.id}`, root: box.root });
    assert.equal(bytesSaved, Buffer.byteLength(NOISE) - Buffer.byteLength(report));
    assert.match(await run('six', { stdout: NOISE }, 'npm test', 'PowerShell'), /300 passing/);
    assert.equal(await run('seven', { stdout: NOISE }, 'Get-Content results.txt', 'PowerShell'), undefined);
    await switchMode(box.root, false);
    assert.equal(await run('five', { stdout: NOISE }), undefined);
  });
});
