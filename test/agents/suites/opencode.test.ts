import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readSession } from '../../../src/record/read-session';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { OPENCODE } from '../rig/opencode';
import {
  assertArrivedWhole,
  CHECK,
  endProcessesOf,
  handOff,
  HANDSHAKE,
  surf,
  transferOf,
  VERDICT,
} from '../rig/transfers';
import { surfInTerminal, withClient } from '../rig/world';

const connect = (world) => assert.match(world.surf(['install', 'opencode', '--yes']).stdout, /OpenCode is connected/);
const statusOf = (world, { id }) => world.surfJson(['status', '--session', id]).sessions[0];
const timesIn = (text, part) => text.split(part).length - 1;

describe('the real OpenCode', () => {
  it(
    'hands off to Claude Code, and receives a handoff back',
    withClient([OPENCODE, CLAUDE_CODE], async (world) => {
      const { source, file } = await handOff(world, OPENCODE);
      assert.match(world.read(file), /VERIFIED.*node --test check\.js/);
      await source.end();
      world.model.script(HANDSHAKE, CLAUDE_CODE.shell(CHECK), VERDICT);
      const there = await surf(world, 'handoff', 'resume', file, '--agent', 'claude-code');
      assert.equal(there.status, 0, there.output);
      assertArrivedWhole(world, transferOf(world));

      const claude = await world.open({ resume: transferOf(world).destination.sessionId }, CLAUDE_CODE);
      await claude.say('Now add the tax to the cart totals.', 'The tax is half done.');
      await claude.end();
      const back = world.surfJson(['handoff', 'write', '--session', claude.id]).path;
      world.model.requests.length = 0;
      world.model.script(HANDSHAKE, OPENCODE.shell(CHECK), VERDICT);
      const here = await surf(world, 'handoff', 'resume', back, '--agent', 'opencode');
      assert.equal(here.status, 0, here.output);
      const transfer = transferOf(world);
      assertArrivedWhole(world, transfer);
      assert.match(world.read(transfer.backup), /add the tax/);
      assert.deepEqual([transfer.file, transfer.sentinelRun], [back, 'ran']);
      assert.match(transfer.destination.key, /^opencode:ses_/);
      assert.notEqual(transfer.destination.sessionId, source.id);
    }),
  );

  it(
    'receives a handoff in its terminal interface',
    withClient([CLAUDE_CODE, OPENCODE], async (world) => {
      const { source, file } = await handOff(world, CLAUDE_CODE);
      await source.end();
      world.model.script(HANDSHAKE, VERDICT);
      const terminal = surfInTerminal(world, ['handoff', 'resume', file, '--agent', 'opencode']);
      try {
        await eventually(() => assert.ok(existsSync(`${file}.consumed`), terminal.screen().slice(-2000)));
        await eventually(() => assertArrivedWhole(world, transferOf(world)));
      } finally {
        await endProcessesOf(world);
      }
    }),
  );

  it(
    'once connected, is reminded after a compaction, has the tools, and carries its work over a new session',
    withClient(OPENCODE, async (world) => {
      const settings = world.read(`${world.home}/.config/opencode/opencode.json`);
      connect(world);
      const session = await world.open();
      const first = 'Fix the basket total, which drops the voucher ZEBRA. Never edit the migrations folder.';
      const { toolResults } = await session.say(first, OPENCODE.shell('echo "$SURF_OPENCODE_SESSION"'), 'I looked.');
      assert.equal(toolResults[0].trim(), session.id);
      await session.compact();
      assert.match(world.model.requests.find(({ kind }) => kind === 'compaction').text, /^Rules: Never edit/m);
      const recall = OPENCODE.tool('surf_recall', { question: 'Which voucher is dropped?' });
      const second = await session.say('Carry on with the rounding.', OPENCODE.tool('surf_status'), recall, 'Rounded.');
      assert.equal(timesIn(second.text, 'CONTEXT HANDOFF HEALTH CHECK'), 1);
      assert.match(second.toolResults[0], new RegExp(`t2 · ctx aging[^]*${session.id}`));
      assert.match(second.toolResults[1], /ZEBRA/);
      const { context, lastPrompt, compactions } = statusOf(world, session);
      assert.deepEqual([context.tokens, context.limit, compactions], [12_000, 128_000, 1]);
      assert.equal(lastPrompt, 'Carry on with the rounding.');

      const write = OPENCODE.tool('surf_write_handoff', { nextAction: 'send the mail' });
      world.model.script('Call the tool `surf_write_handoff`', write, 'It is written.');
      await session.type('/surf-handoff send the mail');
      const [{ path, task }] = world.surfJson(['handoff', 'list']).handoffs;
      assert.match(task, /^Fix the basket total/);
      assert.doesNotMatch(world.read(path), /Only if that tool is missing/);

      await session.clear();
      const fresh = await session.say('continue', VERDICT);
      assert.equal(timesIn(fresh.text, HANDSHAKE), 1);
      assert.match(fresh.text, /send the mail/);
      await eventually(() => assert.ok(existsSync(`${path}.consumed`)));
      assert.ok(!existsSync(`${world.home}/.context-surf/surf.log`));

      assert.match(world.surf(['uninstall', 'opencode', '--yes']).stdout, /OpenCode is disconnected/);
      assert.equal(world.read(`${world.home}/.config/opencode/opencode.json`), settings);
      assert.ok(!existsSync(`${world.home}/.config/opencode/plugins`));
    }),
  );

  it(
    'is read right when the user answers, refuses and interrupts, and when its model fails',
    withClient(OPENCODE, async (world) => {
      world.write('opencode.json', JSON.stringify({ permission: { bash: { '*': 'allow', 'git push*': 'ask' } } }));
      const session = await world.enter().open();
      const read = () => readSession(statusOf(world, session).transcript).session;
      const options = ['VAT', 'None'].map((label) => ({ label, description: label }));
      const question = {
        call: { name: 'question', input: { questions: [{ question: 'Which tax?', header: 'Tax', options }] } },
      };
      const first = session.say('Add the tax.', question, OPENCODE.shell('git push'), 'I will not push.');
      await session.answer('question', { answers: [['VAT']] });
      await session.answer('permission', { reply: 'reject', message: 'Never push to main.' });
      await first;
      assert.deepEqual(
        read().prompts.map(({ via, text }) => `${via}: ${text}`),
        ['prompt: Add the tax.', 'answer: VAT', 'rejection: Never push to main.'],
      );

      const second = session.say('Publish it.', OPENCODE.shell('git push --tags'));
      await session.answer('permission', { reply: 'reject' });
      await second;
      assert.equal(read().activity, 'interrupted');

      const third = session.say('Wait for the build.', OPENCODE.shell('sleep 600'));
      await eventually(() => assert.equal(read().running.length, 1));
      await session.post('abort');
      await third;
      assert.deepEqual([read().activity, read().running], ['interrupted', []]);
      assert.deepEqual(
        read().actions.map(({ outcome }) => outcome),
        ['denied', 'denied', 'interrupted'],
      );

      await session.say('Try again.', { error: { status: 400, body: { error: { message: 'No such model.' } } } });
      assert.deepEqual([read().turns, read().activity, read().error], [4, 'failed', 'No such model.']);
    }),
  );

  it(
    'gets condensed output in Context Mode, and keeps its exit code',
    withClient(OPENCODE, async (world) => {
      connect(world);
      world.surf(['mode', 'on']);
      const passing = 'for (let n = 0; n < 200; n++) test(`case ${n}`, () => {});';
      world.write(
        'check.js',
        `const test = require('node:test');\n${passing}\ntest('rounds', () => { throw new Error('off by a cent'); });`,
      );
      const session = await world.open();
      const [output] = (await session.say('Run the tests.', OPENCODE.shell(CHECK), 'One fails.')).toolResults;
      assert.match(output, /off by a cent/);
      assert.doesNotMatch(output, /case 100/);
      assert.deepEqual(statusOf(world, session).commands, [{ command: CHECK, exitCode: 1 }]);
    }),
  );
});
