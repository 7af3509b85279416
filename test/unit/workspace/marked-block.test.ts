import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readMarkedBlock, writeMarkedBlock } from '../../../src/base/users-file';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

describe("a marked block in a user's file", () => {
  const files = {
    plain: Buffer.from('# Rules\n'),
    'no last line feed': Buffer.from('# Rules'),
    'CRLF and a BOM': Buffer.from('\ufeff# Rules\r\n\r\n'),
    'carriage returns alone': Buffer.from('# Rules\r'),
    'UTF-16': Buffer.from('\ufeff# Rules\r\n', 'utf16le'),
    'UTF-16, big-endian': Buffer.from('\ufeff# Rules\n', 'utf16le').swap16(),
  };
  for (const [name, bytes] of Object.entries(files)) {
    it(`is added, replaced and removed without a trace: ${name}`, () => {
      const box = sandbox();
      const path = box.write('AGENTS.md', bytes);
      const changed = ['one', 'two\nlines', 'two\nlines'].map((text) => writeMarkedBlock(box.root, path, 'note', text));
      assert.deepEqual([changed, readMarkedBlock(path, 'note')], [[true, true, false], 'two\nlines']);
      writeMarkedBlock(box.root, path, 'note', null);
      assert.deepEqual(readFileSync(path), bytes);
    });

    it(`leaves no trace when the first of two goes first: ${name}`, () => {
      const box = sandbox();
      const path = box.write('AGENTS.md', bytes);
      for (const text of ['one', null])
        for (const block of ['canary', 'mode']) writeMarkedBlock(box.root, path, block, text);
      assert.deepEqual(readFileSync(path), bytes);
    });
  }

  it('refuses a link out of the workspace, and bytes that it could not write back', () => {
    const box = sandbox();
    symlink(box.write('../outside.md', 'x'), join(box.root, 'AGENTS.md'));
    assert.throws(() => writeMarkedBlock(box.root, 'AGENTS.md', 'note', 'x'), /leads out of the workspace/);
    box.write('CLAUDE.md', Buffer.from('caf\xe9', 'latin1'));
    assert.throws(() => writeMarkedBlock(box.root, 'CLAUDE.md', 'note', 'x'), /not valid UTF-8/);
  });
});
