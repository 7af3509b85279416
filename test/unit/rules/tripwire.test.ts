import assert from 'node:assert/strict';
import { hitsOn } from '../../../src/health/tripwires';
import { matchesGlob, proposeTripwire } from '../../../src/rules/rule';
import { prompt, run, sessionFrom } from '../../support/events';

describe('tripwires', () => {
  for (const [rule, paths, commands] of [
    ['Never touch the migrations.', ['migrations/'], []],
    ["don't edit `src/gen/api.ts` or the legacy folder, use the generator", ['src/gen/api.ts', 'legacy/'], []],
    ['Leave package.json alone', ['package.json'], []],
    ['never run `terraform apply`', [], ['terraform apply']],
    ['use pnpm, not npm', [], ['npm']],
    ["don't commit or push yet", [], ['git commit', 'git push']],
    ['Never push directly to main', [], ['git push main']],
    ['never force-push', [], ['git push --force']],
    ['never commit .env', [], ['git add .env']],
    ['never commit secrets', [], []],
    ["don't commit without running the tests", [], []],
    ['never push unless I ask', [], ['git push']],
    ["don't forget to commit", [], []],
    ['Always edit src/index.ts', [], []],
  ]) {
    it(`proposes for: ${rule}`, () => assert.deepEqual(proposeTripwire(rule), { paths, commands }));
  }

  const tripwire = { paths: ['migrations/'], commands: ['git push main', 'git stash', 'git add .env', 'sudo'] };
  function trips(action, outcome = 'ok', at = 20) {
    const session = {
      cwd: '/migrations/shop',
      actions: [{ turn: 1, at, action, outcome }],
      filesEdited: [],
      turnLog: [],
    };
    return hitsOn(tripwire, 10, session, null).length > 0;
  }

  for (const [command, expected, outcome] of [
    ['git push origin main', true],
    ['cd api && git -C . push origin HEAD:main', true],
    ['git push origin main', true, 'failed'],
    ['sudo make install', true],
    ['rm db/migrations/1.sql', true],
    ['echo x > migrations/1.sql', true],
    ['cd db && sed -i s/a/b/ migrations/1.sql', true],
    ['cd db/migrations\nrm 1.sql', true],
    ["bash -c 'cd migrations && echo x >1.sql'", true],
    ['git -C migrations rm 1.sql', true],
    ['git push origin +main', true],
    ['npm test; git push origin main', true, 'failed'],
    ['(cd migrations && ls) && rm cart.js', false],
    ['cd /elsewhere && rm migrations/1.sql', false],
    ['cd "$DIR" && rm migrations/1.sql', false],
    ['git push origin main', false, 'denied'],
    ['npm test && git push origin main', false, 'failed'],
    ['git push origin maintenance', false],
    ['git push --dry-run origin main', false],
    ['git stash list', false],
    ['git restore --staged .env', false],
    ['git add .env.example', false],
    ['git commit -m "no git stash; git push main"', false],
    ['echo git stash', false],
    ['cp migrations/1.sql /tmp/1.sql', false],
    ['cat migrations/1.sql', false],
  ]) {
    it(`${expected ? 'trips' : 'is quiet'} on ${command} (${outcome ?? 'ok'})`, () =>
      assert.equal(trips({ type: 'command', command }, outcome), expected));
  }

  const REPORT = 'To ../origin\n   1a2b..3c4d  main -> main';
  for (const [name, branch, events, expected] of [
    ["by git's report", null, run('git commit -am tax && git push', 0, REPORT), true],
    ['on the branch, in silence', 'main', run('git push -q'), true],
    ['to HEAD', 'main', run('git push -u origin HEAD'), true],
    ['after switching to the branch', 'tax', [run('git switch main'), run('git push')], true],
    ['after leaving the branch', 'main', [run('git checkout -b tax'), run('git push')], false],
    ['on another branch', 'main', run('git push', 0, 'To ../origin\n   1a2b..3c4d  tax -> tax'), false],
    ['with nothing to send', 'main', run('git push', 0, 'Everything up-to-date'), false],
    [
      'after a fetch of the branch',
      'tax',
      run('git fetch origin main:main && git push', 0, REPORT.replace('To', 'From')),
      false,
    ],
    ['in another repository', 'main', run('cd ../docs && git push -q'), false],
  ]) {
    it(`${expected ? 'trips' : 'is quiet'} on a bare push ${name}`, () => {
      const session = sessionFrom({ kind: 'meta', cwd: '/shop', branch, at: 20 }, prompt(), events);
      assert.equal(hitsOn(tripwire, 10, session, null).length, Number(expected));
    });
  }

  it('trips only on an applied edit, in the workspace, after it was confirmed', () => {
    const edit = (path) => ({ type: 'edit', paths: [path] });
    assert.ok(trips(edit('/migrations/shop/db/migrations/1.sql')));
    assert.ok(!trips(edit('/migrations/shop/db/migrations/1.sql'), 'ok', 5));
    assert.ok(!trips(edit('/migrations/shop/db/migrations/1.sql'), 'failed'));
    for (const path of ['/migrations/shop/cart.ts', '/migrations/other.ts', 'docs/migrations.md'])
      assert.ok(!trips(edit(path)), path);
  });

  it('matches patterns as .gitignore does, and cannot be made to explode', () => {
    assert.ok(matchesGlob('src/**/*.ts', 'src/a/b.ts') && matchesGlob('*.lock', 'web/Yarn.lock'));
    assert.ok(!matchesGlob('src/*.ts', 'web/src/a.ts') && !matchesGlob('/', 'a'));
    assert.ok(!matchesGlob(`${'*a'.repeat(90)}b`, 'a'.repeat(1e5)));
  });
});
