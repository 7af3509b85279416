import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { cursorSession, slugOf } from '../support/cursor-session';
import { createStore, text, usualStore } from '../support/opencode-store';
import { callTool, windowsUser } from './user';

describe('OpenCode and Cursor on Windows', () => {
  let box;
  beforeEach(() => (box = windowsUser('José Ruiz')));

  const listed = () => box.surfJson(['status']).sessions.map(({ agent, lastPrompt }) => [agent, lastPrompt]);
  const install = (agent) => assert.match(box.surf(['install', agent, '--yes']).stdout, /is connected\./);

  it("lists a session in OpenCode's open store, and installs a plugin whose hook starts", () => {
    const { database, session } = createStore(usualStore(box));
    database.exec('PRAGMA journal_mode = WAL');
    const cart = session(box.root.replaceAll('\\', '/'));
    cart.ask('Add cart totals');
    cart.step({}, text('Done.'));
    assert.deepEqual(listed(), [['opencode', 'Add cart totals']]);
    install('opencode');
    database.close();

    const plugin = box.inHome('.config/opencode/plugins/context-surf.js');
    const [command, ...args] = JSON.parse(/\[".*surf-hook\.cmd","opencode"\]/.exec(box.read(plugin))[0]);
    assert.match(box.start(command, args.with(-1, '--trial'), { input: '{}' }).stdout, /context-surf/);
    box.surf(['uninstall', 'opencode', '--yes']);
    assert.ok(!existsSync(plugin));
  });

  it("lists Cursor's session by its slug, and installs a hook and a server that start", async () => {
    const slug = slugOf(box.root).replace(/^C/, 'c');
    const session = cursorSession(box, { slug }).turn('Add the tax');
    assert.deepEqual(listed(), [['cursor', 'Add the tax']]);
    install('cursor');

    const settingsOf = (name) => JSON.parse(box.read(box.inHome('.cursor', name)));
    // It gives a Windows folder as the path of a URI, and PowerShell may put a byte order mark before the input.
    const roots = [`/c${box.root.slice(1).replaceAll('\\', '/')}`];
    const input = `\uFEFF${JSON.stringify(session.payload('stop', { workspace_roots: roots }))}`;
    assert.equal(box.inCmd(settingsOf('hooks.json').hooks.stop[0].command, { input }).status, 0);
    assert.ok(existsSync(box.inHome('.context-surf/hook-runs/cursor')));
    assert.match(await callTool(box, settingsOf('mcp.json').mcpServers['context-surf'], 'surf_status'), /Add the tax/);
    box.surf(['uninstall', 'cursor', '--yes']);
    assert.ok(!existsSync(box.inHome('.cursor/hooks.json')));
  });
});
