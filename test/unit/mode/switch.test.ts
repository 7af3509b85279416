import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { journalPath } from '../../../src/base/journal';
import { DEFAULT_SETTINGS } from '../../../src/base/settings';
import { readIdentity } from '../../../src/handoff/identity';
import { viewOfFile } from '../../../src/health/sessions';
import { isModeOn } from '../../../src/mode/journal';
import { resumeOfWorkspace } from '../../../src/mode/resume';
import { switchMode } from '../../../src/mode/switch';
import { refreshLog } from '../../../src/mode/write-log';
import { JOBS } from '../../../src/surfaces/editor/worker/jobs';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

const AGENTS_LOG = 'SESSION LOG\n===========\n\nTASKS IN PROGRESS\n─────\n[ ] Move the login\n';
const SPARE = '.context-surfing/session.log';

describe('switching Context Mode on', () => {
  let box;
  const at = (path) => ({ ...DEFAULT_SETTINGS, 'sessionLog.path': path });
  const switchOn = (path = 'session.log') => switchMode(box.root, true, { settings: at(path) });
  const refresh = async (session, path = 'session.log') =>
    refreshLog(box.root, await viewOfFile(session.file), at(path));
  const working = (task) =>
    claudeSession(box)
      .prompt(task)
      .todos({ [task]: 'in_progress' });
  const copies = () =>
    readdirSync(join(box.root, '.context-surfing/logs'))
      .filter((name) => name.endsWith('.log'))
      .map((name) => box.read(`.context-surfing/logs/${name}`));
  const assertClean = (...args) => assert.equal(box.git(...args, 'status', '--porcelain', '--untracked-files=all'), '');

  beforeEach(() => {
    box = sandbox().enter().initRepository();
  });

  it("changes neither git status nor a handoff's identity, and adds to the exclude file once", async () => {
    box.write('.git/info/exclude', 'mine');
    const identity = await readIdentity(box.root);
    assert.match((await switchOn()).text, /Added session\.log to .*info[\\/]exclude, so git status stays clean/);
    await refresh(working('Fix the total'));
    assert.match((await switchOn()).text, /session\.log is listed in/);
    assert.equal(box.read('.git/info/exclude'), 'mine\n/session.log\n/.session.log.*.tmp\n');
    assert.deepEqual(await readIdentity(box.root), identity);
    assertClean();
  });

  it('excludes a path in a subfolder of a worktree, whose switch is shared', async () => {
    const tree = join(box.base, 'tree');
    box.git('worktree', 'add', '-b', 'side', tree);
    const { log } = await switchMode(tree, true, { settings: at('my [logs]/#run.log') });
    assert.equal(log, join(tree, 'my [logs]/#run.log'));
    assert.match(box.read(log), /^Branch: +side$/m);
    assertClean('-C', tree);
    assert.deepEqual([isModeOn(tree), isModeOn(box.root)], [true, true]);
  });

  it('belongs to the checkout when the editor is open on a subfolder', async () => {
    const folder = join(box.write('web/index.html', ''), '..');
    await switchMode(folder, true);
    const view = { ...(await viewOfFile(working('Fix the total').file)), root: folder };
    await JOBS['mode.keepLog'](view);
    assert.match(box.read('session.log'), /Fix the total/);
    assert.deepEqual(JOBS['mode.readings']([view])[0].gauges, [['Context Mode', 'on']]);
  });

  const commit = (path, text) => {
    box.write(path, text);
    box.git('add', '-f', path);
    box.git('commit', '-m', 'Add');
  };
  const OBSTACLES = {
    "another program's file": () => box.write('session.log', '12:00 login ok\n'),
    'git tracks it': () => commit('session.log', AGENTS_LOG),
    'a symbolic link': () => symlink(box.write(join(box.base, 'real.log'), AGENTS_LOG), join(box.root, 'session.log')),
    'larger than the limit of 2 MB': () => box.write('session.log', AGENTS_LOG.padEnd(3e6)),
    'a .gitignore rule': () => commit('.gitignore', '!session.log\n'),
  };
  for (const [cause, prepare] of Object.entries(OBSTACLES)) {
    it(`leaves session.log alone, and says so: ${cause}`, async () => {
      prepare();
      const look = () => [
        existsSync(join(box.root, 'session.log')) && box.read('session.log'),
        box.git('status', '-s'),
      ];
      const before = look();
      const { log, text } = await switchOn();
      await refresh(working('Fix the total'));
      assert.equal(log, join(box.root, SPARE));
      assert.ok(text.includes(cause), text);
      assert.match(box.read(SPARE), /\[ \] Fix the total/);
      assert.deepEqual(look(), before);
      assert.match((await resumeOfWorkspace(box.root, DEFAULT_SETTINGS)).text, /Fix the total/);
    });
  }

  it('refuses a path that leaves the workspace, or that could be run', async () => {
    symlink(box.home, join(box.root, 'out'));
    const paths = ['../a.log', join(box.base, 'a.log'), 'out/a.log', '.git/a.log', '.husky/pre-commit', ''];
    for (const path of paths) assert.equal((await switchOn(path)).log, join(box.root, SPARE), path);
    assert.deepEqual(readdirSync(box.base).sort(), ['home', 'shop']);
  });

  it('moves aside when another program takes the name later, and back when it is free', async () => {
    await switchOn();
    const session = working('Fix the total');
    box.write('session.log', 'theirs');
    await refresh(session);
    assert.deepEqual([box.read('session.log'), /Fix the total/.test(box.read(SPARE))], ['theirs', true]);
    rmSync(join(box.root, 'session.log'));
    await refresh(session);
    assert.deepEqual([/Fix the total/.test(box.read('session.log')), existsSync(join(box.root, SPARE))], [true, false]);
  });

  it("keeps an agent's own log until a session has its own work, and then puts it aside", async () => {
    box.write('session.log', AGENTS_LOG);
    await switchOn();
    const session = claudeSession(box).prompt('Where were we?').run('git status');
    await refresh(session);
    assert.equal(box.read('session.log'), AGENTS_LOG);
    await refresh(session.edit('login.ts'));
    assert.match(box.read('session.log'), /login\.ts — edited in turn 1, for "Where were we\?"/);
    assert.ok(copies().includes(AGENTS_LOG));
  });

  it('keeps parallel sessions apart, and gives each its own resume', async () => {
    await switchOn();
    const [first, second] = [working('Fix the total'), working('Move the login')];
    await Promise.all([refresh(first), refresh(second)]);
    const tasksIn = (text) => text.match(/\[ \] .*/g).join();
    assert.deepEqual(copies().map(tasksIn).sort(), ['[ ] Fix the total', '[ ] Move the login']);
    const resumeFor = async ({ id }) =>
      (await resumeOfWorkspace(box.root, DEFAULT_SETTINGS, [`claude-code:${id}`])).text;
    assert.equal(tasksIn(await resumeFor(first)), '[ ] Fix the total');
    assert.equal(tasksIn(await resumeFor(second)), '[ ] Move the login');
  });

  it('writes a redacted, bounded log, and none while the mode is off', async () => {
    const token = ['ghp', 'Zq8Lm3Xv'.repeat(5).slice(0, 36)].join('_');
    const session = claudeSession(box).prompt(`Use ${token} ${'and more '.repeat(5000)}`);
    for (let step = 0; step < 150; step++)
      session.edit(`file${step}.ts`).run(`deploy ${token}`, `Error: bad ${token}`, 2);
    await refresh(session);
    assert.equal(existsSync(join(box.root, 'session.log')), false);
    await switchOn();
    const log = box.read('session.log');
    assert.match(log, /deploy \[REDACTED.*\] — failed \(exit 2\): Error: bad \[REDACTED/);
    assert.ok(!log.includes(token.slice(0, 12)) && log.length < 30_000 && log.includes('file149.ts'));
  });

  it("leaves a newer version's switch alone", async () => {
    await switchOn();
    appendFileSync(journalPath({ scope: 'workspaces', key: `mode:${box.root}` }), '{"v":2,"kind":"switch"}\n');
    await assert.rejects(switchMode(box.root, false), /newer version/);
  });
});
