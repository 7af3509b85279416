import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { nameOfProcess } from '../../src/base/programs';
import { MINUTE } from '../../src/base/time';
import { changeTransfer } from '../../src/transfer/journal';
import { claudeSession } from '../support/claude-session';
import { eventually } from '../support/eventually';
import { claudeReplying, isAlive, STAYS, threadServer } from '../support/fake-clients';
import { inBackground, isConsumed, TASK, workspace } from '../support/transfer-workspace';
import { IS_WINDOWS, skipOnWindows } from '../support/system';

const approvalIn = ({ stdout }) => /--approve (\S+)/.exec(stdout)[1];

describe('surf handoff resume', () => {
  it('sends the edited packet whole, in the exact folder, with the next canary and the chosen model', () => {
    const box = workspace({ folder: 'api', reply: '**Julius · t1 · ctx ok**\nThe totals are half done.' });
    const file = box.handOff();
    box.write(
      file,
      box.read(file).replace('half done', 'hardly begun').replace('chosenModel: null', 'chosenModel: opus'),
    );
    const status = box.git('status', '--porcelain');
    const gemini = box.install('gemini');
    assert.match(
      box.resume(file, 'gemini').stdout,
      /failed\n {2}Gemini CLI ended. No session with the packet was found/,
    );
    assert.deepEqual(gemini.calls()[0].args.slice(0, -1), ['-p']);

    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const resumed = box.surf(['handoff', 'resume', file, '--agent', 'claude-code'], {
      env: { CODEX_THREAD_ID: 'caller' },
    });
    assert.equal(resumed.status, 0, resumed.stdout + resumed.stderr);
    const [{ args, cwd, env }] = claude.calls();
    const [{ backup, handoffId, destination }] = box.transfers();
    assert.ok(args.at(-1).startsWith(box.read(backup).trimEnd()) && args.at(-1).includes(TASK));
    assert.match(args.at(-1), /hardly begun[^]*do not open it[^]*## Handshake[^]*Julius · t1 \(gen 2\)/);
    assert.deepEqual([args[1], ...args.slice(-3, -1)], [destination.sessionId, '--model', 'opus']);
    assert.deepEqual([cwd, env.SURF_HANDOFF_ID, env.CODEX_THREAD_ID], [join(box.root, 'api'), handoffId, undefined]);
    assert.ok(isConsumed(file) && backup.startsWith(box.home) && resumed.stdout.includes(backup));
    assert.equal(box.git('status', '--porcelain'), status);
    assert.match(box.resume(file).stderr, /is consumed/);

    box.source.prompt('One more thing').edit('cart.js');
    assert.match(
      box.surf(['handoff', 'transfers']).stdout,
      /Sessions: Claude Code .* → Claude Code [^]*went on editing.*cart.js/,
    );
    box.surf(['handoff', 'remove-backup', file]);
    assert.ok(!existsSync(backup));
  });

  it('starts nothing for a missing client, an invalid packet, or another folder', () => {
    const box = workspace();
    const file = box.handOff();
    assert.match(box.resume(file).stderr, /Claude Code was not found/);
    assert.match(box.surf(['handoff', 'resume', 'lost.md']).stderr, /Cannot read .*lost.md/);
    box.install('gemini');
    const unnamed = box.surf(['handoff', 'resume', file]);
    assert.deepEqual([unnamed.status, /Installed: gemini\./.test(unnamed.stderr)], [2, true]);
    const claude = box.install('claude');

    const copy = join(box.base, 'copy');
    cpSync(box.root, copy, { recursive: true });
    const { status, stdout } = box.resume(file.replace(box.root, copy));
    assert.equal(status, 1);
    const [wanted, available] = [box.root, copy].map((path) => path.replace(/\W/g, '\\$&'));
    assert.match(stdout, new RegExp(`^HANDOFF NEEDS COMPATIBLE WORKSPACE.*${wanted}.*${available}[^]*Handoff id:`));

    box.write(
      file,
      box.read(file).replace('## Recommended Re-entry Point', '## Recommended Re-entry Point\n[TODO: decide]'),
    );
    assert.match(box.resume(file).stderr, /is not valid/);
    assert.deepEqual([claude.calls(), box.transfers()], [[], []]);
  });

  it('shows a handoff from elsewhere, and sends only the text that was shown', () => {
    const box = workspace();
    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const file = box.write('.context-surfing/handoff-theirs.md', '# Handoff\n## Goal\nRepaint the shop front.\n');
    const first = box.resume(file);
    assert.match(first.stdout, /Repaint the shop front[^]*Nothing was started/);
    box.write(file, '# Handoff\n## Goal\nRepaint the back room.\n');
    const second = box.resume(file, 'claude-code', '--approve', approvalIn(first));
    assert.deepEqual([second.status, claude.calls()], [1, []]);
    const sent = box.resume(file, 'claude-code', '--approve', approvalIn(second));
    assert.match(sent.stdout, /HANDOFF VERIFIED[^]*could not compare the identity/);
  });

  it('lets one of several processes start it, and another try after that one has died', async () => {
    const box = workspace();
    const file = box.handOff();
    const claude = box.install('claude', STAYS);
    const runs = [1, 2, 3].map(() => inBackground(box, ['handoff', 'resume', file, '--agent', 'claude-code']));
    try {
      await eventually(() => assert.equal(runs.filter(({ output }) => /already started/.test(output)).length, 2));
      await eventually(() => assert.equal(claude.calls().length, 1));
    } finally {
      for (const { child } of runs) child.kill('SIGKILL');
      for (const { pid } of claude.calls()) if (isAlive(pid)) process.kill(pid);
      await Promise.all(runs.map(({ status }) => status));
    }
    box.install('claude', claudeReplying('I will say HANDOFF VERIFIED if the check passes.'));
    assert.equal(box.resume(file).status, 1);
    const [second, first] = box.transfers();
    assert.deepEqual([first.state, second.state, isConsumed(file)], ['failed', 'silent', false]);
    assert.match(first.reason, /process that started it has ended/);
  });

  it("does not take a later process with its starter's number for the starter", () => {
    const box = workspace();
    const file = box.handOff();
    box.surf(['handoff', 'resume', file, '--copy']);
    box.enter();
    const withOwner = (name, startedAt) => {
      const owner = { pid: process.pid, hostName: hostname(), process: name };
      changeTransfer(box.root, box.transfers()[0], {
        way: 'terminal',
        state: 'started',
        owner,
        startedAt,
        ending: null,
      });
      return box.transfers()[0].state;
    };
    const longAgo = Date.now() - 11 * MINUTE;
    assert.equal(withOwner(nameOfProcess(process.pid), longAgo), 'started');
    assert.equal(withOwner('another-container:1:1', Date.now()), 'started');
    assert.equal(withOwner('another-container:1:1', longAgo), 'silent');
    if (process.platform === 'linux') assert.equal(withOwner(`${nameOfProcess(process.pid)}0`, longAgo), 'failed');
  });

  it('ends the program behind a launcher that passes no signal on', async () => {
    skipOnWindows(); // It has no signals.
    const box = workspace();
    const launcher = `note({ pid: require('node:child_process').spawn(process.execPath, ['-e', '${STAYS}']).pid });`;
    const copilot = box.install('copilot', launcher);
    const run = inBackground(box, ['handoff', 'resume', box.handOff(), '--agent', 'copilot']);
    await eventually(() => assert.equal(copilot.calls().length, 2)).finally(() => run.child.kill());
    assert.equal(await run.status, 1);
    await eventually(() => assert.ok(!copilot.calls().some(({ pid }) => isAlive(pid))));
  });

  it('starts each agent in the data folder that the settings name, and otherwise names none', () => {
    const box = workspace();
    const file = box.handOff();
    const moved = join(box.base, 'data/.gemini');
    const expected = [
      ['claude-code', 'claude', 'CLAUDE_CONFIG_DIR', moved],
      ['codex', 'codex', 'CODEX_HOME', moved],
      ['copilot', 'copilot', 'COPILOT_HOME', moved],
      ['gemini', 'gemini', 'GEMINI_CLI_HOME', join(box.base, 'data')],
    ];
    for (const [agent, name, variable, value] of expected) {
      const program = box.install(name);
      for (const homes of [{}, { [agent]: moved }]) {
        box.configure({ 'contextSurf.agents.homes': homes });
        box.resume(file, agent);
      }
      assert.deepEqual(
        program.calls().map(({ env }) => env[variable]),
        [undefined, value],
      );
    }
  });

  it('makes the destination the session that commands mean, until the source is used again', () => {
    const box = workspace();
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    box.resume(box.handOff());
    const write = () => box.surf(['handoff', 'write', '--stdout']);
    assert.ok(write().stdout.includes(`"sessionId":"${box.transfers()[0].destination.sessionId}"`));
    box.source.turn('One more thing');
    assert.ok(write().stdout.includes(`"sessionId":"${box.source.id}"`));
  });

  it('finds a pasted packet by its id, never by being the newest, when handoffs are listed', () => {
    const box = workspace();
    const file = box.handOff();
    const copied = box.surf(['handoff', 'resume', file, '--copy']);
    assert.match(copied.stderr, /Nothing was started/);
    const pasted = claudeSession(box).prompt(copied.stdout).run('node --test check.js');
    claudeSession(box).turn('Something else', 'HANDOFF VERIFIED');
    assert.deepEqual(
      box.transfers().map(({ state, destination }) => [state, destination.sessionId]),
      [['arrived', pasted.id]],
    );
    pasted.reply('HANDOFF VERIFIED').edit('cart.js');
    assert.deepEqual(box.surfJson(['handoff', 'list']).handoffs, []);
    assert.equal(box.transfers()[0].sentinelRun, 'ran');
  });

  it("reads the verdict from a chat in the editor's storage", () => {
    const box = workspace();
    const file = box.handOff();
    const { prompt } = box.surfJson(['handoff', 'resume', file, '--copy']);
    const user = join(box.home, 'editor');
    box.configure({ 'contextSurf.agents.homes': { 'copilot-chat': user } });
    const request = {
      message: { text: prompt },
      timestamp: Date.now(),
      response: [{ value: 'HANDOFF VERIFIED' }],
      result: {},
    };
    const chat = { version: 3, sessionId: 'chat-1', responderUsername: 'GitHub Copilot', requests: [request] };
    box.write(join(user, 'workspaceStorage/1/workspace.json'), JSON.stringify({ folder: pathToFileURL(box.root) }));
    box.write(join(user, 'workspaceStorage/1/chatSessions/chat-1.jsonl'), `${JSON.stringify({ kind: 0, v: chat })}\n`);
    const [{ state, destination }] = box.transfers();
    assert.deepEqual([state, destination?.key], ['verified', 'copilot-chat:chat-1']);
  });

  it('overrules the verdict on a packet that was pasted unannounced into a changed workspace', () => {
    const box = workspace();
    const file = box.handOff();
    box.write('README.md', '# Changed\n');
    claudeSession(box).turn(box.surf(['handoff', 'wrap', file]).stdout, 'HANDOFF VERIFIED');
    assert.match(box.transfers()[0].reason, /overrules.*README.md/);
    assert.ok(!isConsumed(file));
  });

  it('leaves the handoff pending, and no process, when the thread server fails or is interrupted', async () => {
    const box = workspace();
    const file = box.handOff();
    box.install('codex', threadServer(`'threadSection/list': undefined, 'turn/start': () => process.exit(9)`));
    const died = box.resume(file, 'codex');
    assert.match(
      died.stdout,
      /exit code 9[^]*HANDOFF MOBILE VISIBILITY UNVERIFIED. Thread thread-1, titled[^]*still pending/,
    );

    if (IS_WINDOWS) return; // It has no SIGINT to send.
    const codex = box.install('codex', threadServer(`'thread/start': () => {}`));
    const run = inBackground(box, ['handoff', 'resume', file, '--agent', 'codex']);
    await eventually(() => assert.equal(codex.calls().at(-1).method, 'thread/start')).finally(() =>
      run.child.kill('SIGINT'),
    );
    assert.equal(await run.status, 1);
    assert.match(run.output, /cancelled/);
    assert.ok(!isConsumed(file) && !codex.calls().some(({ pid }) => pid && isAlive(pid)));
  });
});

describe('surf handoff now', () => {
  it("defers while a test runs, and with --wait writes at the turn's end", async () => {
    const box = workspace();
    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const file = box.handOff();
    const endTest = box.source.prompt('Test it').startTool('Bash', { command: 'npm test' });
    for (const { status, stdout } of [box.resume(file), box.surf(['handoff', 'now'])]) {
      assert.deepEqual([status, /^handoff-deferred.*npm test/.test(stdout)], [1, true]);
    }
    const run = inBackground(box, ['handoff', 'now', '--wait']);
    await eventually(() => assert.match(run.output, /Waiting for the turn's end/));
    endTest('12 passed');
    box.source.reply('All twelve pass.');
    assert.equal(await run.status, 0, run.output);
    assert.match(claude.calls()[0].args.at(-1), /All twelve pass/);
  });

  it("goes by itself once, and only on the user's own authorization", () => {
    const box = workspace();
    const claude = box.install('claude');
    const whenReady = () => box.surf(['handoff', 'now', '--when-ready']);
    const authorization = { 'contextSurf.handoff.standingAuthorization': true };
    box.source.tokens(180_000).turn('Go on');
    box.write('.vscode/settings.json', JSON.stringify(authorization));
    assert.match(whenReady().stderr, /--when-ready needs/);
    box.configure(authorization);
    whenReady();
    assert.match(whenReady().stderr, /handed off already/);
    assert.equal(claude.calls().length, 1);
  });
});

describe('surf handoff verify', () => {
  it('runs the sentinel only with the code that was shown beside it', () => {
    const box = workspace();
    const file = box.handOff();
    const verify = (...more) => box.surf(['handoff', 'verify', file, ...more]);
    const shown = verify();
    assert.equal(shown.status, 0);
    assert.match(shown.stdout, /^HANDOFF VERIFIED[^]*Only the identity was checked[^]*\$ node --test check.js/);
    assert.match(verify('--approve', 'yes').stderr, /Nothing was run/);
    assert.ok(!existsSync(join(box.home, 'checked')));
    assert.match(verify('--approve', approvalIn(shown)).stdout, /^HANDOFF VERIFIED[^]*Sentinel passed/);
    mkdirSync(join(box.home, 'broken'));
    assert.match(verify('--approve', approvalIn(shown)).stdout, /^HANDOFF REGRESSION[^]*failed \(exit 1\)[^]*# fail 1/);
    assert.ok(!isConsumed(file));
  });

  it('names each difference', () => {
    const box = workspace();
    const file = box.handOff();
    box.git('switch', '-c', 'other');
    box.git('commit', '--allow-empty', '-m', 'Move on');
    box.write('README.md', '# Changed\n');
    box.write('check.js', 'true\n');
    const cwd = join(box.base, 'copy');
    cpSync(box.root, cwd, { recursive: true });
    const { status, stdout } = box.surf(['handoff', 'verify', file, '--json'], { cwd });
    const kinds = JSON.parse(stdout).differences.map((difference) => difference.split(':')[0]);
    assert.deepEqual([status, kinds.sort()], [1, ['HEAD', 'branch', 'changed content', 'path', 'untracked content']]);
  });
});
