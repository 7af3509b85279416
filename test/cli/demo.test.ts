import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { restage } from '../../src/actions/demo-stage';
import { claudeSession } from '../support/claude-session';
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
  it('fills, compacts, loses a rule, hands off, verifies and recalls, all in a scratch folder', () => {
    const box = sandbox();
    const { stdout, stderr, path } = demo(box, { SURF_HOME: join(box.home, 'moved') });
    assert.equal(stderr, '');
    const states = [...stdout.matchAll(/^ {2}t\d+ · ctx (\w+)/gm)].map((match) => match[1]);
    assert.deepEqual(
      states.filter((state, index) => state !== states[index - 1]),
      ['ok', 'aging', 'thin', 'ok'],
    );
    assert.match(stdout, /has lost a rule: “Never change the signature of total\(\)/);
    assert.match(stdout, /and took over\./);
    assert.match(stdout, /turn 5, .*\n {2}User:\n {2}> Codes expire at midnight UTC/);
    assert.deepEqual([readdirSync(box.home), readdirSync(box.root)], [[], []]);
    const handoff = readFileSync(path, 'utf8');
    assert.match(handoff, /Rule in force, turn 1:\n> Never change the signature/);
    assert.match(handoff, /M src\/cart\.js/);
    assert.doesNotMatch(handoff, /\/home\/julius/);
    assert.equal(box.surfJson(['handoff', 'validate', path]).valid, true);
    assert.equal(readdirSync(dirname(path)).filter((name) => name.endsWith('.consumed')).length, 1);
  });

  it("tells the same story without git, and whatever the user's own agent and settings are", () => {
    const box = sandbox();
    claudeSession(box).turn('A task of my own');
    box.write(join(box.home, '.claude/settings.json'), '{"model": "opus[1m]"}');
    const { stdout } = demo(box, { PATH: '', CLAUDE_CONFIG_DIR: join(box.home, '.claude') });
    assert.match(stdout, /t8 · ctx aging · 72%[^]*and took over\./);
  });

  it('names the cause when it has no scratch folder', () => {
    const box = sandbox();
    const { status, stderr } = box.surf(['demo'], { env: { TMPDIR: join(box.base, 'missing') } });
    assert.equal(status, 1);
    assert.match(stderr, /Cannot make the demo's folder in .*missing/);
  });

  it('moves a record to another folder and time, a Windows path too', () => {
    const record = JSON.stringify({ timestamp: 'then', input: { path: '/shop/a.js' } });
    assert.deepEqual(JSON.parse(restage(record, { recordedIn: '/shop', root: 'C:\\Temp\\shop', now: 0 })), {
      timestamp: '1970-01-01T00:00:00.000Z',
      input: { path: 'C:\\Temp\\shop/a.js' },
    });
  });
});
