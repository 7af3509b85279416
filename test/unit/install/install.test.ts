import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { connections, whyUnreadable } from '../../../src/agents/list';
import { connectedFor } from '../../../src/install/connected';
import { diagnose } from '../../../src/install/doctor';
import { applyInstall, installCommandLine, planInstall, refreshInstalledCopy } from '../../../src/install/install';
import { shellScript } from '../../../src/install/launcher-scripts';
import { hookCommand, inAnyWindowsShell, namesLauncher, serverCommand } from '../../../src/install/launchers';
import { parseJsonObject } from '../../../src/install/text-edits';
import { sandbox } from '../../support/sandbox';
import { assertMode, programFile, runLauncher, skipOnWindows, symlink } from '../../support/system';

const SETTINGS =
  '{\r\n\t// Mine\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }],\r\n\t\t"SessionEnd": [ ],\r\n\t}\r\n}';

describe('connecting an agent', () => {
  let box;
  let source;
  const inHome = (...parts) => join(box.home, ...parts);
  const install = (agent, more = {}) => applyInstall({ direction: 'install', agent, source, ...more });
  const uninstall = (agent, more = {}) => applyInstall({ direction: 'uninstall', agent, source, ...more });
  const launch = (name) => runLauncher(inHome('.context-surf/bin', name), [], { env: { PATH: '' } });
  const filesUnder = (folder) =>
    readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile());

  function release(version) {
    source = join(box.base, `extension-${version}`);
    box.write(join(source, 'package.json'), JSON.stringify({ version }));
    for (const name of ['cli', 'hook', 'mcp', 'editor']) {
      box.write(join(source, 'dist', name, 'main.js'), `process.stdout.write('${name} ${version}')`);
    }
    box.write(join(source, 'plugin/skills/context-surf/SKILL.md'), `Skill ${version}\n`);
  }

  beforeEach(() => {
    box = sandbox().enter();
    release('1.9.0');
  });

  for (const { agent } of connections()) {
    it(`connects ${agent} once, for the user or a project, and leaves no trace`, () => {
      for (const where of [{}, { project: box.root }]) {
        install(agent, where);
        const { hooks, mcp } = connectedFor(agent, box.root);
        assert.deepEqual([hooks, mcp], [true, true]);
        assert.deepEqual(install(agent, where).changes, []);
        assert.deepEqual(
          diagnose(source, box.root, false).agents.flatMap(({ problems }) => problems.map(({ what }) => what)),
          agent === 'codex'
            ? [`Our hooks (${where.project ? 'project' : 'user'}) are not approved.`]
            : [whyUnreadable(agent)].filter(Boolean),
        );
        uninstall(agent, where);
        assert.equal(connectedFor(agent, box.root).hooks, false);
        assert.deepEqual([readdirSync(box.home), readdirSync(box.root)], [['.context-surf'], []]);
      }
    });
  }

  it('writes nothing for a preview', () => {
    assert.equal(planInstall({ direction: 'install', agent: 'claude', source }).changes.length, 4);
    assert.deepEqual(readdirSync(box.home), []);
  });

  const encodings = {
    'UTF-8': Buffer.from(SETTINGS),
    'UTF-8 with a BOM': Buffer.from(`\uFEFF${SETTINGS}`),
    'UTF-16LE': Buffer.from(`\uFEFF${SETTINGS}`, 'utf16le'),
    'UTF-16BE': Buffer.from(`\uFEFF${SETTINGS}`, 'utf16le').swap16(),
    'no text': Buffer.from(''),
    'an empty object': Buffer.from('{ }'),
  };
  for (const [name, bytes] of Object.entries(encodings)) {
    it(`restores a file with ${name} byte for byte, through a link and with its mode`, () => {
      const real = box.write(inHome('dotfiles/claude.json'), bytes);
      chmodSync(real, 0o640);
      mkdirSync(inHome('.claude'));
      symlink(real, inHome('.claude/settings.json'));
      install('claude-code');
      assert.ok(readFileSync(real).length > bytes.length);
      assert.ok(
        readFileSync(real)
          .subarray(0, 1)
          .includes(bytes[0] ?? '{'),
      );
      uninstall('claude-code');
      assert.deepEqual(readFileSync(real), bytes);
      assertMode(real, 0o640);
      assert.ok(lstatSync(inHome('.claude/settings.json')).isSymbolicLink());
    });
  }

  it('removes only ours from files that have changed since', () => {
    const settings = box.write(inHome('.codex/hooks.json'), SETTINGS);
    const config = box.write(inHome('.codex/config.toml'), 'model = "a" # mine\n');
    install('codex');
    assert.doesNotMatch(box.read(settings), /[^\r]\n/);
    box.write(settings, box.read(settings).replace('Mine', 'Edited'));
    box.write(config, `${box.read(config)}\n[later]\nb = 1\n`);
    uninstall('codex');
    assert.equal(
      box
        .read(settings)
        .replace('[ ]', '[]')
        .replace(/\[\s+\]/, '[]'),
      SETTINGS.replace('Mine', 'Edited').replace('[ ]', '[]'),
    );
    assert.equal(box.read(config), 'model = "a" # mine\n\n[later]\nb = 1\n');
  });

  it("leaves one handler for each event, and the user's handler in a group with ours", () => {
    const old = { type: 'command', command: '/old/.context-surf/bin/surf-hook claude-code' };
    const mine = { type: 'command', command: 'say done' };
    const hooks = { Stop: [{ hooks: [old, mine] }, { hooks: [old, old] }], PreCompact: [{ hooks: [old] }] };
    const file = box.write(inHome('.claude/settings.json'), JSON.stringify({ hooks }));
    assert.match(diagnose(source, null, false).agents[0].problems[0].what, /outdated hooks/);
    install('claude-code');
    assert.equal(
      box.read(file).split('surf-hook').length - 1,
      Object.keys(parseJsonObject(box.read(file)).hooks).length,
    );
    uninstall('claude-code');
    assert.deepEqual(parseJsonObject(box.read(file)), { hooks: { Stop: [{ hooks: [mine] }] } });
  });

  it('keeps nothing of a settings file in our home or in the plan', () => {
    box.write(inHome('.gemini/settings.json'), '{ "note": "plum-orchard" }');
    const plans = JSON.stringify([install('gemini'), uninstall('gemini')]);
    assert.doesNotMatch(plans + filesUnder(inHome('.context-surf')).map(box.read).join(), /plum-orchard/);
  });

  it("leaves the user's own server and an edited skill alone", () => {
    const servers = '{"mcpServers":{"context-surf":{"command":"surf","args":["mcp"]}}}';
    const file = box.write(inHome('.claude.json'), servers);
    install('claude-code');
    const skill = box.write(inHome('.claude/skills/context-surf/SKILL.md'), 'Mine now');
    assert.equal(install('claude-code').notes.filter((note) => note.includes('your own')).length, 2);
    uninstall('claude-code');
    assert.deepEqual([box.read(file), box.read(skill)], [servers, 'Mine now']);
  });

  for (const [content, cause] of [
    ['{ "a": ', /does not parse/],
    ['{ "mcpServers": [] }', /is not an object/],
    [Buffer.from('{"a":"\xe9"}', 'latin1'), /not valid UTF-8/],
  ]) {
    it(`changes no file when one ${cause.source}`, () => {
      const file = box.write(inHome('.claude.json'), content);
      assert.throws(
        () => install('claude-code'),
        (error) => error.message.startsWith(file) && cause.test(error.message),
      );
      assert.deepEqual(readdirSync(box.home), ['.claude.json']);
    });
  }

  it("does not follow a project's link out of it", () => {
    symlink(box.home, join(box.root, '.claude'));
    assert.throws(() => install('claude-code', { project: box.root }), /leads out of the workspace/);
  });

  it('follows a data folder that was moved', () => {
    box.write(inHome('.context-surf/settings.json'), '{ "contextSurf.agents.homes": { "claude-code": "~/moved" } }');
    install('claude-code');
    assert.deepEqual(readdirSync(inHome('moved')).sort(), ['.claude.json', 'settings.json', 'skills']);
  });

  it('runs a copy that outlives the extension, follows updates and is never downgraded', () => {
    refreshInstalledCopy(source);
    assert.equal(existsSync(inHome('.context-surf')), false);
    install('copilot');
    rmSync(source, { recursive: true });
    assert.deepEqual(['surf', 'surf-hook', 'surf-mcp'].map(launch), ['cli 1.9.0', 'hook 1.9.0', 'mcp 1.9.0']);
    assert.deepEqual(
      filesUnder(inHome('.context-surf/app')).filter((file) => file.includes('editor')),
      [],
    );
    for (const version of ['1.9.1', '1.10.0', '1.2.0']) {
      release(version);
      refreshInstalledCopy(source);
    }
    assert.equal(launch('surf-hook'), 'hook 1.10.0');
    assert.equal(readdirSync(inHome('.context-surf/app')).filter((name) => name.startsWith('build-')).length, 2);
    install('copilot');
    assert.equal(box.read(inHome('.copilot/skills/context-surf/SKILL.md')), 'Skill 1.10.0\n');
  });

  it('still updates a skill whose last update died between the receipt and the file', () => {
    const skill = inHome('.copilot/skills/context-surf/SKILL.md');
    install('copilot');
    release('1.9.1');
    install('copilot');
    box.write(skill, 'Skill 1.9.0\n');
    install('copilot');
    assert.equal(box.read(skill), 'Skill 1.9.1\n');
  });

  it('takes a copy that another runtime made as sound, until that runtime is gone', () => {
    const { execPath } = process;
    const other = box.write('other-node', '');
    process.execPath = other;
    try {
      install('copilot');
    } finally {
      process.execPath = execPath;
    }
    assert.deepEqual(diagnose(source, null, false).problems, []);
    rmSync(other);
    assert.equal(diagnose(source, null, false).problems.length, 1);
    refreshInstalledCopy(source);
    assert.equal(launch('surf-hook'), 'hook 1.9.0');
  });

  it('gives surf to a user without any agent', () => {
    assert.equal(installCommandLine(source).program, programFile(inHome('.context-surf/bin/surf')));
    assert.equal(launch('surf'), 'cli 1.9.0');
  });

  it("falls back to an editor's runtime, and stays silent without any", () => {
    skipOnWindows(); // It has no /bin/sh.
    const editor = box.write('the editor', '#!/bin/sh\necho "as node: $ELECTRON_RUN_AS_NODE"');
    chmodSync(editor, 0o755);
    const run = (runtimes) =>
      execFileSync('/bin/sh', ['-c', shellScript('surf-hook', source, runtimes)], {
        env: { PATH: box.home },
        encoding: 'utf8',
      });
    const gone = { path: '/gone/node', electron: false };
    assert.equal(run([gone, { path: editor, electron: true }]), 'as node: 1\n');
    assert.equal(run([gone]), '');
  });

  it('falls back to a node on the PATH, but to none in the current folder', () => {
    skipOnWindows(); // It has no /bin/sh.
    for (const folder of ['.', 'bin', '../my tools'])
      chmodSync(box.write(`${folder}/node`, `#!/bin/sh\necho ${folder}`), 0o755);
    const script = shellScript('surf', source, []);
    const env = { PATH: `:.:bin:${join(box.base, 'my tools')}` };
    assert.equal(execFileSync('/bin/sh', ['-c', script], { cwd: box.root, env, encoding: 'utf8' }), '../my tools\n');
  });

  it('names cmd by its whole path on Windows, which would search the current folder', () => {
    for (const command of [hookCommand('codex', 'win32'), serverCommand('win32').command]) {
      assert.match(command, /^C:\\Windows\\System32\\cmd\.exe/i);
    }
  });

  it('spells a Windows path so that both Git Bash and PowerShell start it', () => {
    const names = ['José', 'Ana B', "O'Neil", "$a'b"];
    const words = names.map((name) => inAnyWindowsShell(`C:\\Users\\${name}\\surf`));
    assert.deepEqual(words, [
      'C:/Users/José/surf',
      'C:/"Users/Ana B/surf"',
      `C:/"Users/O'Neil/surf"`,
      `C:/'Users/$a'"'"'b/surf'`,
    ]);
  });

  it('knows its own commands on Windows, and no look-alike', () => {
    for (const bash of [true, false]) assert.ok(namesLauncher(hookCommand('codex', 'win32', bash), 'surf-hook'));
    assert.ok(!namesLauncher('/usr/bin/surf-hook-logger', 'surf-hook'));
  });

  it('diagnoses hooks that are turned off, a missing part and a lost copy', () => {
    box.write(inHome('.claude/settings.json'), '{ "disableAllHooks": true }');
    install('claude-code');
    assert.equal(connectedFor('claude-code', null).hooks, false);
    rmSync(inHome('.claude.json'));
    rmSync(inHome('.context-surf/app'), { recursive: true });
    const { agents, problems } = diagnose(source, null, false);
    assert.match(agents[0].problems.map(({ what }) => what).join(), /no MCP server.*disableAllHooks/);
    assert.match(`${problems[0].what} ${problems[0].fix}`, /is missing.*surf install claude-code/);
  });
});
