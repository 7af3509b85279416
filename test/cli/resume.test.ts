import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { claudeReplying } from '../support/fake-clients';
import { isConsumed, workspace } from '../support/transfer-workspace';

function handedOff() {
  const box = workspace();
  return Object.assign(box, {
    file: box.handOff(),
    claude: box.install('claude', claudeReplying('HANDOFF VERIFIED. If you want, I can carry on.')),
    commit: () => (box.git('add', '-A'), box.git('commit', '-m', 'Add the check')),
    resumeOnly: (...more) => box.surf(['handoff', 'resume', ...more]),
  });
}

describe('resuming after things have moved on', () => {
  it('starts and changes nothing without the flag, which it names, also for a copy', () => {
    const box = handedOff();
    const text = box.read(box.file);
    box.commit();
    box.source.turn('Now the tax', 'The tax is done.');
    for (const { status, stdout } of [box.resumeOnly(), box.resumeOnly('--copy')]) {
      assert.equal(status, 1);
      assert.match(
        stdout,
        /^Things have moved on[^]*1 more turn[^]*1 new commit[^]*Nothing was started.*--accept-changes/,
      );
    }
    const { outcome, moved, lost } = box.surfJson(['handoff', 'resume']);
    assert.deepEqual([outcome, moved.length, lost], ['changed', 2, []]);
    assert.deepEqual([box.claude.calls(), box.transfers(), box.read(box.file)], [[], [], text]);

    const { status, stderr } = box.resumeOnly('--accept-changes');
    assert.equal(status, 0, stderr);
    assert.match(stderr, /up to date.*1 more turn/);
    assert.match(box.claude.calls()[0].args.at(-1), /The tax is done/);
    assert.ok(isConsumed(box.file));
  });

  it('takes lost work for a regression that only its own flag accepts', () => {
    const box = handedOff();
    rmSync(join(box.root, 'check.js'));
    const { status, stdout } = box.resumeOnly('--accept-changes');
    assert.deepEqual([status, box.claude.calls()], [1, []]);
    assert.match(stdout, /^HANDOFF REGRESSION[^]*check.js is gone[^]*Restore the work, or add --accept-loss/);
    assert.equal(box.resumeOnly('--accept-loss').status, 0);
    assert.match(box.claude.calls()[0].args.at(-1), /Known to be lost.*check.js/);
  });

  it('still shows a handoff from elsewhere after its update', () => {
    const box = handedOff();
    const theirs = box.write('.context-surfing/handoff-theirs.md', box.read(box.file));
    box.commit();
    const { status, stdout } = box.resumeOnly(theirs, '--accept-changes');
    assert.deepEqual([status, box.claude.calls()], [1, []]);
    assert.match(stdout, /Brought up to date[^]*did not write this handoff/);
    assert.equal(box.resumeOnly(theirs, '--approve', /--approve (\S+)/.exec(stdout)[1]).status, 0);
  });

  it('moves the handoff of a worktree that was merged and removed to the checkout, with no loss', () => {
    const box = workspace();
    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const root = join(box.base, 'coupons');
    box.git('worktree', 'add', '-b', 'coupons', root);
    box.write(join(root, 'coupons.js'), 'code');
    claudeSession({ home: box.home, root }).turn('Add coupons');
    box.surf(['handoff', 'write'], { cwd: root });
    box.git('-C', root, 'add', '-A');
    box.git('-C', root, 'commit', '-m', 'Add coupons');
    box.git('merge', 'coupons');
    box.git('worktree', 'remove', root);
    assert.match(box.surf(['handoff', 'resume']).stdout, /has been removed.*surf handoff update/);
    assert.match(box.surf(['handoff', 'update']).stdout, /^Brought[^]*The folder was .*coupons, and is .*shop/);
    assert.equal(box.surf(['handoff', 'resume']).status, 0);
    assert.equal(claude.calls()[0].cwd, box.root);
  });

  it('does not vouch for uncommitted work whose file has changed', () => {
    const box = handedOff();
    box.write('check.js', 'oops');
    const { stdout } = box.surf(['handoff', 'verify', box.file]);
    assert.match(stdout, /The uncommitted work in check.js may have been overwritten/);
    assert.doesNotMatch(stdout, /lost/);
  });

  it('verifies a commit of the same work, and tells further changes from a loss', () => {
    const box = handedOff();
    const verify = () => box.surf(['handoff', 'verify', box.file]).stdout;
    box.commit();
    assert.match(verify(), /^HANDOFF VERIFIED\n.*content match.\n.*1 new commit/);
    box.write('tax.js', 'rate');
    assert.match(
      verify(),
      /^HANDOFF REGRESSION[^]*changed: tax.js.\n.*If these changes are meant.*surf handoff update/,
    );
    assert.match(box.surf(['handoff', 'update']).stdout, /^Brought .* up to date[^]*tax.js/);
    assert.match(verify(), /^HANDOFF VERIFIED/);
    box.git('reset', '--hard', 'HEAD~');
    assert.match(verify(), /^HANDOFF REGRESSION[^]*is gone from check.js[^]*--accept-loss/);
    assert.equal(box.surf(['handoff', 'update']).status, 1);
  });
});

