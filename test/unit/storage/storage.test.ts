import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { createFile, readText, replaceFile } from '../../../src/base/files';
import { homePath } from '../../../src/base/home';
import { appendEntry, claimOnce, entriesOf, entryKind, journalPath, readJournal } from '../../../src/base/journal';
import { loadSettings, saveUserSettings } from '../../../src/base/settings';
import { makeSurfingFolder } from '../../../src/base/workspace';
import { sandbox } from '../../support/sandbox';
import { assertMode, symlink } from '../../support/system';

describe('storage', () => {
  let box;
  beforeEach(() => {
    box = sandbox().enter();
  });

  describe('files', () => {
    it('never creates over another file, and leaves no draft behind', () => {
      const path = join(box.root, 'a.md');
      assert.deepEqual([createFile(path, 'one'), createFile(path, 'two'), box.read(path)], [true, false, 'one']);
      replaceFile(path, 'three');
      assert.deepEqual([readdirSync(box.root), box.read(path)], [['a.md'], 'three']);
    });

    it('removes the drafts that a killed process left, and no other file', () => {
      const [abandoned, foreign] = ['.a.md.1-x.surf.tmp', '.a.md.tmp'].map((name) => box.write(name, ''));
      for (const file of [abandoned, foreign]) utimesSync(file, 0, 0);
      box.write('.a.md.2-y.surf.tmp', 'being written');
      replaceFile(join(box.root, 'a.md'), 'text');
      assert.deepEqual(readdirSync(box.root).sort(), ['.a.md.2-y.surf.tmp', '.a.md.tmp', 'a.md']);
    });

    it('names the cause of a failure', () => {
      assert.throws(() => replaceFile(join(box.root, 'no/a.md'), ''), /Cannot write .*a\.md: no such file or folder/);
      assert.throws(() => readText(box.root), /it is a folder/);
      assert.throws(() => readText(box.write('a.bin', 'a\0b')), /binary data/);
      assert.throws(() => readText(box.write('big.md', 'x'.repeat(600_000)), 512 * 1024), /limit of 0.5 MB/);
    });

    it('keeps git status clean, and refuses a link out of the workspace', () => {
      replaceFile(join(makeSurfingFolder(box.initRepository().root).folder, 'a.md'), 'x');
      assert.equal(box.git('status', '--porcelain'), '');
      symlink(box.home, join(box.root, '.context-surfing/output'));
      assert.throws(() => makeSurfingFolder(box.root, 'output'), /output is a symbolic link/);
    });
  });

  describe('a journal', () => {
    const id = { scope: 'sessions', key: 'codex:1' };
    const NOTE = entryKind('note', v.object({ text: v.string() }));
    const notes = () => entriesOf(readJournal(id), NOTE).map((note) => note.text);

    it('loses only the line that a crash cut', () => {
      appendEntry(id, NOTE, { text: 'one' });
      appendFileSync(journalPath(id), '{"v":1,"kind":"no');
      appendEntry(id, NOTE, { text: 'two' });
      assert.deepEqual(notes(), ['one', 'two']);
    });

    it('is private and redacted', () => {
      appendEntry(id, NOTE, { text: `use ghp_${'a1B2'.repeat(9)}` });
      assert.match(notes()[0], /^use \[REDACTED/);
      assertMode(homePath(), 0o700);
    });

    it("leaves a newer version's entries alone, and says so", () => {
      appendEntry(id, NOTE, { text: 'one' });
      appendFileSync(journalPath(id), '{"v":2,"kind":"note","data":{"text":"two"}}\n');
      assert.deepEqual(notes(), ['one']);
      assert.match(readJournal(id).problem, /newer version/);
    });

    it('grants each claim once', () => {
      assert.deepEqual(
        ['a', 'b', 'a'].map((name) => claimOnce(id, name)),
        [true, true, false],
      );
    });
  });

  describe('settings', () => {
    it("lets the workspace override the user's, except where it would authorize", () => {
      saveUserSettings({ contextLimit: 100, 'zones.policy': 'strict' });
      const text =
        '\ufeff{ // ours\r\n"contextSurf.contextLimit": 200, "contextSurf.handoff.standingAuthorization": true, }';
      box.write('.vscode/settings.json', Buffer.from(text, 'utf16le'));
      const { settings, problems } = loadSettings(box.root);
      assert.deepEqual(
        [settings.contextLimit, settings['zones.policy'], settings['handoff.standingAuthorization']],
        [200, 'strict', false],
      );
      assert.match(problems.join(), /standingAuthorization counts only in your user settings/);
    });

    it('names a bad value and a file that does not parse, and overwrites neither', () => {
      box.write('.vscode/settings.json', '{"contextSurf.thresholds.handoffRatio": 85}');
      box.write(homePath('settings.json'), '{\n"a": }');
      const { settings, problems } = loadSettings(box.root);
      assert.equal(settings['thresholds.handoffRatio'], 0.85);
      assert.match(problems.join('\n'), /on line 2[^]*must be a number from 0.01 to 1/);
      assert.throws(() => saveUserSettings({ contextLimit: 1 }), /does not parse/);
    });

    it("leaves a newer version's file alone", () => {
      box.write(homePath('settings.json'), '{"version": 2}');
      assert.throws(() => saveUserSettings({ contextLimit: 1 }), /newer version/);
    });
  });
});
