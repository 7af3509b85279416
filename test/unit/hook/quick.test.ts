import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { agentById } from '../../../src/agents/list';
import { reportSignal } from '../../../src/anchor/drift';
import { viewOfFile } from '../../../src/health/sessions';
import { isQuiet } from '../../../src/surfaces/hook/quick';
import { claudeSession } from '../../support/claude-session';
import { answerHook } from '../../support/hook';
import { PROJECT, sandbox } from '../../support/sandbox';

const payloadOf = (box, { id, file }, event, fields) => ({
  hook_event_name: event,
  session_id: id,
  transcript_path: file,
  cwd: box.root,
  ...fields,
});

describe("the hook's quick answer", () => {
  const home = process.env.SURF_HOME;
  afterEach(() => (home === undefined ? delete process.env.SURF_HOME : (process.env.SURF_HOME = home)));

  const tool = (act) => (session, fire) => (act(session), fire('PostToolUse'));
  const times = (count, step) => async (session, fire) => {
    for (let done = 0; done < count; done++) await step(session, fire);
  };
  const nextTurn = (reply, prompt, isStopped, isWrittenFirst) => async (session, fire) => {
    session.reply(reply);
    if (isStopped) await fire('Stop');
    if (isWrittenFirst) session.prompt(prompt);
    await fire('UserPromptSubmit', { prompt });
    if (!isWrittenFirst) session.prompt(prompt);
  };
  const said = fc.constantFrom('Done.', 'Done.', 'Done.', 'Ann · t1 · ctx ok', 'Ann · t2 · ctx thin', 'CANARY TRIPPED');
  const asked = fc.constantFrom('Add the totals.', 'Go on.', 'Now the coupons.', 'I told you to stop.');
  const step = fc.oneof(
    fc.integer({ min: 1, max: 5 }).map((count) =>
      times(
        count,
        tool((session) => session.read('a.js')),
      ),
    ),
    fc.constantFrom(30, 100, 139, 141, 150, 160, 175, 230).map((k) => tool((s) => s.tokens(k * 1000).edit('a.js'))),
    fc.integer({ min: 1, max: 4 }).map((count) =>
      times(
        count,
        tool((s) => s.run('npm test', '1 failing', 1)),
      ),
    ),
    fc.integer({ min: 1, max: 3 }).map((count) =>
      times(
        count,
        tool((s) => s.missEdit('a.js')),
      ),
    ),
    fc.constantFrom(
      tool((s) => s.run('npm test', '3 passing')),
      tool((s) => s.run('npm test | tail', 'panic: no')),
      tool((s) => s.compact().read('a.js')),
    ),
    said.map((text) => tool((s) => s.remark(text).read('a.js'))),
    fc.boolean().map((isStopped) => times(9, nextTurn('Done.', 'Go on.', isStopped, false))),
    fc.tuple(said, asked, fc.boolean(), fc.boolean()).map((choices) => nextTurn(...choices)),
  );

  it('says what a full call says, at every call of any session', async () => {
    const counts = { quick: 0, spoken: 0, all: 0 };
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 4, maxLength: 10 }),
      fc.boolean(),
      async (steps, isStrict) => {
        const box = sandbox();
        const zones = { 'contextSurf.zones.greenUpTo': 8, 'contextSurf.zones.yellowUpTo': 14 };
        if (isStrict)
          box.write('.vscode/settings.json', JSON.stringify({ 'contextSurf.zones.policy': 'strict', ...zones }));
        const session = claudeSession(box, { model: 'claude-sonnet-4-5' }).prompt(
          'Fix the basket total. Never edit the migrations.',
        );
        async function fire(event, fields) {
          const payload = payloadOf(box, session, event, fields);
          process.env.SURF_HOME = join(box.home, 'always-full');
          const expected = await answerHook(JSON.stringify(payload), 'claude-code');
          process.env.SURF_HOME = join(box.home, 'quick');
          const quick = isQuiet(payload, 'claude-code', agentById);
          assert.deepEqual(quick ? undefined : await answerHook(JSON.stringify(payload), 'claude-code'), expected);
          Object.assign(counts, {
            quick: counts.quick + quick,
            spoken: counts.spoken + !!expected,
            all: counts.all + 1,
          });
        }
        await fire('UserPromptSubmit', { prompt: 'Fix the basket total.' });
        for (const act of steps) await act(session, fire);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 40 });
    assert.ok(counts.quick > counts.all / 4 && counts.spoken > 20, JSON.stringify(counts));
  });

  it('gives way when a signal is reported or a setting changes', async () => {
    const box = sandbox();
    const session = claudeSession(box).turn('Fix the basket total.');
    const payload = payloadOf(box, session, 'PostToolUse');
    const changes = [
      async () => reportSignal(await viewOfFile(session.file), 'hedging'),
      () => box.write('.vscode/settings.json', '{ "contextSurf.contextLimit": 21000 }'),
    ];
    for (const change of changes) {
      await answerHook(JSON.stringify(payload), 'claude-code');
      assert.ok(isQuiet(payload, 'claude-code', agentById));
      await change();
      assert.equal(isQuiet(payload, 'claude-code', agentById), false);
    }
  });

  it('keeps no limits whose paths would show a secret', async () => {
    const box = sandbox();
    const session = claudeSession(box).turn('Fix the basket total.');
    const file = box.write(`ghp_${'a1B2'.repeat(9)}/session.jsonl`, box.read(session.file));
    const payload = payloadOf(box, { ...session, file }, 'PostToolUse');
    await answerHook(JSON.stringify(payload), 'claude-code');
    assert.equal(isQuiet(payload, 'claude-code', agentById), false);
  });

  it('needs none of the full bundle', () => {
    const box = sandbox();
    const folder = join(box.home, 'hook');
    cpSync(join(PROJECT, 'dist/hook'), folder, { recursive: true });
    const session = claudeSession(box).turn('Fix the basket total.').compact().prompt('Go on.').read('a.js');
    const fire = (event, fields) => {
      const input = JSON.stringify(payloadOf(box, session, event, fields));
      return spawnSync(process.execPath, [join(folder, 'main.js'), 'claude-code'], {
        input,
        env: box.env,
        encoding: 'utf8',
      });
    };
    assert.match(fire('UserPromptSubmit', { prompt: 'Go on.' }).stdout, /HEALTH CHECK/);
    session.reply('Done.').prompt('Round it.');
    assert.match(fire('UserPromptSubmit', { prompt: 'Round it.' }).stdout, /reminder/);
    rmSync(join(folder, 'answer.js'));
    rmSync(join(box.home, '.context-surf/hook-runs'), { recursive: true });
    session.read('b.js');
    assert.deepEqual(
      [fire('PostToolUse').stdout, existsSync(join(box.home, '.context-surf/hook-runs/claude-code'))],
      ['', true],
    );
    session.reply('Done.').prompt('Add coupons.');
    const { status, stdout } = fire('UserPromptSubmit', { prompt: 'Add coupons.' });
    assert.deepEqual([status, stdout, existsSync(join(box.home, '.context-surf/surf.log'))], [0, '', false]);
  });
});
