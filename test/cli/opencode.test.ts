import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { fakeProgram } from '../support/fake-clients';
import { usualStore } from '../support/opencode-store';
import { sandbox } from '../support/sandbox';

/** Node 22 then behaves as Node 20 does. */
const WITHOUT_SQLITE = {
  env: process.getBuiltinModule('node:sqlite') ? { NODE_OPTIONS: '--no-experimental-sqlite' } : {},
};

describe('OpenCode', () => {
  let box, plugin;
  beforeEach(() => {
    box = sandbox().initRepository();
    plugin = join(box.home, '.config/opencode/plugins/context-surf.js');
  });

  it('is named in one line on a Node without SQLite, and the other agents work', () => {
    box.write(usualStore(box), 'SQLite format 3\0');
    claudeSession(box).prompt('Fix the cart total.').reply('It is fixed.');
    const { status, stdout, stderr } = box.surf(['status'], WITHOUT_SQLITE);
    assert.equal(status, 0);
    assert.match(stdout, /Fix the cart total/);
    assert.match(stderr, /^surf: Cannot read OpenCode's sessions in .*: that needs Node 22\.13 or later.*\n$/);
  });

  it('gets that line before it has a session, from an install, the doctor and a handoff', () => {
    claudeSession(box).prompt('Fix the cart total.').reply('It is fixed.');
    box.surf(['config', 'set', 'agents.programs.opencode', fakeProgram(box, 'opencode', '').path]);
    const commands = [['install', 'opencode', '--yes'], ['doctor'], ['handoff', 'now', '--agent', 'opencode']];
    const codes = commands.map((args) => {
      const { status, stdout, stderr } = box.surf(args, WITHOUT_SQLITE);
      assert.match(stdout + stderr, /Cannot read OpenCode's sessions: that needs Node 22\.13/);
      return status;
    });
    assert.deepEqual(codes, [0, 1, 1]);
  });

  it('is connected by a plugin, which is renewed when it differs and leaves nothing behind', () => {
    assert.equal(box.surfJson(['install', 'opencode', '--yes']).isConnected, true);
    const written = box.read(plugin);
    box.write(plugin, written.replace('30_000', '20_000'));
    assert.match(box.surf(['doctor']).stdout, /context-surf\.js: incomplete or outdated hooks/);
    box.surf(['install', 'opencode', '--yes']);
    assert.equal(box.read(plugin), written);
    box.surf(['uninstall', 'opencode', '--yes']);
    assert.deepEqual(readdirSync(box.home), ['.context-surf']);

    box.surf(['install', 'opencode', '--yes', '--project']);
    assert.ok(existsSync(join(box.root, '.opencode/plugins/context-surf.js')));
    box.surf(['uninstall', 'opencode', '--yes', '--project']);
    assert.ok(!existsSync(join(box.root, '.opencode')));
  });

  it("keeps a plugin of the user's that has the same name", () => {
    box.write(plugin, 'export const Mine = async () => ({});\n');
    assert.match(
      box.surf(['install', 'opencode', '--yes']).stdout,
      /stays as it is[^]*is not connected|is not connected[^]*stays as it is/,
    );
    box.surf(['uninstall', 'opencode', '--yes']);
    assert.equal(box.read(plugin), 'export const Mine = async () => ({});\n');
  });
});
