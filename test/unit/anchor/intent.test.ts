import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { setIntent } from '../../../src/anchor/edit';
import { reanchorMessage } from '../../../src/anchor/messages';
import { intentFieldsToEdit, readAnchor } from '../../../src/anchor/read-anchor';
import { filesToReread } from '../../../src/anchor/reminder';
import { HOUR, MINUTE } from '../../../src/base/time';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

const FILE = '.context-surfing/intent.md';

describe('whose an intent frame is', () => {
  let box;
  const start = (offset = 0) => claudeSession(box, { clock: () => Date.now() + offset });
  const view = (session) => viewOfFile(session.file);
  const outcomeOf = async (session) => readAnchor(await view(session)).intent?.fields.outcome;
  const set = async (session, intent) => setIntent(box.root, intent, (await view(session)).key);
  const packetOf = ({ file }) =>
    box.surf(['handoff', 'write', '--transcript', file, '--format', 'packet', '--stdout']).stdout;

  beforeEach(() => {
    box = sandbox().enter();
  });

  it('binds the session that it was set for, on no surface another', async () => {
    const [earlier, own] = [start(-HOUR).turn('Rename the logo'), start().turn('Move billing')];
    await set(own, { outcome: 'Drop the old ledger', criteria: 'No ledger is left' });
    const later = start().turn('Fix a typo');
    assert.deepEqual([await outcomeOf(own), filesToReread(await view(own))], ['Drop the old ledger', [FILE]]);
    for (const other of [earlier, later]) {
      const anchor = readAnchor(await view(other));
      assert.deepEqual(
        [anchor.intent, anchor.unusedIntent, anchor.strength, filesToReread(await view(other))],
        [null, FILE, 'standalone', []],
      );
      assert.doesNotMatch(reanchorMessage(anchor) + packetOf(other), /ledger|intent\.md/);
    }
    assert.equal(intentFieldsToEdit(await view(later)).outcome, 'Drop the old ledger');
  });

  it('stays with its session when the file is given to another, and follows edits until then', async () => {
    const [first, second] = [start().turn('One'), start().turn('Two')];
    await set(first, 'Billing');
    await set(second, 'Search');
    box.write(FILE, 'Outcome: Faster search');
    assert.deepEqual([await outcomeOf(first), await outcomeOf(second)], ['Billing', 'Faster search']);
    assert.deepEqual(filesToReread(await view(first)), []);
    rmSync(box.write(FILE, ''));
    assert.equal(await outcomeOf(second), undefined);
  });

  it('binds a session that read it, and not with what was saved for another since', async () => {
    box.write('INTENT.md', 'Outcome: Offline mode');
    const [reader, other] = [start().turn('One'), start().turn('Two')];
    assert.equal(await outcomeOf(reader), undefined);
    assert.equal(await outcomeOf(reader.read('INTENT.md')), 'Offline mode');
    await set(other, 'Billing');
    assert.equal(await outcomeOf(reader.read(FILE)), 'Billing');
    await set(other, 'Search');
    assert.equal(await outcomeOf(reader), 'Billing');
  });

  it('waits an hour for one session when none is live', async () => {
    const idle = start(-5 * HOUR).turn('Old work');
    assert.match(box.surf(['anchor', 'intent', 'Billing']).stdout, /for the next session/);
    const [tooLate, next, third] = [2 * HOUR, MINUTE, 2 * MINUTE].map((offset) => start(offset).turn('Go'));
    const outcomes = [];
    for (const session of [idle, tooLate, next, third, next]) outcomes.push(await outcomeOf(session));
    assert.deepEqual(outcomes, [undefined, undefined, 'Billing', undefined, 'Billing']);
  });

  it('asks which of several live sessions is meant, and can be chosen for one', async () => {
    const [chosen] = [start().turn('One'), start().turn('Two')];
    const file = box.write('INTENT.md', 'Outcome: Offline mode');
    assert.equal(box.surf(['anchor', 'intent', 'Billing']).status, 2);
    box.surf(['anchor', 'intent', '--file', file, '--session', chosen.id]);
    assert.equal(await outcomeOf(chosen), 'Offline mode');
  });

  it('takes a file without a record only where it was saved here during the session', async () => {
    const running = start(-MINUTE).turn('One');
    box.write('.context-surfing/.gitignore', '*\n');
    const file = box.write(FILE, 'Outcome: Billing');
    const later = start(MINUTE).turn('Two');
    assert.deepEqual([await outcomeOf(running), await outcomeOf(later)], ['Billing', undefined]);
    utimesSync(file, new Date(Date.now() + HOUR), new Date(Date.now() + HOUR));
    assert.equal(await outcomeOf(later), undefined);
    for (const args of [
      ['init', '-q'],
      ['add', '-f', '.'],
    ])
      execFileSync('git', args, { cwd: box.root });
    assert.equal(await outcomeOf(running), undefined, 'a checkout brought it in mid-session');
  });

  it('is kept by a session that resumed the packet, and handed on once', async () => {
    const source = start().turn(`Move billing. ${'It has many parts. '.repeat(400)}`);
    await set(source, { outcome: 'Drop the old ledger', criteria: 'No ledger is left' });
    const packet = packetOf(source);
    await set(start().turn('Other work'), 'Search');
    const resumed = start().prompt(packet).read(FILE).reply('HANDOFF VERIFIED').turn('Go on');
    assert.equal(await outcomeOf(resumed), 'Drop the old ledger');
    const next = packetOf(resumed);
    assert.deepEqual([next.match(/Drop the old ledger/g).length, next.match(/^> No ledger is left/gm).length], [1, 1]);
    await set(resumed, 'Keep both');
    assert.doesNotMatch(packetOf(resumed), /ledger/);
  });

  it("is kept by a session that resumed the file, ours or another tool's", async () => {
    const source = start().turn('Move billing');
    await set(source, 'Billing');
    const { path } = box.surfJson(['handoff', 'write', '--transcript', source.file]);
    assert.match(readFileSync(path, 'utf8'), /Billing/);
    const foreign = box.write(
      '.context-surfing/handoff-x.md',
      '# Handoff\n## Intent Frame\n**Outcome:** Search\n## Plan\nN/A',
    );
    const bare = box.write('.context-surfing/handoff-y.md', '# Handoff\n## Intent Frame\nN/A — standalone session');
    const outcomes = await Promise.all([path, foreign, bare].map((file) => outcomeOf(start().turn(`Resume ${file}`))));
    assert.deepEqual(outcomes, ['Billing', 'Search', undefined]);
  });
});
