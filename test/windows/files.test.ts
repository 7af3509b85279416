import assert from 'node:assert/strict';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { replaceFile } from '../../src/base/files';
import { journalPath, workspaceJournal } from '../../src/base/journal';
import { claudeSession } from '../support/claude-session';
import { eventually } from '../support/eventually';
import { windowsUser } from './user';

const withSmallDrive = (path) => path[0].toLowerCase() + path.slice(1);

describe('Files on Windows', () => {
  let box;
  beforeEach(() => (box = windowsUser('José Ruiz').enter()));

  it("count a handoff as ours under the editor's c:\\, also where release 0.1.0 filed it there", () => {
    claudeSession(box).turn('Build the cart totals.');
    const { path } = box.surfJson(['handoff', 'write']);
    const isOurs = () => box.surfJson(['handoff', 'list']).handoffs[0].writtenHere;
    const [journal, earlier] = [box.root, withSmallDrive(box.root)].map((root) => journalPath(workspaceJournal(root)));
    const resume = box.surf(['handoff', 'resume', withSmallDrive(path), '--copy'], { cwd: withSmallDrive(box.root) });
    assert.equal(resume.status, 0, resume.stdout + resume.stderr);
    renameSync(journal, earlier);
    assert.equal(isOurs(), true);
    rmSync(earlier);
    assert.equal(isOurs(), false);
  });

  it("replace release 0.1.0's hook line, and take it out again", () => {
    const own = { hooks: [{ type: 'command', command: 'notify' }] };
    const launcher = box.inHome('.context-surf/bin/surf-hook.cmd').replaceAll('\\', '/');
    const earlier = { hooks: [{ type: 'command', command: `'${launcher}' claude-code`, timeout: 30 }] };
    const text = (...groups) => `${JSON.stringify({ hooks: { Stop: groups } }, null, 2)}\n`.replaceAll('\n', '\r\n');
    const file = box.write(box.inHome('.claude/settings.json'), text(own, earlier));
    assert.match(box.surf(['doctor']).stdout, /outdated hooks/);
    box.surf(['install', 'claude-code', '--yes']);
    const [first, ours, ...more] = JSON.parse(box.read(file)).hooks.Stop;
    assert.deepEqual([first, ours.hooks[0].args.at(-1), more], [own, 'claude-code', []]);
    box.surf(['uninstall', 'claude-code', '--yes']);
    assert.equal(box.read(file), text(own));
  });

  it('are replaced once another program has closed them', async () => {
    const file = box.write(box.inHome('.context-surf/settings.json'), '{}');
    const held = openSync(file, 'r');
    const ended = once(box.startSurf(['config', 'set', 'contextLimit', '50000']), 'exit');
    await eventually(() => assert.ok(readdirSync(dirname(file)).some((name) => name.endsWith('.tmp'))));
    await sleep(2000);
    closeSync(held);
    assert.deepEqual(await ended, [0, null]);
    assert.match(box.read(file), /50000/);
  });

  it('stay whole, with the cause named, while they are held open or are a folder', () => {
    const file = box.write('notes.md', 'old');
    const held = openSync(file, 'r');
    assert.throws(() => replaceFile(file, 'new', { disposable: true }), /notes\.md: another program holds it open/);
    closeSync(held);
    assert.throws(() => replaceFile(dirname(file), 'new'), /shop: permission denied/);
    assert.deepEqual([box.read(file), readdirSync(box.root)], ['old', ['notes.md']]);
  });
});
