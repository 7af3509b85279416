import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { fakeProgram } from '../support/fake-clients';
import { PROJECT } from '../support/sandbox';
import { callTool, hookInput, SYSTEM, windowsUser } from './user';

describe('Programs on Windows', () => {
  let box;
  beforeEach(() => (box = windowsUser('José Ruiz')));

  /** The variables with which each copy of Node notes its path and its script as it starts. */
  function watchNodes() {
    const log = box.write('../started.log', '');
    const note = `require('fs').appendFileSync(process.env.STARTED, process.execPath + ' ' + process.argv[1] + '\\n')`;
    const NODE_OPTIONS = `--require ${JSON.stringify(box.write('../note.js', note))}`;
    return { env: { NODE_OPTIONS, STARTED: log }, started: () => box.read(log) };
  }

  it('are never taken from the workspace', () => {
    box.placeNode('git.exe');
    box.write('.git/HEAD', 'ref: refs/heads/main\n');
    for (const name of ['claude', 'check']) box.write(`${name}.cmd`, '@echo shipped\r\n');
    claudeSession(box).turn('Build the cart totals.');
    const env = { PATH: ['.', '', SYSTEM].join(delimiter) };
    assert.match(box.surf(['handoff', 'write', '--stdout'], { env }).stdout, /git is not installed/);
    assert.equal(box.surfJson(['doctor'], { env }).agents.find(({ agent }) => agent === 'claude-code').program, null);
    assert.equal(box.surf(['run', '--', 'check'], { env }).status, 127);
    assert.equal(box.surf(['run', '--', '.\\check'], { env }).stdout, 'shipped\r\n');
  });

  it("get their arguments whole through npm's batch file, and their exit code back", () => {
    const npm = fakeProgram(box, 'npm', 'process.exit(3)');
    box.placeNode('cmd.exe');
    const words = ['a&b', 'two words', 'q"', 'dir\\', '张伟'];
    const env = { PATH: dirname(npm.path), COMSPEC: undefined, ELECTRON_RUN_AS_NODE: '1' };
    assert.equal(box.surf(['run', '--', 'npm', ...words], { env }).status, 3);
    const [{ args, env: given }] = npm.calls();
    assert.deepEqual([args, given.ELECTRON_RUN_AS_NODE], [words, undefined]);
    assert.match(box.surf(['run', '--', 'npm', 'a\nb'], { env }).stderr, /Cannot run npm: .*line break/);
  });

  it("are started by our launcher with the PATH's Node once its own is gone", () => {
    const own = box.placeNode('../old/node.exe');
    box.surfIn(own, 'install', 'claude-code', '--yes');
    rmSync(own, { maxRetries: 20 });
    box.placeNode('node.exe');
    const { env, started } = watchNodes();
    const run = (name, PATH) =>
      box.inCmd(`"${box.inHome('.context-surf/bin', name)}" --version`, { env: { ...env, PATH } });
    assert.deepEqual([run('surf.cmd', SYSTEM).status, run('surf-hook.cmd', SYSTEM).status, started()], [127, 0, '']);
    assert.equal(run('surf.cmd', dirname(process.execPath)).status, 0);
    assert.ok(started().startsWith(`${process.execPath} `), started());
  });

  it("do not include a bare cmd, where another agent runs Claude Code's hook without its args", () => {
    box.surf(['install', 'claude-code', '--yes']);
    const [{ command }] = JSON.parse(box.read(box.inHome('.claude/settings.json'))).hooks.Stop[0].hooks;
    const input = 'echo ran>ran.txt\r\nexit\r\n';
    assert.notEqual(box.inCmd(command, { input }).status, 0);
    assert.ok(!existsSync(join(box.root, 'ran.txt')));
  });

  it("are started by the plugin's hook and server, from a home that only the plugin knows", async () => {
    const SURF_HOME = join(box.base, '数据');
    assert.equal(box.surf(['plugin'], { env: { SURF_HOME } }).status, 0);
    const plugin = join(SURF_HOME, 'plugin');
    const session = claudeSession(box).turn('Build the cart totals.').compact();
    const [{ command, args }] = JSON.parse(box.read(join(plugin, 'hooks/hooks.json'))).hooks.SessionStart[0].hooks;
    const words = args.map((word) => word.replace('${CLAUDE_PLUGIN_ROOT}', plugin));
    const input = hookInput(box, session, 'SessionStart', { source: 'compact' });
    assert.match(box.start(command, words, { input }).stdout, /This session is aging/);
    const server = { command, args: [...words.slice(0, -2), 'mcp'] };
    assert.match(await callTool(box, server, 'surf_status'), /Build the cart totals/);
    assert.ok(!existsSync(box.inHome('.context-surf')));
  });

  it("are started by the package's own plugin only with a Node on the PATH", () => {
    box.placeNode('node.exe');
    const start = (words, PATH) =>
      box.inCmd(`"${join(PROJECT, 'plugin/scripts/start.cmd')}" ${words}`, { env: { PATH }, input: '{}' });
    assert.match(start('hook --trial', dirname(process.execPath)).stdout, /context-surf/);
    const { status, stdout, stderr } = start('hook --trial', SYSTEM);
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
    assert.match(start('mcp', SYSTEM).stderr, /Context Surf was not found/);
  });

  describe("A handoff's check", () => {
    /** Each shell is a copy of Node, so only which one starts can be seen. */
    function verifyCheckOf(tool, env) {
      const session = claudeSession(box).prompt('Build the cart totals.');
      session.startTool(tool, { command: 'npm test' })('# pass 1');
      const { path } = box.surfJson(['handoff', 'write', '--session', session.reply('Done.').id]);
      const verify = (...more) => box.surfJson(['handoff', 'verify', path, ...more], { env }).sentinel;
      return verify('--approve', verify().approval).results[0];
    }

    it("runs in Git's bash, and not in that of WSL", () => {
      const bash = box.placeNode('../Git/bin/bash.exe');
      const PATH = [box.write('../wsl/bash.exe', ''), box.placeNode('../Git/cmd/git.exe')].map(dirname).join(delimiter);
      const { env, started } = watchNodes();
      verifyCheckOf('Bash', { ...env, PATH });
      assert.ok(started().includes(`${bash} ${join(box.root, 'npm test')}\n`), started());
    });

    it('runs in PowerShell when it passed there', () => {
      const PATH = dirname(box.placeNode('../PowerShell/pwsh.exe'));
      assert.match(verifyCheckOf('PowerShell', { PATH }).tail, /pwsh\.exe: bad option: -NoProfile/);
    });
  });
});
