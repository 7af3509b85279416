import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { COMMAND_GROUPS } from '../../src/surfaces/cli/commands';
import { claudeSession } from '../support/claude-session';
import { eventually } from '../support/eventually';
import { CLI, sandbox } from '../support/sandbox';

describe('a first minute with surf', () => {
  let box;
  beforeEach(() => void (box = sandbox().initRepository()));
  const earlier = () => claudeSession(box, { clock: () => Date.now() - 7_300_000 });

  it('shows one line for each session, with its branch and job', () => {
    assert.match(box.surf([]).stdout, /^No agent session was found[^]*Start an agent in this folder/);
    earlier().turn('Fix the footer.');
    box.surf(['handoff', 'write']);
    assert.match(box.surf([]).stdout, /1 handoff pending\. To go on: surf handoff resume/);
    box.git('switch', '-c', 'totals');
    claudeSession(box).tokens(170_000).turn('Add cart totals.');
    assert.deepEqual(box.surf([]).stdout.split('\n').slice(0, 3), [
      't1 · ctx thin · 85%  Claude Code  totals  Add cart totals.',
      't1 · ctx ok · 10%    Claude Code          Fix the footer. (2 hours ago)',
      '',
    ]);
    assert.match(box.surf([]).stdout, /Next, for "Add cart totals\.": .*surf handoff now\n1 handoff pending.*\n$/);
    assert.equal(box.surfJson([]).sessions[0].branch, 'totals');
  });

  it('has a short help of real commands, which points to all of them', () => {
    const names = Object.values(COMMAND_GROUPS).flatMap((commands) => commands.map(({ name }) => name));
    const { stdout } = box.surf(['--help']);
    const shown = [...stdout.matchAll(/^ {2}surf ([a-z]+(?: [a-z]+)?)/gm)].map(([, name]) => name);
    assert.ok(shown.length <= 9 && shown.every((name) => names.includes(name)), stdout);
    assert.match(stdout, new RegExp(`surf help --all lists the other ${names.length - shown.length} `));
    const all = box.surf(['help', '--all']).stdout;
    assert.deepEqual(
      names.filter((name) => !all.includes(`\n  ${name} `)),
      [],
    );
    assert.match(box.surf(['rules', '--help']).stdout, /Related\n[^]*rules add TEXT/);
  });

  it('hints at what a mistyped word meant', () => {
    for (const [line, hint] of Object.entries({
      staus: 'surf status',
      'hadnoff wirte': 'surf handoff write',
      'handoff resum': 'surf handoff resume',
      write: 'surf handoff write',
      'rules ad Use tabs': 'surf rules add',
      'config st contextLimit 5': 'surf config set',
      'status --jsno': '--json',
      'status -json': '--json',
      'handoff now --agent claude': 'claude-code',
    })) {
      const { status, stderr } = box.surf(line.split(' '));
      assert.deepEqual([status, /Did you mean (.*?)\?/.exec(stderr)?.[1]], [2, hint]);
    }
    assert.doesNotMatch(box.surf(['banana']).stderr, /Did you mean/);
    assert.match(box.surf(['run', 'npm test']).stderr, /Leave out the quotes: surf run -- npm test\n/);
    assert.match(box.surf(['run', 'npm test | tail']).stderr, /It needs a shell: surf run -- \w+ .c .npm test \| tail/);
    assert.match(box.surf(['run', 'npm', 'test', '--watch']).stderr, /own options follow --/);
  });

  it("keeps a workspace's rules with no session, and with several", () => {
    const pinned = (...options) => box.surfJson(['rules', ...options]).pinned.map(({ text }) => text);
    const { id } = box.surfJson(['rules', 'add', 'Never edit dist/']);
    assert.deepEqual(pinned(), ['Never edit dist/']);
    assert.match(box.surf(['rules', 'dismiss', 'absent']).stderr, /This workspace has no rule "absent"/);
    const [one] = ['Add cart totals.', 'Fix the footer.'].map((job) => claudeSession(box).turn(job));
    box.surf(['rules', 'add', 'Use tabs']);
    assert.equal(box.surf(['rules', 'add', 'Be brief', '--this-session']).status, 2);
    assert.deepEqual(pinned('--session', one.id), ['Never edit dist/', 'Use tabs']);
    assert.equal(box.surf(['rules', 'dismiss', id]).status, 0);
    assert.deepEqual([pinned(), pinned('--session', one.id)], [['Use tabs'], ['Use tabs']]);
  });

  it('passes over a session that Claude Code no longer has open', () => {
    claudeSession(box).turn('Add cart totals.');
    const open = claudeSession(box).turn('Fix the footer.');
    assert.equal(box.surf(['anchor']).status, 2);
    box.write(join(box.home, '.claude/sessions/7.json'), JSON.stringify({ pid: 7, sessionId: open.id }));
    assert.match(box.surf(['anchor']).stdout, /Task: Fix the footer/);
    box.write(join(box.home, '.claude/sessions/8.json'), '{"pid": 8, "sess');
    assert.equal(box.surf(['anchor']).status, 2);
  });

  it('offers the live sessions in a picker on a terminal', async function () {
    if (process.platform !== 'linux' || spawnSync('script', ['--version']).error) this.skip();
    earlier().turn('Rewrite the mailer.');
    claudeSession(box, { clock: () => Date.now() - 60_000 }).turn('Add cart totals.');
    claudeSession(box).turn('Fix the footer.');
    async function answerWith(keys) {
      const command = `'${process.execPath}' '${CLI}' anchor`;
      const child = spawn('script', ['-qefc', command, '/dev/null'], { cwd: box.root, env: box.env });
      let screen = '';
      child.stdout.on('data', (chunk) => (screen += chunk));
      await eventually(() => assert.match(screen, /Which session\?[^]*Esc cancels/));
      child.stdin.write(keys);
      return [(await once(child, 'close'))[0], screen];
    }
    const [status, screen] = await answerWith('\x1b[B\r');
    assert.equal(status, 0);
    assert.match(screen, /Task: Add cart totals/);
    assert.doesNotMatch(screen, /mailer/);
    assert.match((await answerWith('\x03')).join(), /^1,[^]*No session was chosen/);
  });
});
