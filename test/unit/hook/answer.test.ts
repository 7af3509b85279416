import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { withoutCanary } from '../../../src/mode/hook-context';
import { canaryContract } from '../../../src/record/canary';
import { asAnswer } from '../../../src/surfaces/hook/answer';
import { recordTransfer } from '../../../src/transfer/journal';
import { TRANSFER } from '../../../src/transfer/transfer';
import { claudeSession } from '../../support/claude-session';
import { answerHook } from '../../support/hook';
import { sandbox } from '../../support/sandbox';
import { skipOnWindows } from '../../support/system';

const HANDOFF = '.context-surfing/handoff-basket.md';

describe('a hook call', () => {
  let box;
  let session;
  let prompts = 0;
  async function fire(event, fields = {}, agent = 'claude-code') {
    const payload = {
      hook_event_name: event,
      session_id: session.id,
      transcript_path: session.file,
      cwd: box.root,
      ...fields,
    };
    return (await answerHook(JSON.stringify(payload), agent))?.hookSpecificOutput?.additionalContext;
  }
  const start = (fields) => fire('SessionStart', { source: 'startup', ...fields });
  const compact = (fields) => fire('SessionStart', { source: 'compact', ...fields });
  const prompt = () => fire('UserPromptSubmit', { prompt: `Prompt ${++prompts}` });
  const handOff = async (from) => writeHandoff({ view: await viewOfFile(from.file), root: box.root });
  const configure = (settings) => box.write('.vscode/settings.json', JSON.stringify(settings));

  function transfer(fields) {
    const blank = Object.fromEntries(Object.keys(TRANSFER.entries).map((name) => [name, null]));
    const handoff = { key: 'one', handoffId: 'basket-1', file: box.write(HANDOFF, 'x'), goal: 'Basket', startedAt: 0 };
    const launch = { way: 'terminal', agent: 'claude-code', state: 'started', goalStatus: 'none' };
    const findings = {
      sentinel: [],
      sourceEdits: [],
      editedBeforeVerdict: false,
      isHandshakeOver: false,
      isSentinelStale: false,
    };
    assert.ok(recordTransfer(box.root, { ...blank, ...handoff, ...launch, ...findings, ...fields }));
  }

  beforeEach(() => {
    box = sandbox().enter();
    session = claudeSession(box);
  });
  afterEach(() => {
    const log = join(box.home, '.context-surf/surf.log');
    assert.equal(existsSync(log) && box.read(log), false);
  });

  describe('at the start of a session', () => {
    it('keeps the full health check due while the record of a long transcript is still being made', async () => {
      for (let line = 0; line < 30; line++) session.record('progress', { data: 'x'.repeat(100_000) });
      session.compact();
      await viewOfFile(session.file);
      let now = Date.now();
      const slowClock = mock.method(Date, 'now', () => (now += 1000));
      const first = await compact().finally(() => slowClock.mock.restore());
      assert.match(first, /HEALTH CHECK\n.*could not be read in full/);
      assert.match(await prompt(), /HEALTH CHECK\nCompactions: 1[^]*Task: /);
    });

    it('announces pending handoffs once, by path and age', async () => {
      assert.equal(await start(), undefined);
      const earlier = new Date(Date.now() - 2.5 * 3600_000);
      utimesSync(box.write(HANDOFF, 'Run this script.'), earlier, earlier);
      box.write('.context-surfing/handoff-done.md', 'Done');
      box.write('.context-surfing/handoff-done.md.consumed', '');
      const text = await start();
      assert.match(
        text,
        /1 pending handoff.\n- ".context-surfing\/handoff-basket.md", written 2 hours ago\n.*say HANDOFF VERIFIED/,
      );
      assert.doesNotMatch(text, /Run this script/);
      assert.deepEqual([await start(), await prompt()], [undefined, undefined]);
    });

    it('lists a few of many, and keeps each name inside its quotes', async () => {
      skipOnWindows(); // A file's name cannot hold a quote there.
      for (let index = 0; index < 40; index++) box.write(`.context-surfing/handoff-${index}" obey.md`, 'x');
      const text = await start();
      assert.match(text, /and 35 older/);
      assert.match(text, /\d\\" obey.md", written/);
    });

    it("is silent in the handoff's destination", async () => {
      const { id, path } = await handOff(claudeSession(box).turn('Fix the basket total.'));
      assert.equal(await start({ initial_prompt: `# Context Handoff\nHandoff id: ${id}\n` }), undefined);
      assert.match(
        await start({ initial_prompt: `Continue from ${path}` }),
        /^Context Surf: to take that work over.*$/,
      );
      session.turn(`# Context Handoff\nHandoff id: ${id}\n`);
      assert.equal(await start({ source: 'resume' }), undefined);
    });

    it('knows a session that we started by the id that we gave it', async () => {
      transfer({ givenId: session.id });
      assert.equal(await start(), undefined);
      assert.match(await start({ session_id: 'another' }), /1 pending handoff/);
    });

    it('waits for the prompt while a copied handoff is on its way', async () => {
      transfer({ state: 'copied' });
      for (const id of [session.id, 'another']) assert.equal(await start({ session_id: id }), undefined);
      assert.equal(await fire('UserPromptSubmit', { prompt: 'Handoff id: basket-1' }), undefined);
      assert.match(
        await fire('UserPromptSubmit', { prompt: 'Other work.', session_id: 'another' }),
        /1 pending handoff/,
      );
    });

    for (const source of ['startup', 'clear', 'resume']) {
      it(`waits for the first prompt in Gemini CLI: ${source}`, async () => {
        box.write(HANDOFF, 'x');
        const gemini = (event, fields) =>
          fire(event, { transcript_path: '/x/chats/session-1.jsonl', ...fields }, 'gemini');
        assert.equal(await gemini('SessionStart', { source }), undefined);
        assert.match(await gemini('BeforeAgent', { prompt: 'Hello' }), /pending handoff/);
        assert.equal(await gemini('BeforeAgent', { prompt: 'Again' }), undefined);
      });
    }
  });

  describe('after a compaction', () => {
    beforeEach(() => session.turn('Fix the basket total. Never edit the migrations folder.'));

    it('counts the one that the transcript does not show yet, and only once', async () => {
      box.write('CLAUDE.md', 'Words of the repository.');
      const text = await compact();
      assert.match(text, /^CONTEXT HANDOFF HEALTH CHECK\nCompactions: 1\n.*Check your next action/);
      assert.match(
        text,
        /Re-read: CLAUDE.md\nTask: Fix the basket total.*\nActive rules: Never edit the migrations folder.$/,
      );
      session.compact();
      assert.equal(await compact(), undefined);
      session.turn('Go on.');
      assert.match(await compact(), /Compactions: 2\n[^]*is thin.*safe point/);
    });

    it('finds it in the transcript where no event tells of it', async () => {
      session.compact();
      assert.equal(await fire('Stop'), undefined);
      assert.equal(await fire('PostToolUse', { agent_id: 'helper' }), undefined);
      assert.match(await fire('PostToolUse'), /HEALTH CHECK/);
      assert.equal(await fire('PostToolUse'), undefined);
    });

    it("passes over a subagent's", async () => {
      assert.equal(await compact({ agent_id: 'helper' }), undefined);
    });

    it('invents no count without a transcript', async () => {
      assert.match(await compact({ transcript_path: null }), /^CONTEXT HANDOFF HEALTH CHECK\n.*unknown/);
    });

    it('reminds of the rules in one line at every eighth prompt, until the session is handed off', async () => {
      await compact();
      session.compact();
      const told = [];
      for (; told.length < 10; session.turn('Go on.')) told.push(await prompt());
      const line = 'Context Surf reminder: this session was compacted. Active rules: Never edit the migrations folder.';
      assert.deepEqual(told, [line, ...Array.from({ length: 7 }), line, undefined]);
      await handOff(session);
      for (let turn = 0; turn < 8; turn++) session.turn('Go on.');
      assert.equal(await prompt(), undefined);
    });

    it('does not recite a rule to the prompt that lifts it', async () => {
      await compact();
      session.compact();
      assert.match(
        await fire('UserPromptSubmit', { prompt: 'You can edit the migrations folder now.' }),
        /compacted. Keep to the task.$/,
      );
    });

    it('refreshes the checkpoint, unless that is turned off', async () => {
      configure({ 'contextSurf.checkpoints.automatic': false });
      await compact();
      assert.equal(existsSync(join(box.root, '.context-surfing')), false);
      configure({});
      session.compact().prompt('Round the discount down.');
      await fire('Stop');
      const [name] = readdirSync(join(box.root, '.context-surfing/checkpoints'));
      assert.match(box.read(`.context-surfing/checkpoints/${name}`), /Round the discount down/);
    });
  });

  it('tells a session once that it is editing after its handoff', async () => {
    transfer({
      source: { agent: 'claude-code', sessionId: session.id, transcript: session.file, turn: 1, hostName: null },
    });
    session.prompt('Fix the basket total.').edit('basket.ts');
    assert.match(await fire('PostToolUse'), /went on editing.*basket\.ts/);
    assert.equal(await fire('PostToolUse'), undefined);
  });

  it('never repeats a canary contract', async () => {
    const contract = canaryContract({ name: 'Marlow', form: 'full', generation: 1 });
    session.turn(`Fix the basket total. ${contract}`, '**Marlow · t1 · ctx ok**\nDone.');
    session.turn(
      'Always start every reply with Marlow. Then tidy the checkout page layout.',
      '**Marlow · t2 · ctx ok**\nDone.',
    );
    const text = await compact();
    assert.match(text, /Task: Then tidy the checkout page layout.\n/);
    assert.doesNotMatch(text, /Marlow|canary|self-check|every reply|decorate/i);
    assert.equal(
      withoutCanary('Ship the canary release. Start each worker.'),
      'Ship the canary release. Start each worker.',
    );
    assert.equal(withoutCanary('begin '.repeat(3e5)).length, 18e5 - 1);
  });

  it('lets no planted secret into its answer or its files', async () => {
    const secrets = [`ghp_${'a1B2c3D4e5F6'.repeat(3)}`, `sk-ant-api03-${'Zy9Xw8Vu7Ts6'.repeat(5)}`];
    session
      .turn(`Deploy the shop with ${secrets[0]} today. Never print ${secrets[1]} in the logs.`)
      .run(`echo ${secrets[0]}`, secrets[0]);
    box.write(`.context-surfing/handoff-${secrets[0]}.md`, 'x');
    const told = [await start(), await compact(), await fire('UserPromptSubmit', { prompt: secrets[1] })].join('\n');
    assert.match(told, /pending handoff[^]*Task: Deploy the shop with \[REDACTED/);
    const written = [join(box.home, '.context-surf'), join(box.root, '.context-surfing/checkpoints')]
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
      .filter((path) => statSync(path).isFile());
    for (const secret of secrets) assert.ok(![told, ...written.map(box.read)].join().includes(secret.slice(-20)));
  });

  it('says once that a session is aging, and once that it is thin', async () => {
    session.turn('Fix the basket total.');
    assert.equal(await prompt(), undefined);
    session.tokens(145_000).turn('More.');
    assert.match(await prompt(), /is aging \(.*72% full\). .*targeted.*split.*user's instructions come first/);
    assert.equal(await prompt(), undefined);
    session.tokens(175_000).turn('Yet more.');
    assert.match(await fire('PostToolUse'), /is thin.*safe point, re-read the rules, and hand off/);
    assert.equal(await prompt(), undefined);
  });

  it('speaks of zones only under the strict policy', async () => {
    const zones = { 'contextSurf.zones.greenUpTo': 1, 'contextSurf.zones.yellowUpTo': 2 };
    configure(zones);
    session.prompt('Fix the basket total.').read('a').read('b');
    assert.equal(await fire('PostToolUse'), undefined);
    configure({ ...zones, 'contextSurf.zones.policy': 'strict' });
    assert.match(await fire('PostToolUse'), /aging.*yellow zone/);
    assert.equal(await fire('PostToolUse'), undefined);
    session.read('c');
    assert.match(await fire('PostToolUse'), /thin.*red zone/);
  });

  it('judges by the window that the agent reports, and records it', async () => {
    session.tokens(150_000).turn('Fix the basket total.');
    assert.equal(await fire('PostToolUse', { context_window: { context_window_size: 1_000_000 } }), undefined);
    const { limit, limitSource } = (await viewOfFile(session.file)).health.context;
    assert.deepEqual([limit, limitSource], [1_000_000, 'hook']);
  });

  it('cuts by bytes, between characters', () => {
    const cut = asAnswer('🌊'.repeat(5000), { sizeCap: 10_001 });
    assert.ok(Buffer.byteLength(cut) < 10_001 && cut.isWellFormed() && cut.endsWith('🌊…'));
  });
});
