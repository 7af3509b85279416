import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { fakeProgram } from '../support/fake-clients';
import { sandbox } from '../support/sandbox';
import { isConsumed, workspace } from '../support/transfer-workspace';
import { call, event, header, said } from '../unit/agents/codex-stories';

const AN_HOUR_AGO = new Date(Date.now() - 3600_000);
const aMinuteAgo = () => Date.now() - 60_000;

/** A session that has edited a file and seen the tests pass, a minute ago. */
function worked({ isRepository = true } = {}) {
  const box = isRepository ? sandbox().initRepository() : sandbox();
  for (const name of ['src/cart.js', 'src/tax.js']) utimesSync(box.write(name, '1'), AN_HOUR_AGO, AN_HOUR_AGO);
  if (isRepository) box.git('add', '.');
  const session = claudeSession(box, { clock: aMinuteAgo });
  return { box, session: session.prompt('Add tax.').edit('src/cart.js').run('npm test', '12 passing') };
}

const packetOf = (box, { file }) =>
  box.surf(['handoff', 'write', '--transcript', file, '--format', 'packet', '--stdout']).stdout;
const sectionOf = (packet, title) => packet.split(`## ${title}\n`)[1].split('\n## ')[0];
const finish = (box, { file }) => box.surf(['finish', '--transcript', file]);

