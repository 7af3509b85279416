import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { withStore } from '../../src/agents/files/sqlite';
import { sandbox } from '../support/sandbox';

describe('reading a SQLite store', () => {
  let file, writer;
  const count = () => withStore(file, (store) => store.get('SELECT count(*) AS count FROM note').count);
  beforeEach(() => {
    file = join(sandbox().home, 'a #1?.db');
    writer = new DatabaseSync(file);
    writer.exec("PRAGMA journal_mode = WAL; CREATE TABLE note (text); INSERT INTO note VALUES ('one')");
  });
  afterEach(() => writer.isOpen && writer.close());

  it('sees what is still in the log, as it was when the read began', () => {
    const counts = withStore(file, (store) => {
      const before = store.all('SELECT text FROM note').length;
      writer.exec("INSERT INTO note VALUES ('two')");
      return [before, store.all('SELECT text FROM note').length];
    });
    assert.deepEqual([...counts, count()], [1, 1, 2]);
  });

  it('cannot change it', () => {
    writer.close();
    const before = readFileSync(file);
    assert.throws(() => withStore(file, (store) => store.get('DELETE FROM note')));
    assert.equal(count(), 1);
    assert.deepEqual(readFileSync(file), before);
  });

  it('names a lock, damage, another format and a missing file', () => {
    assert.throws(
      () => withStore(file, (store) => store.get('SELECT later FROM note')),
      /format is not the one.*later/,
    );
    writer.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    assert.throws(count, /another program has locked it/);
    writer.close();
    writeFileSync(file, 'x'.repeat(5000));
    assert.throws(count, /it is damaged/);
    assert.throws(() => withStore(`${file}.gone`, count), { code: 'ENOENT' });
  });
});

describe('the launchers', () => {
  it('move to a Node that can open stores, and stay there', () => {
    const box = sandbox();
    const install = (env) => box.surfJson(['install', 'claude-code', '--yes'], { env }).changes.length;
    const canRead = () => JSON.parse(box.read(join(box.home, '.context-surf/app/current.json'))).runtimes[0].hasSqlite;
    const older = { NODE_OPTIONS: '--no-experimental-sqlite' };
    install(older);
    assert.equal(canRead(), false);
    assert.deepEqual([install({}), canRead(), install(older), canRead()], [1, true, 0, true]);
  });
});
