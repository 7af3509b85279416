import assert from 'node:assert/strict';
import { existsSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fingerprint } from '../../src/base/text';
import { claudeSession } from '../support/claude-session';
import { claudeReplying } from '../support/fake-clients';
import { runHook } from '../support/sandbox';
import { workspace } from '../support/transfer-workspace';
import { filesOf } from '../support/writes';

const FOLDER = '.context-surfing';
const RULE = 'Never touch the migrations';

/** A checkout with a session of its own, and `surf` running in it. */
function at(box, root) {
  const session = claudeSession({ home: box.home, root }).turn(`Add coupons to ${basename(root)}`);
  const json = (...args) => box.surfJson(args, { cwd: root });
  return {
    root,
    session,
    json,
    surf: (...args) => box.surf(args, { cwd: root }),
    write: () => json('handoff', 'write', '--session', session.id).path,
    handoffs: () => json('handoff', 'list', '--all').handoffs,
    pin: (text) => json('rules', 'add', text, '--session', session.id),
    rules: () => json('rules', '--session', session.id).pinned.map(({ text }) => text),
    isModeOn: () => json('mode').on,
  };
}

function addWorktree(box, repository, name) {
  box.git('-C', repository, 'worktree', 'add', join(box.base, name), '-b', name);
  return at(box, join(box.base, name));
}

/** Each gives the folder in which to run git, and one checkout that stays. */
const LAYOUTS = {
  'a repository': (box) => [box.root, at(box, box.root)],
  'a bare repository'(box) {
    const bare = join(box.base, 'shop.git');
    box.git('clone', '--bare', '.', bare);
    return [bare, addWorktree(box, bare, 'trunk')];
  },
  'a submodule'(box) {
    box.git('clone', '.', join(box.base, 'library'));
    box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(box.base, 'library'), 'library');
    return [join(box.root, 'library'), at(box, join(box.root, 'library'))];
  },
};

for (const [layout, make] of Object.entries(LAYOUTS)) {
  describe(`the worktrees of ${layout}`, () => {
    it('share pins and Context Mode with each other only', () => {
      const box = workspace();
      const [repository, first] = make(box);
      const second = addWorktree(box, repository, 'coupons');
      second.pin(RULE);
      first.pin('Keep prices in cents');
      second.surf('mode', 'on');
      for (const each of [first, second])
        assert.deepEqual([each.rules(), each.isModeOn()], [[RULE, 'Keep prices in cents'], true]);
      box.git('clone', '.', join(box.base, 'clone'));
      const stranger = at(box, first.root === box.root ? join(box.base, 'clone') : box.root);
      assert.deepEqual([stranger.rules(), stranger.isModeOn()], [[], false]);
      first.surf('mode', 'off');
      assert.equal(second.isModeOn(), false);
      assert.deepEqual(
        second.json('status').sessions.map(({ sessionId }) => sessionId),
        [second.session.id],
      );
    });

    it("list each other's handoffs, which outlive their worktree and resume only there", () => {
      const box = workspace();
      const [repository, first] = make(box);
      const second = addWorktree(box, repository, 'coupons');
      const [own, written] = [first.write(), second.write()];
      const text = box.read(written);
      const places = (each) => each.handoffs().map(({ path, worktree }) => [path, worktree?.path]);
      assert.deepEqual(places(second), [
        [written, undefined],
        [own, first.root],
      ]);

      box.git('-C', repository, 'worktree', 'remove', second.root);
      const moved = first.handoffs().find(({ worktree }) => worktree);
      assert.deepEqual(
        [moved.state, moved.writtenHere, moved.worktree, box.read(moved.path)],
        ['pending', true, { path: second.root, isRemoved: true }, text],
      );
      assert.equal(first.handoffs().length, 2);
      assert.doesNotMatch(box.git('-C', first.root, 'status', '--porcelain'), /surfing/);
      const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
      const resume = () => first.surf('handoff', 'resume', moved.path, '--agent', 'claude-code');
      assert.match(resume().stdout, /coupons \(coupons\), which has been removed[^]*Add coupons to coupons/);
      assert.deepEqual([claude.calls(), box.read(moved.path)], [[], text]);

      box.git('-C', repository, 'worktree', 'add', second.root, 'coupons');
      assert.match(resume().stdout, /HANDOFF VERIFIED/);
      assert.equal(claude.calls()[0].cwd, second.root);
    });
  });
}

