import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';
import { symlink } from '../support/system';

describe('surf config', () => {
  let box, users;
  beforeEach(() => {
    box = sandbox().initRepository();
    users = join(box.home, '.context-surf/settings.json');
  });
  const config = (...words) => box.surf(['config', ...words]);
  const RATIO = 'thresholds.handoffRatio';

  it('sets a value that counts, shows its origin, and takes it back', () => {
    claudeSession(box).tokens(100_000).turn('Add cart totals.');
    assert.equal(config('set', RATIO, '.4').stdout, `${RATIO} = 0.4 (user)\n`);
    assert.match(box.surf([]).stdout, /ctx thin/);
    assert.match(config().stdout, /^thresholds\.handoffRatio +user +0\.4\n[^]*^zones\.policy +default +"balanced"$/m);
    assert.equal(config('get', `contextSurf.${RATIO}`).stdout, '0.4\n');
    assert.equal(config('unset', RATIO).stdout, `${RATIO} = 0.85 (default)\n`);
    assert.match(box.surf([]).stdout, /ctx ok/);
  });

  it("changes only its own value in a workspace's file, and says when that one wins", () => {
    const before = '\uFEFF{\r\n\t// Ours\r\n\t"editor.tabSize": 2,\r\n}\r\n';
    const file = box.write('.vscode/settings.json', before);
    config('set', RATIO, '0.8', '--workspace');
    assert.equal(config(RATIO, '0.7', '--workspace').stdout, `${RATIO} = 0.7 (workspace)\n`);
    assert.match(config('set', RATIO, '0.9').stdout, /0\.7 \(workspace\)\n.*workspace's own value wins/);
    assert.match(config('unset', RATIO, '--workspace').stdout, /0\.9 \(user\)/);
    assert.equal(box.read(file), before);
  });

  it("keeps the comments in the user's file, and removes another spelling", () => {
    box.write(users, '{\n  // Mine\n  "contextSurf.contextLimit": 5,\n  "contextsurf.ZONES.policy": "strict"\n}\n');
    assert.match(config('unset', 'zones.policy').stdout, /"balanced" \(default\)\n.*may still show "strict"/);
    assert.match(box.read(users), /\/\/ Mine\n {2}"contextSurf.contextLimit": 5/);
  });

  it("sets one agent's entry, with an absolute path", () => {
    config('set', 'agents.programs.codex', './bin/codex');
    config('set', 'agents.programs.gemini', 'gemini-next');
    const { value } = box.surfJson(['config', 'agents.programs']);
    assert.deepEqual(value, { codex: join(box.root, 'bin/codex'), gemini: 'gemini-next' });
    assert.match(config('unset', 'agents.programs.codex').stdout, /= \{"gemini":"gemini-next"\}/);
  });

  it('refuses what is wrong, and writes nothing', () => {
    for (const [code, message, ...words] of [
      [1, /must be a number from 0.01 to 1/, RATIO, '80'],
      [1, /must be a whole number/, 'contextLimit', ''],
      [1, /must be true or false/, 'notifications.thin', 'constructor'],
      [1, /must be balanced or strict/, 'zones.policy', 'lax'],
      [1, /A name starts with a letter/, 'canary.name', '1 · t2'],
      [1, /"kodex" is no agent/, 'agents.homes', '{"kodex":"/data"}'],
      [1, /must map agents to paths/, 'agents.homes', '/data'],
      [1, /only in your user settings/, 'handoff.standingAuthorization', 'true', '--workspace'],
      [1, /only in your user settings/, 'agents.programs.codex', '/bin/sh', '--workspace'],
      [1, /must name a .log file/, 'sessionLog.path', 'AGENTS.md', '--workspace'],
      [2, /Did you mean thresholds.handoffRatio\?/, 'handofRatio', '0.8'],
    ]) {
      const { status, stderr } = config('set', ...words);
      assert.match(stderr, message);
      assert.equal(status, code);
    }
    assert.deepEqual([users, join(box.root, '.vscode')].filter(existsSync), []);
  });

  it('leaves a damaged file, and one outside the workspace, as it is', () => {
    box.write(users, '{ "contextSurf.contextLimit": ');
    assert.match(config('set', RATIO, '0.8').stderr, /does not parse/);
    assert.equal(box.read(users), '{ "contextSurf.contextLimit": ');
    const outside = box.write('../elsewhere/settings.json', '{}');
    symlink(join(box.base, 'elsewhere'), join(box.root, '.vscode'));
    assert.match(config('set', RATIO, '0.8', '--workspace').stderr, /leads out of the workspace/);
    assert.equal(box.read(outside), '{}');
  });
});
