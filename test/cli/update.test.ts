import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseSettings } from '../../src/install/entries';
import { AGENTS, commitOwnFiles, OWN_FILES } from '../compatibility/everyday-use';
import { EVERYDAY } from '../compatibility/stored-sample';
import { claudeSession } from '../support/claude-session';
import { claudeReplying, fakeProgram } from '../support/fake-clients';
import { fixture, sandbox } from '../support/sandbox';
import { symlink } from '../support/system';

const NOT_SETTINGS = /\.git\b|\.context-surf|\.claude\/projects|session\.log|clipboard\.txt|cart\.js/;
const HOOKS = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  copilot: '.copilot/hooks/context-surf.json',
  gemini: '.gemini/settings.json',
};
const SERVERS = ['.claude.json', '.codex/config.toml', '.copilot/mcp-config.json', '.gemini/settings.json'];

/** Every folder, and every file with its bytes. */
function usersFiles({ base }) {
  const names = readdirSync(base, { recursive: true }).filter((name) => !NOT_SETTINGS.test(name));
  const contentOf = (path) => (statSync(path).isFile() ? readFileSync(path, 'latin1') : 'a folder');
  return Object.fromEntries(names.map((name) => [name, contentOf(join(base, name))]));
}

for (const name of readdirSync(fixture('everyday'))) {
  const version = basename(name, '.json');

  describe(`an update from ${version}`, () => {
    let box;
    beforeEach(() => (box = EVERYDAY.restore(fixture('everyday', name), commitOwnFiles(EVERYDAY.emptyPlace()))));
    after(EVERYDAY.removePlace);

    function surf(...args) {
      const { status, stdout, stderr } = box.surf(args);
      assert.equal(status, 0, `surf ${args.join(' ')}: ${stdout}${stderr}`);
      return stdout;
    }
    function forEveryAgent(command) {
      for (const agent of AGENTS) for (const scope of [[], ['--project']]) surf(command, agent, ...scope, '--yes');
    }
    const inHome = (file) => join(box.home, file);
    const transfers = (options) => box.surfJson(['handoff', 'transfers'], options).transfers;
    const states = (options) => transfers(options).map(({ state }) => state);
    const handoffOf = (task) => box.surfJson(['handoff', 'list']).handoffs.find(({ path }) => path.includes(task)).path;

    for (const isInstalledAgain of [false, true]) {
      it(`restores the user's files byte for byte${isInstalledAgain ? ', after a second install' : ''}`, () => {
        if (isInstalledAgain) forEveryAgent('install');
        forEveryAgent('uninstall');
        surf('canary', 'remove', 'AGENTS.md');
        surf('mode', 'off', '--remove-instructions', 'AGENTS.md');
        assert.deepEqual(usersFiles(box), usersFiles(commitOwnFiles(sandbox())));
      });
    }

    it('keeps what the agent and the user have changed in their settings since', () => {
      const changes = {
        '.claude/settings.json': (text) => text.replace('opus', 'sonnet'),
        '.claude.json': (text) => text.replace('"numStartups":3', '"numStartups":44'),
      };
      for (const [file, change] of Object.entries(changes)) box.write(inHome(file), change(box.read(inHome(file))));
      surf('install', 'claude-code', '--yes');
      surf('uninstall', 'claude-code', '--yes');
      for (const [file, change] of Object.entries(changes))
        assert.equal(box.read(inHome(file)), change(OWN_FILES[`home/${file}`]));
    });

    it('runs the hooks and the servers that the settings of that version name', () => {
      const settings = (file) => parseSettings(file, box.read(inHome(file)).replace(/^\uFEFF/, ''));
      const hooks = AGENTS.map((agent) => /[^"]*surf-hook[^"]*/.exec(box.read(inHome(HOOKS[agent])))[0]);
      const servers = SERVERS.map(settings).map((each) => (each.mcpServers ?? each.mcp_servers)['context-surf']);
      // One install renews the copy that every agent runs.
      surf('install', 'claude-code', '--yes');
      const options = (message) => ({
        input: `${JSON.stringify(message)}\n`,
        cwd: box.root,
        env: box.env,
        encoding: 'utf8',
      });

      for (const [index, agent] of AGENTS.entries()) {
        const [recorded] = readFileSync(fixture('hooks', `${agent}.jsonl`), 'utf8').split('\n');
        const say = (fields) => execSync(hooks[index], options({ ...JSON.parse(recorded), cwd: box.root, ...fields }));
        // While a copied prompt is out, the greeting may wait for the first prompt.
        const told =
          say({ hook_event_name: 'SessionStart', source: 'startup' }) +
          say({ hook_event_name: agent === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit', prompt: 'Add a logo' });
        assert.match(told, /Never touch the migrations.*6 pending handoffs/, agent);
      }
      const call = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
      for (const { command, args } of servers) assert.match(execFileSync(command, args, options(call)), /surf_status/);
    });

    it('has the doctor ask for a second install, and call no agent disconnected for that', () => {
      box.write(inHome('.context-surf/app/current.json'), JSON.stringify({ format: 1, version }));
      const before = box.surf(['doctor']).stdout;
      assert.match(before, new RegExp(`is still version ${version}\\.\n +Fix +Run "surf install claude-code"`));
      assert.match(before, /Set up, but not confirmed: Claude Code, Copilot\./);
      assert.doesNotMatch(before, /does not start|^(.+)\n\1$/m);
      forEveryAgent('install');
      const { agents, problems } = box.surfJson(['doctor']);
      // Only the user can approve Codex's hooks.
      const faults = [...problems, ...agents.flatMap((agent) => agent.problems)].map(({ what }) => what);
      assert.deepEqual(faults, ['Our hooks (user) are not approved.', 'Our hooks (project) are not approved.']);
    });

    it('shows each transfer as it was left, and settles those that were under way', () => {
      // It would count as silent by now.
      claudeSession(box, { id: 'destination' }).remark('Still reading.');
      assert.deepEqual(states().sort(), ['arrived', 'copied', 'failed', 'regression', 'silent', 'verified']);
      claudeSession(box, { id: 'destination' }).reply('HANDOFF VERIFIED');
      claudeSession(box).turn(box.read(inHome('clipboard.txt')), 'HANDOFF VERIFIED');
      assert.deepEqual(states().sort(), ['failed', 'regression', 'silent', 'verified', 'verified', 'verified']);
      assert.equal(box.surfJson(['handoff', 'list']).handoffs.length, 4);
    });

    it('resumes a handoff with all that it said, and one whose transfer failed', () => {
      const claude = fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED'));
      surf('config', 'set', 'agents.programs.claude-code', claude.path);
      for (const task of ['round-the-cart', 'translate'])
        assert.match(surf('handoff', 'resume', handoffOf(task)), /HANDOFF VERIFIED/);
      const packet = claude.calls()[0].args.at(-1);
      for (const said of [
        'Round the cart total once',
        'Discounts come next',
        'Totals round once',
        'Never touch the migrations',
        'Keep cents as integers',
        'Floats lose a cent',
        'Leave the tax alone',
      ])
        assert.ok(packet.includes(said), said);
    });

    it('finds it all through a link to the workspace', () => {
      const link = join(box.base, 'link');
      symlink(box.root, link);
      const there = { cwd: link, env: { PWD: link } };
      assert.equal(states(there).length, 6);
      assert.equal(box.surfJson(['mode'], there).on, true);
      const { intent, notes, rules } = box.surfJson(['anchor', '--session', 'pending'], there);
      assert.deepEqual(
        [intent.fields.outcome, notes.length, rules.map(({ text }) => text)],
        ['Totals round once', 3, ['Never touch the migrations', 'Always answer in English.']],
      );
      const file = handoffOf('round-the-cart').replace(box.root, link);
      assert.match(box.surf(['handoff', 'verify', file], there).stdout, /^HANDOFF VERIFIED/);
    });
  });
}