describe('a linked worktree', () => {
  function linked() {
    const box = workspace();
    const [main, other] = [at(box, box.root), addWorktree(box, box.root, 'coupons')];
    return { box, main, other, remove: () => box.git('worktree', 'remove', other.root) };
  }

  it("leaves the user's edits, its markers and other tools' files, without secrets or what was deleted", async () => {
    const { box, main, other, remove } = linked();
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    const [consumed, deleted, erased, edited] = [1, 2, 3, 4].map((turn) => {
      other.session.turn(`Now add step ${turn}`);
      return other.write();
    });
    other.surf('handoff', 'consume', consumed);
    other.surf('handoff', 'delete', deleted);
    rmSync(erased);
    box.write(edited, `${box.read(edited)}\nAsk Kim.\n`);
    box.write(join(other.root, FOLDER, 'HANDOFF.md'), `# Move the login\nPush with ${secret}\n`);
    box.write(join(FOLDER, 'HANDOFF.md'), '# Mine\n');
    utimesSync(join(other.root, FOLDER), 1, 1);
    const { id, file } = other.session;
    const call = { hook_event_name: 'SessionEnd', session_id: id, transcript_path: file, cwd: other.root };
    await runHook(box, 'claude-code', call);
    remove();

    assert.deepEqual(Object.fromEntries(main.handoffs().map(({ name, state }) => [name, state])), {
      [basename(consumed)]: 'consumed',
      [basename(edited)]: 'pending',
      'HANDOFF-coupons.md': 'pending',
      'HANDOFF.md': 'pending',
    });
    assert.match(box.read(join(FOLDER, basename(edited))), /Ask Kim/);
    assert.equal(box.read(join(FOLDER, 'HANDOFF.md')), '# Mine\n');
    assert.ok(![...filesOf(box).values()].some((bytes) => bytes.includes(secret)));
    assert.match(box.resume(join(FOLDER, 'HANDOFF-coupons.md')).stdout, /which has been removed/);
  });

  for (const place of ['../beside', '.claude/worktrees/inside']) {
    it(`at ${place} gives its work to no "continue" in the main checkout, before or after its removal`, async () => {
      const box = workspace();
      const root = join(box.root, place);
      box.git('worktree', 'add', root, '-b', 'coupons');
      at(box, root).write();
      async function continueIn(cwd) {
        const { id, file } = claudeSession({ home: box.home, root: cwd });
        const call = (fields) => runHook(box, 'claude-code', { session_id: id, transcript_path: file, cwd, ...fields });
        const started = await call({ hook_event_name: 'SessionStart', source: 'startup' });
        return started.stdout + (await call({ hook_event_name: 'UserPromptSubmit', prompt: 'continue' })).stdout;
      }
      assert.doesNotMatch(await continueIn(box.root), /Add coupons|asks to continue/);
      box.git('worktree', 'remove', root);
      const told = await continueIn(box.root);
      assert.match(told, /1 pending handoff[^]*for a removed worktree/);
      assert.doesNotMatch(told, /Add coupons|asks to continue/);
    });
  }

  it('has its handoff resumed in the checkout that is left only once the user accepts that', () => {
    const { box, main, other, remove } = linked();
    other.write();
    remove();
    const [{ path }] = main.handoffs();
    const refused = box.surf(['handoff', 'resume', path, '--copy']);
    assert.equal(refused.status, 1);
    assert.ok(refused.stdout.includes(`The folder was ${other.root}, and is ${box.root}`), refused.stdout);
    const claude = box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    assert.match(refused.stderr, /which has been removed/);
    assert.equal(box.surf(['handoff', 'update', path]).status, 0);
    assert.equal(box.resume(path).status, 0);
    assert.equal(claude.calls()[0].cwd, box.root);
    assert.deepEqual(
      main.handoffs().map(({ state, worktree }) => [state, worktree]),
      [['consumed', undefined]],
    );
  });

  it('gets its handoffs back when it is made again, and keeps them when it is moved', () => {
    const { box, main, other, remove } = linked();
    const file = other.write();
    remove();
    box.git('worktree', 'add', other.root, 'coupons');
    assert.deepEqual(
      other.handoffs().map(({ path, writtenHere, worktree }) => [path, writtenHere, worktree]),
      [[file, true, undefined]],
    );
    box.git('worktree', 'move', other.root, join(box.base, 'elsewhere'));
    assert.deepEqual(
      main.handoffs().map(({ worktree }) => worktree.path),
      [join(box.base, 'elsewhere')],
    );
  });

  it('adds nothing for a handoff that git tracks', () => {
    const { box, main, other, remove } = linked();
    box.write(join(FOLDER, 'HANDOFF.md'), '# Move the login\n');
    box.git('add', FOLDER);
    box.git('commit', '-m', 'Hand over');
    box.git('-C', other.root, 'merge', 'main');
    assert.equal(main.handoffs().length, 1);
    box.git('rm', '-r', FOLDER);
    remove();
    assert.deepEqual(main.handoffs(), []);
  });

  it('keeps the pins and the switch that it stored for itself, until they are changed', () => {
    const { box, main, other } = linked();
    const store = (key, kind, data, time) =>
      box.write(
        join(box.home, '.context-surf/journal/workspaces', `${fingerprint(key)}.jsonl`),
        `${JSON.stringify({ v: 1, kind, at: time, data })}\n`,
      );
    const pin = { id: 'a1b2c3', text: RULE, session: 'old', scope: 'workspace', since: 1, tripwire: null };
    store(other.root, 'rule-pin', pin, 1);
    store(`mode:${other.root}`, 'switch', { on: true }, 1);
    store(`mode:${main.root}`, 'switch', { on: false }, 2);
    main.pin('Keep prices in cents');
    assert.deepEqual([other.rules(), other.isModeOn(), main.isModeOn()], [[RULE, 'Keep prices in cents'], true, false]);
    main.surf('mode', 'off');
    other.surf('rules', 'dismiss', pin.id);
    assert.deepEqual([other.rules(), other.isModeOn()], [['Keep prices in cents'], false]);
  });

  it('is no folder that merely says so', () => {
    const { box, main, other } = linked();
    main.pin(RULE);
    other.write();
    for (const [name, pointer] of [
      ['unpacked', box.read(join(other.root, '.git'))],
      ['unzipped', `gitdir: ${join(box.root, '.git')}\n`],
    ]) {
      box.write(join(box.base, name, '.git'), pointer);
      const stranger = at(box, join(box.base, name));
      assert.deepEqual([stranger.rules(), stranger.handoffs()], [[], []]);
      assert.ok(!existsSync(join(stranger.root, FOLDER)));
    }
  });
});
