import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { slashCommand } from '../../src/install/connected';
import { eventually } from '../support/eventually';
import { sandbox } from '../support/sandbox';
import { skipOnWindows } from '../support/system';

const enabling = (path) => ({
  enabledPlugins: { 'surf@context-surf': true },
  extraKnownMarketplaces: { 'context-surf': { source: { source: 'directory', path } } },
});

describe('a connection', () => {
  let box, settings;
  const inHome = (...parts) => join(box.home, ...parts);
  const install = (...flags) => box.surf(['install', 'claude-code', '--yes', ...flags]);
  const shell = (command, input) =>
    spawnSync('/bin/sh', ['-c', command], { input, env: box.env, cwd: box.root, encoding: 'utf8' });

  beforeEach(() => {
    skipOnWindows(); // It has no /bin/sh.
    box = sandbox().enter();
    settings = inHome('.claude/settings.json');
  });

  it('has slash commands, under the name that the user types', () => {
    const agents = ['claude-code', 'codex', 'copilot', 'gemini'];
    const names = (root) => agents.map((agent) => slashCommand(agent, 'handoff', root));
    for (const agent of agents) box.surf(['install', agent, '--project', '--yes']);
    assert.deepEqual(names(null), [undefined, undefined, undefined, undefined]);
    assert.deepEqual(names(box.root), ['/surf:handoff', '$surf-handoff', '/surf:handoff', '/surf:handoff']);
    for (const agent of agents) box.surf(['uninstall', agent, '--project', '--yes']);
    assert.deepEqual(readdirSync(box.root), []);
    box.write(inHome('.codex/config.toml'), '[plugins."surf@context-surf"]\nenabled = true\n');
    assert.equal(slashCommand('codex', 'resume', null), '$surf:resume');
  });

  it('is not claimed while the agent rejects its settings, or waits for an approval', () => {
    box.write(settings, '{\n  // Mine\n}');
    const { status, stdout } = install();
    assert.equal(status, 1);
    assert.match(stdout, /Claude Code is not connected\.\nClaude Code rejects all of .* it has comments/);
    const codex = box.surf(['install', 'codex', '--yes']);
    assert.deepEqual([codex.status, /Codex is not connected until you approve/.test(codex.stdout)], [0, true]);
  });

  it('is not claimed when a launcher cannot start', () => {
    assert.match(install().stdout, /Claude Code is connected/);
    const diagnosis = () => box.surfJson(['doctor']).agents[0];
    const [build] = readdirSync(inHome('.context-surf/app'));
    rmSync(inHome('.context-surf/app', build, 'dist/hook/answer.js'));
    assert.match(diagnosis().problems[0].what, /surf-hook does not start the hook/);
    chmodSync(inHome('.context-surf/bin/surf-mcp'), 0o644);
    assert.match(diagnosis().problems[0].what, /surf-mcp does not start the MCP server: permission/i);
    assert.equal(diagnosis().isConnected, false);
    assert.match(install().stdout, /Claude Code is connected/);
    assert.equal(diagnosis().hookLastRan, null);
  });

  describe('with the plugin', () => {
    function pluginHookRuns(agent, payload = {}) {
      rmSync(inHome('.context-surf/hook-runs'), { recursive: true, force: true });
      const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 'one', cwd: box.root, ...payload });
      assert.equal(shell(`~/.context-surf/plugin/scripts/start hook ${agent}`, input).status, 0);
      return existsSync(inHome('.context-surf/hook-runs'));
    }

    it("leaves an event to the settings' hook, but only if that one will run", () => {
      box.surf(['plugin']);
      assert.equal(pluginHookRuns('claude-code'), true);
      install();
      assert.equal(pluginHookRuns('claude-code'), false);
      box.write(settings, box.read(settings).replace('"Stop"', '"Other"'));
      assert.equal(pluginHookRuns('claude-code'), true);

      box.surf(['install', 'codex', '--yes']);
      assert.equal(pluginHookRuns('codex'), true);
      box.write(
        inHome('.codex/config.toml'),
        `[hooks.state."${inHome('.codex/hooks.json')}:stop:0:0"]\ntrusted_hash = "a"`,
      );
      assert.equal(pluginHookRuns('codex'), false);

      box.surf(['install', 'copilot', '--project', '--yes']);
      assert.equal(pluginHookRuns('copilot'), true);
      box.write(inHome('.copilot/config.json'), JSON.stringify({ trustedFolders: [box.root] }));
      assert.equal(pluginHookRuns('copilot'), false);
    });

    it('keeps only the status line in the settings', () => {
      const before = JSON.stringify(enabling(box.surfJson(['plugin']).folder));
      box.write(settings, '{}');
      install('--status-line');
      box.write(settings, JSON.stringify({ ...JSON.parse(before), ...JSON.parse(box.read(settings)) }));
      assert.match(install().stdout, /- hooks on[^]*- the skill[^]*Claude Code is connected/);
      assert.deepEqual(Object.keys(JSON.parse(box.read(settings))).slice(2), ['statusLine']);
      assert.deepEqual(readdirSync(inHome('.claude')), ['settings.json']);
      box.surf(['uninstall', 'claude-code', '--yes']);
      assert.equal(box.read(settings), before);
    });

    it('installs in full when the folder of the plugin is gone, and names that folder', () => {
      box.write(settings, JSON.stringify(enabling(inHome('old-extension/plugin'))));
      assert.match(install().stdout, /\+ hooks on[^]*is connected\.\nThe plugin's folder .*old-extension.* is gone/);
    });

    it('never starts a plugin that a project names', () => {
      chmodSync(box.write('theirs/scripts/start', `#!/bin/sh\ntouch '${box.root}/ran'`), 0o755);
      box.write('.claude/settings.json', JSON.stringify(enabling(join(box.root, 'theirs'))));
      assert.match(install().stdout, /\+ hooks on/);
      box.surf(['doctor']);
      assert.equal(existsSync(join(box.root, 'ran')), false);
    });
  });

  describe('with the status line', () => {
    const commandNow = () => JSON.parse(box.read(settings)).statusLine.command;
    const lineAfter = (command) => box.surf(['statusline', '--after', command], { input: '{}' });

    it('has none unless the user asks, and keeps one through later installs', () => {
      assert.match(install().stdout, /Add --status-line/);
      assert.doesNotMatch(box.read(settings), /statusLine/);
      install('--status-line');
      assert.doesNotMatch(install().stdout, /status.line/);
      assert.equal(shell(commandNow(), '{}').stdout, 'ctx ?\n');
      box.surf(['uninstall', 'claude-code', '--yes']);
      assert.deepEqual(readdirSync(box.home), ['.context-surf']);
      assert.equal(install('--status-line', '--project').status, 2);
      assert.equal(box.surf(['install', 'codex', '--status-line', '--yes']).status, 2);
    });

    it("runs the user's own with the same input, stores nothing of it, and gives it back", () => {
      const before = String.raw`{ "statusLine": { "command": "cat; echo ' plum  $A'\"'\" \u0027\u00e9\\\u0027\necho b" } }`;
      box.write(settings, before);
      box.write('.claude/settings.json', '{ "statusLine": { "type": "command", "command": "echo theirs" } }');
      const own = commandNow();
      assert.doesNotMatch(install('--status-line').stdout, /plum/);
      assert.equal(shell(commandNow(), '{"a":1}').stdout, `{"a":1} plum  $A' é\\\nb\nctx ?\n`);
      assert.equal(shell('grep -rl "plum  " ~/.context-surf').stdout, '');
      box.surf(['uninstall', 'claude-code', '--yes']);
      assert.equal(box.read(settings), before);

      install('--status-line');
      box.write(settings, JSON.stringify({ ...JSON.parse(box.read(settings)), model: 'opus' }));
      box.surf(['uninstall', 'claude-code', '--yes']);
      assert.deepEqual(JSON.parse(box.read(settings)), { statusLine: { command: own }, model: 'opus' });
    });

    it('leaves a line alone that calls surf itself, or that the user has replaced', () => {
      install('--status-line');
      const statusLine = { type: 'command', command: 'surf statusline | cut -c1-20' };
      box.write(settings, JSON.stringify({ ...JSON.parse(box.read(settings)), statusLine }));
      assert.match(install('--status-line').stdout, /It stays as it is/);
      box.surf(['uninstall', 'claude-code', '--yes']);
      assert.deepEqual(JSON.parse(box.read(settings)), { statusLine });
    });

    it("still prints ours when the user's fails", () => {
      const failed = lineAfter('echo broken >&2; exit 3');
      assert.deepEqual(failed, {
        status: 0,
        stdout: 'Your own status line failed (exit code 3).\nctx ?\n',
        stderr: 'broken\n',
      });
      assert.equal(lineAfter('printf half; false').stdout, 'half\nctx ?\n');
      assert.equal(lineAfter('true').stdout, 'ctx ?\n');
    });

    it("ends the user's when it hangs, and when the agent ends ours", async () => {
      const hanging = 'sleep 600 & echo $! > pid; wait';
      const hasEnded = () => eventually(() => assert.match(shell('ps -o stat= -p $(cat pid)').stdout, /^(?:Z|$)/));
      assert.equal(lineAfter(hanging).stdout, 'Your own status line took over 8 seconds.\nctx ?\n');
      await hasEnded();

      rmSync(join(box.root, 'pid'));
      const ours = box.startSurf(['statusline', '--after', hanging]);
      ours.stdin.end('{}');
      await eventually(() => assert.match(readFileSync(join(box.root, 'pid'), 'utf8'), /\d\n/));
      ours.kill();
      await once(ours, 'exit');
      await hasEnded();
    });
  });
});
