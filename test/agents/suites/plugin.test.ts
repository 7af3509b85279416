import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { PROJECT } from '../../support/sandbox';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { COPILOT_IN_TERMINAL } from '../rig/copilot';
import { recorded, toolsOf, typeCommand } from '../rig/mcp';
import { processesOf } from '../rig/transfers';
import { withClient } from '../rig/world';

const CLIENTS = [CLAUDE_CODE, CODEX, COPILOT_IN_TERMINAL];
const PENDING = '.context-surfing/handoff-basket-20260102-030405.md';
const timesIn = (text, part) => text.split(part).length - 1;
const diagnosisOf = (world, { id }) => world.surfJson(['doctor']).agents.find(({ agent }) => agent === id);

async function run(world, command) {
  const program = world.start('sh', ['-c', command]);
  assert.equal(await program.end(), 0, program.output);
}

/** Types the commands that `surf plugin` shows. */
async function addPlugin(world, { id }) {
  await run(
    world,
    world
      .surfJson(['plugin'])
      .agents.find(({ agent }) => agent === id)
      .commands.join(' && '),
  );
}

/** The hook tells of a pending handoff once, and the command has the server write one in this workspace. */
async function assertWorks(world, client, { ofPlugin = true, prefix = client === CODEX ? '$surf:' : '/surf:' } = {}) {
  const { call, connected } = toolsOf(client, { ofPlugin });
  world.write(PENDING, '# Handoff\n');
  const session = await world.open({
    args: client === CLAUDE_CODE ? ['--allowedTools', 'mcp__plugin_surf_context-surf'] : [],
  });
  await connected(session);
  const first = await session.say('Fix the basket total.');
  assert.equal(timesIn(first.text, PENDING), 1);

  const typed = `${prefix}handoff Round the total once`;
  const write = () => recorded(world, typed).then(() => call('surf_write_handoff', { nextAction: 'Round it once' }));
  const { text, toolResults } = await typeCommand(world, session, typed, 'Call the tool `surf_write_handoff`', write);
  assert.equal(timesIn(text, 'Call the tool `surf_write_handoff`'), 1);
  assert.ok(toolResults[0].includes(join(world.root, '.context-surfing', 'handoff-fix-the-basket')), toolResults[0]);
  return first;
}

describe('the plugin', () => {
  for (const client of CLIENTS) {
    const program = client === CLAUDE_CODE ? 'claude' : client.id;

    it(
      `gives ${client.id} the hook, the server and the commands, and the doctor sees it`,
      withClient(client, async (world) => {
        await addPlugin(world, client);
        assert.equal(diagnosisOf(world, client).isConnected, client !== CODEX);
        await assertWorks(world, client);
        const { isConnected, problems } = diagnosisOf(world, client);
        assert.deepEqual([isConnected, problems], [true, []]);
        assert.deepEqual(world.surfJson(['install', client.id, '--yes']).changes, []);

        const removal = /still connected by its plugin.*: (.*)/.exec(world.surf(['uninstall', client.id]).stdout)[1];
        await run(world, removal);
        assert.equal(diagnosisOf(world, client).isConnected, false);
      }),
    );

    it(
      `works in ${client.id} straight from the npm package, when surf has never run`,
      withClient(client, async (world) => {
        const installed = join(world.base, 'my packages', 'context-surf');
        for (const part of ['dist', 'plugin', 'package.json'])
          cpSync(join(PROJECT, part), join(installed, part), { recursive: true });
        mkdirSync(join(world.base, 'bin'));
        symlinkSync(join(installed, 'dist/cli/main.js'), join(world.base, 'bin/surf'));
        world.env.PATH += `:${join(world.base, 'bin')}`;
        if (client === CODEX) {
          world.env.CODEX_HOME = join(world.base, 'moved');
          renameSync(join(world.home, '.codex'), world.env.CODEX_HOME);
        }
        const add = `${program} plugin ${client === CODEX ? 'add' : 'install'} surf@context-surf`;
        await run(world, `${program} plugin marketplace add '${installed}/plugin' && ${add}`);
        await assertWorks(world, client);
        assert.equal(existsSync(join(world.home, '.context-surf/bin')), false);
      }),
    );

    it(
      `runs nothing twice in ${client.id} beside surf install, which then drops its own entries`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        await addPlugin(world, client);
        const { text, tools } = await assertWorks(world, client, { ofPlugin: false });
        if (client === CLAUDE_CODE) assert.equal(timesIn(text + tools.join(), 'surf_write_handoff'), 1);
        else {
          const servers = () => processesOf(world).filter(({ command }) => command.includes('mcp/main.js'));
          await eventually(() => assert.equal(servers().length, 1));
        }

        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const { isConnected, connected } = diagnosisOf(world, client);
        assert.deepEqual([isConnected, connected.map(({ part }) => part)], [true, ['plugin']]);
      }),
    );
  }

  it(
    'is not called connected in codex after an update that needs a new approval',
    withClient(CODEX, async (world) => {
      const manifest = join(world.surfJson(['plugin']).folder, 'plugin.json');
      world.write(manifest, JSON.stringify({ ...JSON.parse(world.read(manifest)), version: '0.0.1' }));
      await run(world, `codex plugin marketplace add ~/.context-surf/plugin && codex plugin add surf@context-surf`);
      await (await world.open()).say('Fix the basket total.');
      const before = diagnosisOf(world, CODEX);
      assert.deepEqual([before.isConnected, /has version 0\.0\.1/.test(before.hints.join())], [true, true]);

      await addPlugin(world, CODEX);
      const { rpc } = await world.open({ trustHooks: false });
      assert.equal((await rpc('hooks/list', { cwds: [world.root] })).data[0].hooks[0].trustStatus, 'modified');
      assert.equal(diagnosisOf(world, CODEX).isConnected, null);
    }),
  );

  it(
    'is not called connected once the user has disabled it',
    withClient(CLAUDE_CODE, async (world) => {
      await addPlugin(world, CLAUDE_CODE);
      await run(world, 'claude plugin disable surf@context-surf');
      const { isConnected, problems } = diagnosisOf(world, CLAUDE_CODE);
      assert.equal(isConnected, false);
      assert.match(problems[0].what, /plugin is disabled/);
    }),
  );
});