describe('a check that passed', () => {
  for (const spelling of ['/c/shop', 'c:/shop']) {
    it(`is not verified on Windows once it has failed in ${spelling}`, () => {
      const box = sandbox();
      const session = claudeSession({ home: box.home, root: 'C:\\shop' }).prompt('Add tax.');
      session.run('npm test', '12 passing').run(`cd ${spelling} && npm test`, '1 failing', 1).reply('It fails.');
      assert.doesNotMatch(packetOf(box, session), /^- VERIFIED|Check: `/m);
    });
  }

  for (const [name, change, isVerified, options] of [
    ['nothing', () => {}, true],
    [
      'notes and litter',
      (box) => ['NOTES.md', '.DS_Store', '.vscode/settings.json'].map((name) => box.write(name, '{}')),
      true,
    ],
    ["a tracker's tool", (_, session) => session.startTool('mcp__linear__update_issue', {})('ok'), true],
    ["the user's edit of another file", (box) => box.write('src/tax.js', '2'), false],
    ["the user's edit outside git", (box) => box.write('src/tax.js', '2'), false, { isRepository: false }],
    ['a new file', (box) => box.write('package.json', '{}'), false],
    ['a removed file', (box) => rmSync(join(box.root, 'src/tax.js')), false],
    ["an MCP server's edit", (_, session) => session.startTool('mcp__serena__replace_symbol_body', {})('ok'), false],
  ]) {
    it(`is ${isVerified ? 'verified' : 'stale'} after ${name}, for the packet and for finish`, () => {
      const { box, session } = worked(options);
      change(box, session);
      session.reply('Done.');
      assert.equal(packetOf(box, session).includes('- VERIFIED'), isVerified);
      assert.equal(finish(box, session).status, isVerified ? 0 : 1);
    });
  }

  it('gives a next action without the rest of its chain', () => {
    const { box, session } = worked();
    session.run('cd api\nnpm test | tail && make deploy', '1 failing').reply('Done.');
    assert.match(sectionOf(packetOf(box, session), 'Next action'), /^- Run `cd api && npm test` again: it failed/);
  });

  it("is run again where the agent's shell stood", () => {
    const { box, session } = worked();
    const cwd = join(box.root, 'api');
    mkdirSync(cwd);
    session.moveTo(cwd).run('pytest tests/test_tax.py', '3 passed in 0.1s').reply('Done.');
    assert.match(sectionOf(packetOf(box, session), 'Destination sentinel'), /`cd api && pytest tests\/test_tax.py`/);
    assert.equal(box.surfJson(['status']).sessions[0].cwd, box.root);
  });
});

describe('surf finish', () => {
  it('is not ready while a request is unanswered, unless the agent itself is asking', () => {
    const { box, session } = worked();
    session.reply('Done.').prompt('Now refunds.');
    assert.match(finish(box, session).stdout, /the request of turn 2 has no answer/);
    session.startTool('Bash', { command: 'surf finish' });
    assert.equal(finish(box, session).status, 0);
    session.prompt('[Request interrupted by user]');
    assert.match(finish(box, session).stdout, /interrupted the request of turn 2/);
  });
});

describe('a Codex command that is left running', () => {
  it('defers a handoff only in a turn that started or polled it', () => {
    const box = sandbox();
    const running = (id) => ({
      type: 'response_item',
      payload: {
        type: 'function_call_output',
        call_id: id,
        output: 'Wall time: 1\nProcess running with session ID 7\nOutput:\n',
      },
    });
    const records = [
      header({ cwd: box.root }),
      said('Test it'),
      call('a', 'exec_command', { cmd: 'npm test' }),
      running('a'),
    ];
    const unsafeAfter = (...more) => {
      records.push(...more);
      const lines = records.map((record) => `${JSON.stringify({ ...record, timestamp: new Date().toISOString() })}\n`);
      return box.surfJson(['status', '--transcript', box.write('rollout.jsonl', lines.join(''))]).sessions[0].unsafe;
    };
    assert.deepEqual(unsafeAfter(event('task_complete')), ['a command is running: npm test']);
    assert.deepEqual(unsafeAfter(said('Next'), event('task_complete')), []);
    assert.equal(unsafeAfter(said('And?'), call('b', 'write_stdin', { session_id: 7 }), running('b')).length, 1);
  });
});

describe("a destination's HANDOFF VERIFIED", () => {
  function arrive(box, work) {
    const file = box.handOff();
    work(claudeSession(box).prompt(box.surf(['handoff', 'resume', file, '--copy']).stdout));
    return { ...box.transfers()[0], isConsumed: isConsumed(file) };
  }

  for (const [name, work] of Object.entries({
    'by its exit code': (fresh) => fresh.run('node --test check.js', '# fail 1', 1).reply('HANDOFF VERIFIED'),
    'behind a pipe': (fresh) => fresh.run('node --test check.js | tail', '# fail 1').reply('HANDOFF VERIFIED'),
    'just after the verdict': (fresh) => fresh.remark('HANDOFF VERIFIED').run('node --test check.js', '', 1),
  })) {
    it(`is overruled by a sentinel that fails ${name}`, () => {
      const transfer = arrive(workspace(), work);
      assert.deepEqual([transfer.state, transfer.isConsumed], ['regression', false]);
      assert.match(transfer.reason, /overrules. The sentinel had passed in the source/);
    });
  }

  it('stands where the source had changed the code since the sentinel passed', () => {
    const box = workspace();
    box.source.prompt('Go on.').edit('cart.js').reply('Half done.');
    assert.equal(
      arrive(box, (fresh) => fresh.run('node --test check.js', '', 1).reply('HANDOFF VERIFIED')).state,
      'verified',
    );
  });
});

describe('surf handoff verify', () => {
  it('does not pass a sentinel whose pipe hides its failure', () => {
    const box = workspace();
    const file = box.handOff();
    box.write(file, box.read(file).replace('Check: `node --test check.js`', 'Check: `node --test check.js | tail`'));
    box.write(join(box.home, 'broken'), '');
    const { approval } = box.surfJson(['handoff', 'verify', file]).sentinel;
    assert.match(
      box.surf(['handoff', 'verify', file, '--approve', approval]).stdout,
      /Sentinel failed \(its output reports/,
    );
  });
});

describe('a session that moves', () => {
  for (const place of ['.trees/refunds', '../refunds']) {
    it(`into the worktree ${place} is handed off there`, () => {
      const box = workspace();
      box.write('.git/info/exclude', '.trees\n');
      const tree = join(box.root, place);
      box.git('worktree', 'add', '-b', 'refunds', tree);
      box.write(join(tree, 'cart.js'), 'refunds');
      box.source.prompt('Use a worktree.').startTool('EnterWorktree', {})('Created');
      box.source.moveTo(tree).edit('cart.js').run('npm test', '3 passing').reply('Done.');
      const packet = packetOf(box, box.source);
      assert.match(sectionOf(packet, 'Workspace identity'), /worktree[^]*`refunds`[^]*cart\.js/);
      assert.match(sectionOf(packet, 'Destination sentinel'), /Check: `npm test`/);
      const file = box.handOff();
      const claude = fakeProgram(box, 'claude');
      box.resume(file);
      assert.deepEqual([claude.calls()[0].cwd, box.transfers()[0].differences], [tree, []]);
      box.write(join(tree, 'cart.js'), 'lost');
      assert.match(box.surf(['handoff', 'verify', file], { cwd: tree }).stdout, /cart\.js differs/);
    });
  }

  it('to another folder is listed there, and no longer where it began', () => {
    const box = sandbox();
    const other = join(box.base, 'api');
    mkdirSync(other);
    const session = claudeSession(box).turn('Plan refunds.').moveTo(other).turn('Add refunds.');
    const listedIn = (cwd) => box.surfJson(['status'], { cwd }).sessions.map(({ sessionId }) => sessionId);
    assert.deepEqual([listedIn(box.root), listedIn(other)], [[], [session.id]]);
    assert.ok(packetOf(box, session).includes(`- Path: \`${other}\``));
  });

  it('by being resumed elsewhere is found there, however long its turn has run', () => {
    const box = sandbox();
    const moved = { type: 'turn_context', payload: { cwd: box.root } };
    const records = [
      header({ cwd: join(box.base, 'old') }),
      said('Plan it.'),
      moved,
      said('Do it.'),
      event('agent_message', { message: 'a '.repeat(100_000) }),
    ];
    box.write(
      '../home/.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-t1.jsonl',
      records.map((record) => `${JSON.stringify(record)}\n`).join(''),
    );
    assert.deepEqual(
      box.surfJson(['status']).sessions.map(({ cwd }) => cwd),
      [box.root],
    );
  });

  it('only its shell stays where it is', () => {
    const box = sandbox();
    const session = claudeSession(box)
      .prompt('Look around.')
      .run('cd ../home')
      .reply('Done.')
      .moveTo(box.home)
      .turn('Go on.');
    assert.equal(box.surfJson(['status']).sessions[0].sessionId, session.id);
  });

  it('is found in a folder that is spelled in the other Unicode form', () => {
    const box = sandbox();
    const composed = join(box.base, 'caf\u00e9');
    mkdirSync(composed);
    const session = claudeSession({ home: box.home, root: composed }).turn('Add tax.');
    const cwd = composed.normalize('NFD');
    renameSync(composed, cwd);
    assert.equal(box.surfJson(['status'], { cwd }).sessions[0].sessionId, session.id);
    assert.match(packetOf(box, session), /Source workspace kind: no repository/);
  });
});
