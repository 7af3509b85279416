import assert from 'node:assert/strict';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '../../../src/base/settings';
import { DAY } from '../../../src/base/time';
import { refreshCheckpointIfDue, writeCheckpoint } from '../../../src/handoff/checkpoint';
import { removeExpired } from '../../../src/handoff/expiry';
import { consumeHandoff } from '../../../src/handoff/folder';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { statusLine } from '../../../src/health/status';
import { readSession } from '../../../src/record/read-session';
import { readRecord, recordOf, storedRecords } from '../../../src/record/stored-record';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;

describe("a session's stored record", () => {
  let box;
  let session;
  const view = () => viewOfFile(session.file);
  const stored = () => storedRecords().filter(({ transcript }) => transcript === session.file);
  const named = (command) => box.surfJson([...command, '--transcript', session.file]);
  const recordFiles = () =>
    readdirSync(join(box.home, '.context-surf/records'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
  beforeEach(() => {
    box = sandbox();
    session = claudeSession(box).prompt(`Fix the cart. Never edit the migrations. The token is ${SECRET}`);
    session.run(`TOKEN=${SECRET} npm test`, `1 failing: ${SECRET}`, 1).reply(`I used ${SECRET}.`);
  });

  it('is not made for the meter, and is private and redacted once it is needed', () => {
    named(['status']);
    assert.equal(existsSync(join(box.home, '.context-surf/records')), false);
    assert.equal(named(['rules']).suggested[0].text, 'Never edit the migrations.');
    const [file] = recordFiles();
    assert.match(
      readFileSync(file, 'utf8'),
      /^\{"version":1,.*\n.*Fix the cart.*I used \[REDACTED.*"verdict":"failed"/,
    );
    assert.doesNotMatch(readFileSync(file, 'utf8'), /ghp_a/);
    if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o077, 0);
  });

  it('carries on without reading the transcript again, and is made anew when damaged', () => {
    for (let turn = 0; turn < 60; turn++) session.turn(`Step ${turn} of the work.`);
    named(['rules']);
    session.turn('Always run the linter.');
    // Only a reading from the start would see this.
    writeFileSync(
      session.file,
      readFileSync(session.file, 'utf8').replace('Step 12 of the work.', 'Never use any float.'),
    );
    const rules = () => named(['rules']).suggested.map(({ text }) => text);
    assert.deepEqual(rules(), ['Never edit the migrations.', 'Always run the linter.']);
    const [file] = recordFiles();
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('linter', 'lintel'));
    assert.deepEqual(rules(), ['Never edit the migrations.', 'Never use any float.', 'Always run the linter.']);
  });

  it('does not set the summary back while it is still being made', async () => {
    for (let turn = 0; turn < 20; turn++) session.turn(`Step ${turn} of the work.`);
    await view();
    assert.equal(readRecord(session.file, 0), undefined);
    const { partial, session: summary } = readSession(session.file, { budgetMs: 0 });
    assert.deepEqual([partial, summary.turns], [undefined, 21]);
  });

  it('lets a checkpoint know more than the last replies', async () => {
    session.turn('Try caching.', 'Caching the totals did not work, because the prices change. I reverted it.');
    for (let turn = 0; turn < 8; turn++) session.turn(`Step ${turn} of the work.`);
    assert.match(readFileSync(writeCheckpoint(await view()).path, 'utf8'), /Caching the totals did not work/);
  });

  it('goes with its transcript', async () => {
    recordOf(await view());
    removeExpired();
    assert.equal(stored().length, 1);
    rmSync(session.file);
    removeExpired();
    assert.equal(stored().length, 0);
  });

  it('outlives its transcript while a handoff is pending, which itself stays', async () => {
    const seen = await view();
    const { path } = await writeHandoff({ view: await view(), root: box.root });
    rmSync(session.file);
    removeExpired();
    assert.match(recordOf(seen).userWords[0].text, /^Fix the cart/);
    consumeHandoff(path);
    removeExpired();
    assert.deepEqual([stored().length, existsSync(path)], [0, true]);
  });

  const checkpoints = {
    'an automatic checkpoint': [false, () => undefined],
    'one that was asked for': [true, async () => writeCheckpoint(await view())],
    'one that was edited': [true, (path) => utimesSync(path, new Date(), new Date(Date.now() + DAY))],
  };
  for (const [name, [stays, touch]] of Object.entries(checkpoints)) {
    it(`${stays ? 'stays' : 'goes'} after 30 days with ${name}`, async () => {
      session.compact();
      const { path } = refreshCheckpointIfDue(await view(), DEFAULT_SETTINGS);
      await touch(path);
      rmSync(session.file);
      removeExpired(Date.now() + 28 * DAY);
      assert.deepEqual([existsSync(path), stored().length], [true, 1]);
      removeExpired(Date.now() + 31 * DAY);
      assert.deepEqual([existsSync(path), stored().length], [stays, Number(stays)]);
    });
  }

  it('gives the context figure of a long transcript from its tail, until the rest is read', async () => {
    appendFileSync(session.file, `${JSON.stringify({ type: 'progress', data: 'x'.repeat(9000) })}\n`.repeat(1000));
    session.tokens(100_000).turn('Add coupons.').turn('Add taxes.');
    const line = async () => statusLine(await viewOfFile(session.file, { tailFirst: true }));
    assert.equal(await line(), 't? · ctx ? · 50%');
    await view();
    assert.equal(await line(), 't3 · ctx ok · 50%');
  });
});
