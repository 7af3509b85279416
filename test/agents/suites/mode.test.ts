import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CLIENTS } from '../rig/clients';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { withClient } from '../rig/world';

const CHECK = `const [cases, fails] = [Number(process.argv[2]), process.argv[3] === 'failing'];
for (let n = 1; n <= cases; n++) {
  console.log('  ✓ basket case ' + n + ' (3 ms)');
  if (fails && n === cases / 2) console.log('FAIL basket.test.js\\n  AssertionError: expected 41 to equal 42\\n');
}
console.log('Tests: ' + (fails ? '1 failed, ' : '') + cases + ' passed');
process.exitCode = fails ? 3 : 0;
`;

const TASK = 'Round the basket total';
const ADD_TASK = {
  'claude-code': { name: 'TaskCreate', input: { subject: TASK, description: TASK } },
  copilot: {
    name: 'sql',
    input: { description: 'Plan', query: `INSERT INTO todos (id, title) VALUES ('round', '${TASK}')` },
  },
};
const WITH_TASK_TOOLS = { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } };
const RESUMED = /Resuming session\.[^]*Carry on with the open work[^]*Tasks pending: +\[ \] Round the basket total/;

function switchOn(world, client) {
  world.write('check.js', CHECK);
  world.git('add', '.');
  world.git('commit', '-m', 'Add a check');
  for (const args of [
    ['install', client.id, '--yes'],
    ['mode', 'on'],
  ]) {
    const { status, stderr } = world.surf(args);
    assert.equal(status, 0, stderr);
  }
}

/** A client may write its transcript a moment after it answers. */
const recorded = (world, id, pattern) =>
  eventually(() => assert.match(world.surf(['log', '--stdout', '--session', id]).stdout, pattern));

async function sessionWithOpenTask(world, client) {
  switchOn(world, client);
  const session = await world.open(WITH_TASK_TOOLS);
  await session.say('Plan the basket work.', { call: ADD_TASK[client.id] });
  await recorded(world, session.id, /\[ \] Round the basket total/);
  return session;
}

describe('Context Mode', () => {
  for (const client of [CLAUDE_CODE, COPILOT]) {
    it(
      `gives ${client.id} condensed output, and keeps the log`,
      withClient(client, async (world) => {
        switchOn(world, client);
        const session = await world.open();
        // The second is so long that the client hands the hook only its start.
        const commands = ['node check.js 300', 'node check.js 4000', 'seq 2000 | cat > list.log; cat list.log'];
        const { toolResults } = await session.say('Run the checks.', ...commands.map(client.shell));
        const [short, long, content] = toolResults;
        assert.match(short, /COMMAND: node check\.js 300\nSTATUS: {2}exit 0[^]*300 passed/);
        assert.match(long, /COMMAND: node check\.js 4000\nSTATUS: {2}exit 0[^]*4000 passed/);
        assert.doesNotMatch(short, /basket case 150 /);
        assert.match(world.read(/^FULL: +(.+)$/m.exec(short)[1]), /basket case 150 /);
        assert.ok(content.includes(Array.from({ length: 2000 }, (_, index) => index + 1).join('\n')));

        await recorded(world, session.id, /node check\.js 4000 — success/);
        await session.say('Anything else?');
        assert.match(world.read('session.log'), /node check\.js 300 — success/);
        assert.equal(world.git('status', '--porcelain'), '?? list.log\n');
        assert.match(world.surf(['mode']).stdout, /Saved \d\.\d KB of output in /);
      }),
    );

    it(
      `leaves a deny rule of ${client.id} in force`,
      withClient(client, async (world) => {
        switchOn(world, client);
        const args = { 'claude-code': ['--disallowedTools=Bash(touch:*)'], copilot: ['--deny-tool=shell(touch)'] };
        const session = await world.open({ args: args[client.id] });
        const commands = ['touch denied.txt', 'node check.js 300'].map(client.shell);
        const [denied, allowed] = (await session.say('Touch the file, then check.', ...commands)).toolResults;
        assert.match(denied, /denied|permission/i);
        assert.equal(existsSync(join(world.root, 'denied.txt')), false);
        assert.match(allowed, /COMMAND: node check\.js 300/);
      }),
    );

    it(
      `gives a cleared session of ${client.id} the resume text, and none to a session beside it`,
      withClient(client, async (world) => {
        const session = await sessionWithOpenTask(world, client);
        const beside = await world.open();
        assert.doesNotMatch((await beside.say('Explain the readme.')).text, /Resuming session/);

        await session.clear();
        const { text } = await session.say('Go on from here.');
        assert.match(text, RESUMED);
        assert.equal(text.split('Resuming session.').length, 2);
        assert.match(world.read('session.log'), /\[ \] Round the basket total/);
      }),
    );

    it(
      `resumes a session of ${client.id} that was killed`,
      withClient(client, async (world) => {
        await (await sessionWithOpenTask(world, client)).program.kill();
        const { text } = await (await world.open()).say('Go on from here.');
        assert.match(text, RESUMED);
        assert.match(text, /stopped before its work was done/);
      }),
    );
  }

  for (const client of CLIENTS) {
    it(
      `does not resume work that ${client.id} has finished`,
      withClient(client, async (world) => {
        switchOn(world, client);
        const session = await world.open();
        await session.say('List the files.', client.shell('ls'));
        await eventually(() =>
          assert.match(world.surf(['resume', '--session', session.id]).stdout, /No task was left open/),
        );
        await session.end();
        assert.doesNotMatch((await (await world.open()).say('Explain the readme.')).text, /Resuming session/);
      }),
    );
  }

  it(
    'condenses a failing command for copilot, and keeps its exit code',
    withClient(COPILOT, async (world) => {
      switchOn(world, COPILOT);
      const { toolResults } = await (await world.open()).say('Check it.', COPILOT.shell('node check.js 300 failing'));
      assert.match(toolResults[0], /STATUS: {2}exit 3 — failed[^]*expected 41 to equal 42[^]*with exit code 3>/);
    }),
  );

  it(
    'tells codex about surf run, which condenses for it',
    withClient(CODEX, async (world) => {
      switchOn(world, CODEX);
      const session = await world.open();
      const [, program] = /as `(\S+) run -- COMMAND`/.exec((await session.say('Look around.')).text);
      const { toolResults } = await session.say(
        'Check it.',
        CODEX.shell(`${program} run -- node check.js 300 failing`),
      );
      assert.match(toolResults[0], /STATUS: {2}exit 3 — failed[^]*expected 41 to equal 42/);
    }),
  );
});
