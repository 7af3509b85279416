import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { claudeReplying, fakeProgram } from '../support/fake-clients';
import { callTool, hookInput, SYSTEM, windowsUser } from './user';

const TASK = 'Add cart totals; keep "quotes", %PATH% & 张伟 as they are';
const SETTINGS = '{\r\n\t"model": "opus"\r\n}\r\n';

for (const name of ['Ana Maria', '张伟', 'José&Co(2)']) {
  describe(`A day of a Windows user named ${name}`, () => {
    let box, session, node;
    const settingsOf = (file) => JSON.parse(box.read(box.inHome(file)));

    before(() => {
      box = windowsUser(name);
      session = claudeSession(box).prompt(TASK).edit('src\\cart.js').reply('The totals are half done.');
      box.write(box.inHome('.claude/settings.json'), SETTINGS);
      // No Node is on the PATH, so the launchers must find this one by its path.
      node = box.placeNode('../home/工具 é/node.exe');
      const { status, stdout, stderr } = box.surfIn(node, 'install', 'claude-code', '--status-line', '--yes');
      assert.equal(status, 0, stdout + stderr);
      assert.equal(box.surfIn(node, 'install', 'codex', '--yes').stderr, '');
    });

    it('shows the status through the launcher, whichever case the folder is typed in', () => {
      const PATH = [box.inHome('.context-surf/bin'), SYSTEM].join(delimiter);
      const { stdout, stderr } = box.inCmd('surf status --json', { cwd: box.root.toLowerCase(), env: { PATH } });
      assert.equal(stderr, '');
      const [{ sessionId, lastPrompt, state }] = JSON.parse(stdout).sessions;
      assert.deepEqual([sessionId, lastPrompt, state], [session.id, TASK, 'ok']);
    });

    it("answers Claude Code's hook without a shell, and names a surf that starts", () => {
      session.compact();
      const [{ command, args }] = settingsOf('.claude/settings.json').hooks.SessionStart[0].hooks;
      const { stdout } = box.start(command, args, {
        input: hookInput(box, session, 'SessionStart', { source: 'compact' }),
      });
      const context = JSON.parse(stdout).hookSpecificOutput.additionalContext;
      assert.match(context, /^This session is aging/m);
      const [, surf] = /Run it as (.*)/.exec(context);
      assert.doesNotMatch(surf, /\\|^["']/);
      assert.match(box.inCmd(`${surf} --version`).stdout, /\d+\.\d+\.\d+/);
    });

    it("starts Codex's hook from its line, and the MCP server", async () => {
      const [{ command }] = settingsOf('.codex/hooks.json').hooks.Stop[0].hooks;
      assert.match(box.inCmd(command.replace(/codex$/, '--trial'), { input: '{}' }).stdout, /context-surf/);
      // PowerShell reads the words, and quotes anew only those with a space.
      const [program, ...words] = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
      assert.match(box.start(program, words.with(-1, '--trial'), { input: '{}' }).stdout, /context-surf/);
      const server = settingsOf('.claude.json').mcpServers['context-surf'];
      assert.match(await callTool(box, server, 'surf_status'), /Add cart totals/);
    });

    it('writes a handoff, and resumes it through a .cmd launcher with the packet whole', () => {
      const claude = fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED'));
      const { path } = box.surfJson(['handoff', 'write']);
      const env = { PATH: [dirname(claude.path), dirname(node)].join(delimiter), ELECTRON_RUN_AS_NODE: '1' };
      const { status, stdout, stderr } = box.surf(['handoff', 'resume', path, '--agent', 'claude-code'], { env });
      assert.equal(status, 0, stdout + stderr);
      const [{ args, cwd, env: given }] = claude.calls();
      assert.ok(args.at(-1).includes(TASK) && args.at(-1).includes('\n## Destination sentinel\n'), args.at(-1));
      assert.deepEqual([cwd, given.ELECTRON_RUN_AS_NODE], [box.root, undefined]);
      assert.ok(existsSync(`${path}.consumed`));
    });

    it('is told by the doctor when the launcher no longer starts', () => {
      const claudeCode = () => box.surfJson(['doctor']).agents.find(({ agent }) => agent === 'claude-code');
      assert.equal(claudeCode().isConnected, true);
      rmSync(node, { maxRetries: 20 });
      const { isConnected, problems } = claudeCode();
      assert.equal(isConnected, false);
      assert.match(problems[0].what, /surf-mcp\.cmd does not start the MCP server: surf: no Node\.js was found/);
    });

    it('gets the settings back byte for byte', () => {
      assert.equal(box.surf(['uninstall', 'claude-code', '--yes']).status, 0);
      assert.equal(box.read(box.inHome('.claude/settings.json')), SETTINGS);
      assert.deepEqual(readdirSync(join(box.home, '.claude')).sort(), ['projects', 'settings.json']);
    });
  });
}
