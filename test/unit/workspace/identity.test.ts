import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { compareIdentity, differencesFrom, LARGEST_HASHED, readIdentity } from '../../../src/handoff/identity';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

async function differencesAfter(box, change, touched = []) {
  const before = await readIdentity(box.root, touched);
  change();
  return differencesFrom(before, box.root);
}

describe("a workspace's identity", () => {
  it('ignores our own folder, and leaves the index alone', async () => {
    const box = sandbox().initRepository();
    box.write('README.md', '# Shop\n');
    const index = readFileSync(join(box.root, '.git/index'));
    assert.deepEqual(await differencesAfter(box, () => box.write('.context-surfing/handoff-a.md', 'x')), []);
    assert.deepEqual(readFileSync(join(box.root, '.git/index')), index);
  });

  it('knows small and large files by the same checksum, and reports progress only for many', async () => {
    const box = sandbox().initRepository();
    const texts = { 'a.txt': '', 'b.txt': 'x'.repeat(65_535), 'c.txt': 'x'.repeat(65_536) };
    for (const [name, text] of Object.entries(texts)) box.write(name, text);
    const progress = [];
    const { changes } = await readIdentity(box.root, [], (text) => progress.push(text));
    assert.deepEqual(
      changes.map(({ content }) => content),
      Object.values(texts).map((text) => createHash('sha256').update(text).digest('hex').slice(0, 16)),
    );
    for (let index = 0; index < 2000; index++) box.write(`data/${index}.txt`, 'x');
    await readIdentity(box.root, [], (text) => progress.push(text));
    assert.deepEqual(progress, ['Reading changed files: 0 of 2,003', 'Reading changed files: 2,000 of 2,003']);
  });

  it('names changed, staged and untracked content', async () => {
    const box = sandbox().initRepository();
    box.write('new file.txt', 'one');
    box.write('README.md', 'one');
    assert.deepEqual(await differencesAfter(box, () => box.write('new file.txt', 'two')), [
      'untracked content: new file.txt differs',
    ]);
    assert.deepEqual(await differencesAfter(box, () => box.write('README.md', 'two')), [
      'changed content: README.md differs',
    ]);
    assert.deepEqual(await differencesAfter(box, () => box.git('add', 'README.md')), []);
    assert.deepEqual(await differencesAfter(box, () => rmSync(join(box.root, 'new file.txt'))), [
      'untracked content: new file.txt is gone',
    ]);
  });

  function withWork() {
    const box = sandbox().initRepository();
    box.write('README.md', 'changed');
    box.write('tax.js', 'new');
    return box;
  }

  it('takes neither staging nor litter for a difference', async () => {
    const box = withWork();
    const litter = [
      '.DS_Store',
      'src/Thumbs.db',
      '.tax.js.swp',
      'tax.js~',
      'src/__pycache__/a.pyc',
      '.idea/workspace.xml',
    ];
    assert.deepEqual(await differencesAfter(box, () => litter.forEach((name) => box.write(name, 'x'))), []);
    assert.deepEqual(await differencesAfter(box, () => box.git('add', '.')), []);
    assert.deepEqual(await differencesAfter(box, () => box.git('reset')), []);
    assert.deepEqual(await differencesAfter(box, () => rmSync(join(box.root, '.DS_Store'))), []);
  });

  it('tells committed work from lost work', async () => {
    const commit = (box) => (box.git('add', '.'), box.git('commit', '-m', 'Work'));
    const kept = withWork();
    assert.match((await differencesAfter(kept, () => commit(kept))).join('\n'), /^HEAD: was \w+, is \w+$/);
    const lost = withWork();
    const differences = await differencesAfter(lost, () => (lost.git('checkout', 'README.md'), commit(lost)));
    assert.deepEqual(differences.slice(1), ['changed content: README.md no longer has its changes']);
  });

  it('still compares an identity of release 0.1.0, which has no hash of the content alone', async () => {
    const box = withWork();
    const { contentHash, changes, ...rest } = await readIdentity(box.root);
    const recorded = { ...rest, changes: changes.map(({ content, ...change }) => change) };
    box.write('.DS_Store', 'x');
    assert.deepEqual(await differencesFrom(recorded, box.root), []);
    box.write('tax.js', 'lost');
    assert.deepEqual(await differencesFrom(recorded, box.root), ['untracked content: tax.js differs']);
  });

  it('names the branch and HEAD', async () => {
    const box = sandbox().initRepository();
    assert.deepEqual(await differencesAfter(box, () => box.git('checkout', '--detach')), ['branch: was main, is none']);
    const [moved] = await differencesAfter(box, () => box.git('commit', '--allow-empty', '-m', 'More'));
    assert.match(moved, /^HEAD: was \w{40}, is \w{40}$/);
  });

  it('copes with no commits, a worktree and a rebase', async () => {
    const box = sandbox();
    box.git('init', '-b', 'main');
    const { kind, branch, head } = await readIdentity(box.root);
    assert.deepEqual([kind, branch, head], ['checkout', 'main', null]);
    box.initRepository().git('worktree', 'add', '../side');
    assert.equal((await readIdentity(join(box.base, 'side'))).kind, 'worktree');
    box.git('commit', '--allow-empty', '-m', 'More');
    assert.throws(() => box.git('rebase', '--exec', 'false', 'HEAD~1'));
    const rebasing = await readIdentity(box.root);
    assert.deepEqual([rebasing.branch, rebasing.operation], ['main', 'rebase']);
  });

  it('sees inside a submodule', async () => {
    const [box, library] = [sandbox().initRepository(), sandbox().initRepository()];
    box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');
    box.write('library/README.md', 'one');
    assert.deepEqual(await differencesAfter(box, () => box.write('library/README.md', 'two')), [
      'changed content: library differs',
    ]);
  });

  it('copes with a huge file and a dangling link', async () => {
    const box = sandbox().initRepository();
    const huge = box.write('huge.bin', '');
    truncateSync(huge, LARGEST_HASHED * 4);
    symlink('nowhere', join(box.root, 'link'));
    assert.deepEqual(await differencesAfter(box, () => truncateSync(huge, LARGEST_HASHED * 5)), [
      'untracked content: huge.bin differs',
    ]);
  });

  it('uses checksums of the touched files outside git', async () => {
    const box = sandbox();
    const touched = [box.write('a.txt', 'one')];
    assert.deepEqual(await differencesAfter(box, () => box.write('b.txt', 'x'), touched), []);
    assert.deepEqual(await differencesAfter(box, () => box.write('a.txt', 'two'), touched), [
      'changed content: a.txt differs',
    ]);
  });

  it('is unknown, and matches nothing, when the folder is elsewhere', async () => {
    const identity = await readIdentity('C:\\nowhere');
    assert.equal(identity.kind, 'unknown');
    assert.match(compareIdentity(identity, identity)[0], /not on this machine/);
  });
});