describe('surf handoff resume without arguments', () => {
  it('says that none is pending, and lists several', () => {
    const box = workspace();
    const resume = () => box.surf(['handoff', 'resume']);
    assert.match(resume().stderr, /No handoff is pending/);
    box.handOff();
    box.surf(['handoff', 'write', '--session', claudeSession(box).turn('Paint the shop front').id]);
    const { status, stderr } = resume();
    assert.equal(status, 2);
    for (const task of ['Add cart totals', 'Paint the shop front'])
      assert.match(stderr, new RegExp(`\\.context-surfing.handoff-.*\\n +"${task}`));
  });

  it('neither chooses nor waits for an agent that is at its usage limit', () => {
    const box = workspace();
    const [claude, gemini] = [box.install('claude'), box.install('gemini')];
    box.source.prompt('Test it').startTool('Bash', { command: 'npm test' });
    box.source.usageLimit();
    box.handOff();
    for (const command of ['resume', 'now']) {
      const { status, stderr } = box.surf(['handoff', command]);
      assert.equal(status, 2);
      assert.match(stderr, /Claude Code is at its usage limit. Name an agent.*gemini/);
    }
    box.surf(['handoff', 'resume', '--agent', 'gemini']);
    assert.deepEqual([claude.calls().length, gemini.calls().length], [0, 1]);
  });
});

describe('from inside an agent', () => {
  it('surf handoff now writes the handoff, starts nothing, and does not count itself as work', () => {
    const box = workspace();
    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    const end = box.source.prompt('Wrap up').startTool('Bash', { command: 'npx context-surf handoff now' });
    const env = { CLAUDE_CODE_SESSION_ID: box.source.id };
    const { status, stdout, stderr } = box.surf(['handoff', 'now'], { env });
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /^Wrote [^]*Nothing was started[^]*To go on/);
    assert.match(
      box.surf(['handoff', 'now', '--agent', 'codex'], { env }).stdout,
      /surf handoff resume .* --agent codex/,
    );
    assert.match(box.surf(['handoff', 'resume'], { env }).stderr, /would run unseen/);
    assert.deepEqual([claude.calls(), box.transfers()], [[], []]);
    end(stdout).reply('It is written.');
    assert.equal(box.surf(['handoff', 'resume']).status, 0);
  });
});

describe('a client that exits at once', () => {
  const key = `sk-ant-api03-${'aB3dE6gH9j'.repeat(9)}AA`;
  for (const stream of ['stdout', 'stderr']) {
    it(`has what it wrote to ${stream} shown and kept, without its secret`, () => {
      const box = workspace();
      box.install(
        'claude',
        `process.${stream}.write('Invalid key ${key}\\nPlease run /login\\n'); process.exitCode = 1;`,
      );
      const { status, stdout, stderr } = box.resume(box.handOff());
      assert.equal(status, 1);
      for (const said of [stdout, box.transfers()[0].reason])
        assert.match(said, /exit code 1. It said: “Invalid key \[REDACTED.* Please run \/login”/);
      assert.ok(!(stdout + stderr).includes(key.slice(-30)));
    });
  }
});
