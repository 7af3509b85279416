import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chosenView, findSession } from '../../../src/actions/choose-session';
import { SurfError, UsageError } from '../../../src/base/errors';
import { saveUserSettings } from '../../../src/base/settings';
import { HOUR } from '../../../src/base/time';
import { workspaceRoot, worktreesOf } from '../../../src/base/workspace';
import { agentsInReach, workspaceSessions } from '../../../src/health/sessions';
import { placementIn } from '../../../src/record/discover';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

const chooseSession = async (request) => chosenView(await findSession(request), request.cwd);

describe("a workspace's sessions", () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));
  afterEach(() => delete process.env.CLAUDE_CODE_SESSION_ID);

  /** A session of one turn in `root`, last active some hours ago. */
  function start(id, { root = box.root, hoursAgo = 0 } = {}) {
    mkdirSync(root, { recursive: true });
    const at = new Date(Date.now() - hoursAgo * HOUR);
    const agent = claudeSession({ home: box.home, root }, { id, clock: () => at.getTime() }).turn(`Task ${id}`);
    utimesSync(agent.file, at, at);
    return agent;
  }
  const ids = async (roots = [box.root], options = {}) =>
    (await workspaceSessions(roots, options)).views.map((view) => view.id);
  const rootsById = async (roots) =>
    Object.fromEntries((await workspaceSessions(roots)).views.map((view) => [view.id, view.root]));

  describe('discovery', () => {
    it('lists them newest first, within the limits, and no neighbour with a similar name', async () => {
      start('old', { hoursAgo: 9 });
      start('new');
      start('mid', { hoursAgo: 2 });
      start('other', { root: `${box.root}-2` });
      assert.deepEqual(await ids(), ['new', 'mid', 'old']);
      assert.deepEqual(await ids([box.root], { limit: 1 }), ['new']);
      assert.deepEqual(await ids([box.root], { since: Date.now() - 5 * HOUR }), ['new', 'mid']);
    });

    it('gives each session the checkout that it works in', async () => {
      box.initRepository();
      const [beside, nested, second] = [join(box.base, 'fix'), join(box.root, '.trees/try'), join(box.base, 'api')];
      box.git('worktree', 'add', beside);
      box.git('worktree', 'add', nested);
      start('sub', { root: join(box.root, 'src/cart') });
      start('beside', { root: join(beside, 'src') });
      start('nested', { root: nested });
      start('second', { root: second });
      assert.deepEqual(await rootsById([box.root, second]), { sub: box.root, beside, nested, second });
      assert.deepEqual(await ids([beside]), ['beside']);
      assert.deepEqual([join(box.root, 'src/cart'), join(beside, 'src')].map(workspaceRoot), [box.root, beside]);
    });

    it('takes no folder for a worktree that does not point back', () => {
      box.write('.git/worktrees/x/gitdir', join(box.base, 'victim/.git'));
      mkdirSync(join(box.base, 'victim/.git'), { recursive: true });
      assert.deepEqual(worktreesOf(box.root), []);
    });

    it('does not take a repository of dotfiles for the workspace', () => {
      box.write(join(box.home, '.git/HEAD'), '');
      const notes = dirname(box.write(join(box.home, 'notes/a.md'), ''));
      assert.equal(workspaceRoot(notes), notes);
    });

    it('sees through symbolic links on either side', async () => {
      const link = join(box.base, 'link');
      symlinkSync(box.root, link, 'junction');
      start('real');
      start('linked', { root: link });
      for (const root of [link, box.root]) {
        assert.deepEqual(await rootsById([root]), { real: box.root, linked: box.root });
      }
    });

    it('matches Windows paths in any case and with either slash', () => {
      const place = placementIn(['q:\\Users\\Dev\\shop']);
      assert.equal(place(['Q:/users/dev/Shop/src']), 'q:\\Users\\Dev\\shop');
      assert.equal(place(['Q:\\Users\\Dev\\shop-2', 'D:\\Users\\Dev\\shop', '/Users/Dev/shop']), undefined);
    });

    it('finds a moved home through the setting or the caller', async () => {
      start('moved');
      const moved = join(box.home, 'elsewhere');
      renameSync(join(box.home, '.claude'), moved);
      const reach = () => agentsInReach().flatMap(({ found }) => found);
      assert.deepEqual([await ids(), reach()], [[], []]);
      assert.deepEqual(await ids([box.root], { homes: { 'claude-code': [moved] } }), ['moved']);
      saveUserSettings({ 'agents.homes': { 'claude-code': '~/elsewhere' } });
      assert.deepEqual([await ids(), reach()], [['moved'], [moved]]);
    });

    it('leaves out subagents and empty sessions, until they have a prompt', async () => {
      claudeSession(box, { id: 'sub' }).record('user', { isSidechain: true, agentId: 'a', message: { content: 'x' } });
      const empty = claudeSession(box, { id: 'empty' });
      writeFileSync(empty.file, '');
      assert.deepEqual(await workspaceSessions([box.root]), { views: [], problems: [] });
      empty.turn('Hello');
      assert.deepEqual(await ids(), ['empty']);
    });

    it('shows a damaged session as unknown, and names a folder that cannot be read', async () => {
      const folder = dirname(start('good', { hoursAgo: 1 }).file);
      writeFileSync(join(folder, 'bad.jsonl'), 'garbage\n');
      symlink('loop', join(dirname(folder), 'loop'));
      const { views, problems } = await workspaceSessions([box.root]);
      assert.deepEqual(
        views.map((view) => `${view.id} ${view.health.state}`),
        ['bad unknown', 'good ok'],
      );
      assert.match(problems.join(), /Cannot read .*loop: it is a symbolic link/);
    });

    it('keeps the index true when a file goes or is replaced', async () => {
      const [gone, replaced] = [start('gone', { hoursAgo: 1 }), start('replaced', { root: join(box.base, 'api') })];
      assert.deepEqual(await ids(), ['gone']);
      writeFileSync(replaced.file, readFileSync(gone.file, 'utf8').replaceAll('gone', 'arrived'));
      rmSync(gone.file);
      assert.deepEqual(await ids(), ['arrived']);
    });

    it('reports progress, and can be cancelled', async () => {
      ['a', 'b', 'c'].forEach((id) => start(id));
      const [controller, seen] = [new AbortController(), []];
      const onProgress = (done, total) => seen.push(`${done}/${total}`) === 2 && controller.abort();
      await assert.rejects(ids([box.root], { onProgress, signal: controller.signal }), { name: 'AbortError' });
      assert.deepEqual(seen, ['1/3', '2/3']);
    });
  });

  describe('choosing one', () => {
    const chosen = async (request = {}) => (await chooseSession({ cwd: box.root, ...request })).id;
    const listing = (pattern) => (error) => error instanceof UsageError && pattern.test(error.message);

    it('takes the only session, or the only live one, and otherwise lists the candidates', async () => {
      await assert.rejects(chosen(), (error) => error instanceof SurfError && /No agent session/.test(error.message));
      assert.equal((await findSession({ cwd: box.root })).view, undefined);
      start('old', { hoursAgo: 3 });
      assert.equal(await chosen(), 'old');
      start('older', { hoursAgo: 4 });
      await assert.rejects(chosen(), listing(/old .*Task old\n.*older /));
      start('live');
      assert.equal(await chosen(), 'live');
      start('busy');
      await assert.rejects(chosen(), listing(/Several sessions/));
    });

    it('takes an id, a key or a unique start of one, however old', async () => {
      for (let count = 0; count < 21; count++) start(`filler-${count}`, { hoursAgo: 1 });
      ['ab', 'abc', 'abd'].forEach((id) => start(id, { hoursAgo: 99 }));
      for (const [sessionId, id] of Object.entries({ ab: 'ab', ABC: 'abc', 'claude-code:abd': 'abd' })) {
        assert.equal(await chosen({ sessionId }), id);
      }
      await assert.rejects(chosen({ sessionId: 'a' }), listing(/Several sessions/));
      await assert.rejects(chosen({ sessionId: 'zz' }), listing(/starts with "zz"[^]*filler/));
      await assert.rejects(chosen({ sessionId: '' }), listing(/empty/));
    });

    it("takes the calling agent's session, but only in its own workspace", async () => {
      ['one', 'two'].forEach((id) => start(id));
      start('away', { root: join(box.base, 'api') });
      process.env.CLAUDE_CODE_SESSION_ID = 'two';
      assert.deepEqual([await chosen(), await chosen({ sessionId: 'one' })], ['two', 'one']);
      process.env.CLAUDE_CODE_SESSION_ID = 'away';
      await assert.rejects(chosen(), listing(/Several sessions/));
    });

    it('reads a transcript whose folder is not on this machine, and gives it no root', async () => {
      for (const root of ['/nowhere/shop', 'C:\\nowhere\\shop', box.root]) {
        const { file } = claudeSession({ home: box.home, root }).turn('Hello');
        const view = await chooseSession({ cwd: box.base, transcript: file });
        assert.deepEqual([view.session.cwd, view.root], [root, root === box.root ? root : null]);
      }
    });
  });
});
