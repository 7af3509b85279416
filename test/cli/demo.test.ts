import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { restage } from '../../src/actions/demo';
import { sandbox } from '../support/sandbox';

function demo(box, env = {}) {
  const scratch = join(box.base, 'scratch "$&" é');
  mkdirSync(scratch);
  const { status, stdout, stderr } = box.surf(['demo'], { env: { TMPDIR: scratch, ...env } });
  assert.equal(status, 0, stderr);
  const path = /^ {2}(\S.*handoff-.*\.md)$/m.exec(stdout)[1];
  assert.ok(path.startsWith(scratch));
  return { stdout, stderr, path };
}

describe('surf demo', () => {
  it('ages, compacts, trips the canary and writes a valid handoff, all in a scratch folder', () => {
    const box = sandbox();
    const { stdout, stderr, path } = demo(box, { SURF_HOME: join(box.home, 'moved') });
    assert.equal(stderr, '');
    const states = [...stdout.matchAll(/^ {2}(?:Julius · t\d+|canary \w+) · ctx (\w+)/gm)].map((match) => match[1]);
    assert.deepEqual([...new Set(states)], ['ok', 'aging', 'thin']);
    assert.match(stdout, /Compactions: +1\n/);
    assert.match(stdout, /Canary: +tripped/);
    assert.deepEqual([readdirSync(box.home), readdirSync(box.root)], [[], []]);
    const handoff = readFileSync(path, 'utf8');
    assert.match(handoff, /Codes expire at midnight UTC/);
    assert.match(handoff, /M src\/cart\.js/);
    assert.doesNotMatch(handoff, /\/home\/julius/);
    assert.equal(box.surfJson(['handoff', 'validate', path]).valid, true);
  });

  it('works without git', () => {
    assert.match(readFileSync(demo(sandbox(), { PATH: '' }).path, 'utf8'), /Codes expire at midnight UTC/);
  });

  it('names the cause when it has no scratch folder', () => {
    const box = sandbox();
    const { status, stderr } = box.surf(['demo'], { env: { TMPDIR: join(box.base, 'missing') } });
    assert.equal(status, 1);
    assert.match(stderr, /Cannot make the demo's folder in .*missing/);
  });

  it('moves a record to another folder and time, a Windows path too', () => {
    const record = JSON.stringify({ timestamp: 'then', input: { path: '/shop/a.js' } });
    assert.deepEqual(JSON.parse(restage(record, '/shop', 'C:\\Temp\\shop', 0)), {
      timestamp: '1970-01-01T00:00:00.000Z',
      input: { path: 'C:\\Temp\\shop/a.js' },
    });
  });
});
