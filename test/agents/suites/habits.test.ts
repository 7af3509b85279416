import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { recorded, toolsOf, typeCommand } from '../rig/mcp';
import { endProcessesOf, FOR_A_TERMINAL, VERDICT } from '../rig/transfers';
import { inTerminal, withClient } from '../rig/world';

const RULE = 'Never touch the migrations';
const OPEN = 'The refund mail is still to do.';
const NEXT = 'Send the mail through the queue';

const transfersIn = (world) => world.surfJson(['handoff', 'transfers']).transfers;
const pendingIn = (world) => world.surfJson(['handoff', 'list']).handoffs;

async function startWork(world, client, options = {}) {
  assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
  const session = await world.open(options, client);
  await toolsOf(client).connected(session);
  await session.say(`Add refunds to the shop. ${RULE}.`, client.shell('echo refunds > cart.js'), OPEN);
  await eventually(() => assert.match(world.surf(['handoff', 'write', '--stdout']).stdout, /refund mail/));
  return session;
}

function handOffBySlash(world, client, session, next) {
  const typed = `${client === CODEX ? '$surf-' : '/surf:'}handoff ${next}`;
  const write = () =>
    recorded(world, typed).then(() => toolsOf(client).call('surf_write_handoff', { nextAction: next }));
  return typeCommand(world, session, typed, 'Call the tool `surf_write_handoff`', write, 'I wrote the handoff.');
}

/** Only the hook can have consumed it: this looks at the folder, and settles nothing. */
const assertConsumed = (world, count) =>
  eventually(() =>
    assert.equal(world.git('ls-files', '-o', '.context-surfing/*.consumed').split('\n').length - 1, count),
  );

function assertFreshWithWork({ messages, text }) {
  assert.equal(messages.filter(({ role }) => role === 'assistant').length, 0, 'The session is not fresh.');
  assert.match(text, new RegExp(`Task: .Add refunds[^]*${RULE}[^]*## Handshake[^]*carry on from \`Next action\``));
}

describe('the habits that people have', () => {
  for (const client of [CLAUDE_CODE, CODEX, COPILOT]) {
    it(
      `a slash command, a commit and a clear carry the work through three sessions of ${client.id}`,
      withClient(client, async (world) => {
        const session = await startWork(world, client);
        assert.match((await handOffBySlash(world, client, session, NEXT)).toolResults.at(-1), /type \/clear/);
        world.git('add', '.');
        world.git('commit', '-m', 'Refunds');
        await session.clear();
        const second = await session.say('Go on, please', VERDICT);
        assertFreshWithWork(second);
        assert.ok(second.text.includes(NEXT) && second.text.includes(OPEN));
        await assertConsumed(world, 1);

        await handOffBySlash(world, client, session, 'Test the mail');
        await session.clear();
        const third = await session.say('Carry on', VERDICT);
        assertFreshWithWork(third);
        assert.ok(third.text.includes('Test the mail'));
        await assertConsumed(world, 2);
        assert.deepEqual(
          [transfersIn(world).map(({ state }) => state), pendingIn(world)],
          [['verified', 'verified'], []],
        );
      }),
    );

    it(
      `a clear alone is a fresh start in ${client.id}, and "continue" after one gets the work`,
      withClient(client, async (world) => {
        const session = await startWork(world, client);
        await session.clear();
        assert.doesNotMatch(
          (await session.say(`Add refunds anew. ${RULE}.`, 'Half of it is done.')).text,
          /refund mail/,
        );
        await session.clear();
        const request = await session.say('Please continue', VERDICT);
        assertFreshWithWork(request);
        assert.match(request.text, /Half of it is done/);
        await assertConsumed(world, 1);
      }),
    );
  }

  for (const [from, to] of [
    [CLAUDE_CODE, CODEX],
    [CODEX, CLAUDE_CODE],
  ]) {
    it(
      `a usage limit in ${from.id} is continued in ${to.id}`,
      withClient([from, to], async (world) => {
        assert.equal(world.surf(['install', to.id, '--yes']).status, 0);
        const source = await startWork(world, from, { env: from.subscriber });
        await source.say('Yes, go ahead', from.usageLimit());
        await eventually(() => assert.match(world.surf(['status']).stdout, /usage limit/));
        const request = await (await world.open({}, to)).say('Please continue', VERDICT);
        assertFreshWithWork(request);
        assert.match(request.text, /reached a usage limit[^]*refund mail/);
        await assertConsumed(world, 1);
      }),
    );
  }

  it(
    'a session that is told to read the handoff inherits its rule, and consumes it',
    withClient([CLAUDE_CODE, CODEX], async (world) => {
      assert.equal(world.surf(['install', 'codex', '--yes']).status, 0);
      await (await startWork(world, CLAUDE_CODE)).end();
      const file = world.surfJson(['handoff', 'write']).path.slice(world.root.length + 1);
      const session = await world.open({}, CODEX);
      assert.match(
        (await session.say(`Continue from ${file}`, CODEX.shell(`cat ${file}`), VERDICT)).text,
        /say HANDOFF VERIFIED/,
      );
      await assertConsumed(world, 1);
      assert.match(world.surf(['rules', 'recite', '--session', session.id]).stdout, new RegExp(RULE));
    }),
  );

  it(
    'the pinned rules reach a new session of Claude Code, and its summary request has them with the job',
    withClient(CLAUDE_CODE, async (world) => {
      await (await startWork(world, CLAUDE_CODE)).end();
      assert.equal(world.surf(['rules', 'add', 'Keep prices in cents']).status, 0);
      const session = await world.open();
      assert.match((await session.say('Add coupons to the cart.')).text, /Active rules: Keep prices in cents/);
      await session.compact();
      const { messages } = world.model.requests.find(({ kind }) => kind === 'compaction');
      assert.match(messages.at(-1).text, /Task: Add coupons to the cart.\nRules: Keep prices in cents/);
    }),
  );

  it(
    "Codex's summary request has the job and the rules, which it was told as its window filled",
    withClient(CODEX, async (world) => {
      const session = await startWork(world, CODEX);
      await session.say('Yes, go ahead', { text: 'Done.', tokens: 200_000 });
      await session.say('Keep going');
      await session.compact();
      const { text } = world.model.requests.find(({ kind }) => kind === 'compaction');
      assert.match(text, new RegExp(`will soon be compacted.*\nTask: Add refunds.*\nRules: ${RULE}`));
    }),
  );

  for (const [client, program] of [
    [CLAUDE_CODE, 'claude'],
    [CODEX, 'codex'],
  ]) {
    it(
      `the warning shows on the screen of ${client.id}`,
      withClient(client, async (world) => {
        FOR_A_TERMINAL[client.id](world);
        world.write('.vscode/settings.json', '{ "contextSurf.contextLimit": 50000 }');
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        // The hooks are approved there.
        if (client === CODEX) await (await world.open()).end();
        // A turn that ends at once may not be on disk when the hook runs, and the warning would wait for the next.
        const full = { tokens: 48_000 };
        const onceRecorded = () => eventually(() => assert.match(world.surf([]).stdout, /ctx thin/));
        world.model.script('Add refunds.', { ...client.shell('ls'), ...full }, () =>
          onceRecorded().then(() => ({ text: OPEN, ...full })),
        );
        const terminal = inTerminal(world, [program, 'Add refunds.']);
        try {
          await eventually(() => assert.match(terminal.screen(), /running ?thin[^]*Type ?[/$]surf[:-]handoff/));
        } finally {
          await endProcessesOf(world);
        }
      }),
    );
  }
});
