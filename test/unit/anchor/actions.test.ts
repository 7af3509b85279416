import assert from 'node:assert/strict';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { finishReport } from '../../../src/actions/finish';
import { takeStep } from '../../../src/actions/recover';
import { reportText } from '../../../src/actions/report';
import { AGENTS, instructionsFor } from '../../../src/agents/list';
import { checkAgainstAnchor } from '../../../src/anchor/check';
import { chooseTask } from '../../../src/anchor/notes';
import { confirmSignal, dismissSignal, logLearning, reportSignal } from '../../../src/anchor/drift';
import {
  addRule,
  choosePlan,
  dismissRule,
  editRule,
  listRules,
  pinRule,
  planCandidates,
  proposedTripwire,
  setIntent,
  setTripwire,
} from '../../../src/anchor/edit';
import { finishSession } from '../../../src/handoff/finish';
import { readAnchor } from '../../../src/anchor/read-anchor';
import { recoveryOf, reportOutcome, submitReview } from '../../../src/anchor/recovery';
import { filesToReread, recitalOf } from '../../../src/anchor/reminder';
import { HOUR } from '../../../src/base/time';
import { anchorForHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';
import { symlink } from '../../support/system';

describe('anchor actions', () => {
  let box, session;
  /** The transcript runs an hour ahead, so that all it records comes after what the test does. */
  const startSession = () => {
    let time = Date.now() + HOUR;
    return claudeSession(box, { clock: () => ++time });
  };
  const view = (of = session) => viewOfFile(of.file);
  const anchor = async () => readAnchor(await view());
  const step = async () => recoveryOf(await view()).step;
  const signals = async (of = session) => (await view(of)).signals;

  beforeEach(() => {
    box = sandbox().enter();
    session = startSession().turn('Build the cart totals. Never touch the migrations.');
  });

  describe('the anchor', () => {
    it('does not call a plan changed that the agent never read', async () => {
      const later = new Date(Date.now() + 2 * HOUR);
      for (const name of ['PLAN.md', 'CLAUDE.md']) utimesSync(box.write(name, '- [ ] Totals'), later, later);
      choosePlan(await view(), 'PLAN.md');
      const { plan, instructions } = await anchor();
      assert.deepEqual([plan.name, plan.changedSinceRead, instructions[0].changedSinceRead], ['PLAN.md', false, true]);
    });

    it('takes the plan that the session read, not the newest, and sees it change and go', async () => {
      const plan = box.write('docs/plans/plan-001-cart.md', '- [x] Model\n- [ ] Totals');
      box.write('docs/plans/plan-002-other.md', '- [ ] Other');
      assert.equal((await anchor()).strength, 'standalone');
      session.read('docs/plans/plan-001-cart.md');
      assert.deepEqual([(await anchor()).strength, (await anchor()).plan.changedSinceRead], ['partial', false]);
      utimesSync(plan, new Date(Date.now() + 2 * HOUR), new Date(Date.now() + 2 * HOUR));
      setIntent(box.root, 'Totals are right', (await view()).key);
      const carried = await anchorForHandoff(await view());
      assert.deepEqual([carried.strength, carried.openItems.map(({ text }) => text)], ['full', ['Totals']]);
      assert.equal(carried.contextFiles.find(({ name }) => name === 'docs/plans/plan-001-cart.md').modified, true);
      assert.deepEqual(filesToReread(await view()), ['.context-surfing/intent.md', 'docs/plans/plan-001-cart.md']);
      rmSync(plan);
      const { missing, problems, intent } = await anchor();
      assert.deepEqual([missing, intent.fields.outcome], [['docs/plans/plan-001-cart.md'], 'Totals are right']);
      assert.match(problems[0], /deleted or renamed/);
    });

    it('asks which of several plans is meant, and refuses one that it cannot use', async () => {
      for (const name of ['a', 'b']) box.write(`plans/${name}.md`, '# Plan\nProse.');
      session.read('plans/a.md').read('plans/b.md');
      assert.match((await anchor()).problems[0], /several plans/);
      const current = await view();
      assert.deepEqual(planCandidates(current), ['plans/a.md', 'plans/b.md']);
      assert.throws(() => choosePlan(current, box.write('../outside.md', 'x')), /out of the workspace/);
      choosePlan(current, 'plans/a.md');
      assert.deepEqual((await anchor()).problems, [
        'The plan (plans/a.md) has no checkboxes, so its progress is not tracked.',
      ]);
      box.write('plans/a.md', 'x'.repeat(1e6));
      assert.match((await anchor()).problems[0], /larger than the limit of 0.5 MB/);
    });

    it("reads the chat's intent frame, the todo list and the handoff that was resumed", async () => {
      box.write('.context-surfing/handoff-cart-20260101-000000.md', '# Context Surf Handoff');
      session = startSession().prompt('Resume .context-surfing/handoff-cart-20260101-000000.md');
      session.todos({ Model: 'completed', Totals: 'pending' }).reply('## Intent Frame #1\n**Outcome:** Totals');
      session.turn('Also round the totals to cents').turn('why is it slow?').turn('ok, continue');
      const { intent, plan, handoff, openItems, task, scopeChange } = await anchor();
      assert.deepEqual(
        [intent.name, plan.from, handoff.text, openItems.length, task.turn, scopeChange.turn],
        ['chat, turn 1', 'todos', '# Context Surf Handoff', 1, 2, 3],
      );
    });

    it("loads this agent's instruction files and their imports, and nothing from outside", async () => {
      box.write(join(box.home, '.claude/CLAUDE.md'), 'Be brief.');
      box.write('CLAUDE.md', '@docs/style.md @../secret.md @gone.md @types/node');
      box.write('docs/style.md', '# Style\nNever use floats for money. @../CLAUDE.md');
      box.write('.claude/rules/api.md', '---\npaths: "api/**/*.{ts,js}"\n---\nA');
      box.write('.claude/rules/web.md', '---\npaths: [web/**]\n---\nW');
      box.write('api/CLAUDE.md', 'API');
      for (const other of ['AGENTS.md', 'web/CLAUDE.md']) box.write(other, 'No');
      symlink(box.write('../secret.md', 'Private'), join(box.root, 'CLAUDE.local.md'));
      session.edit('api/cart.ts');
      const { instructions, problems } = await anchor();
      const names = instructions
        .map(({ name }) => name)
        .filter((name) => !name.startsWith('/') || name.startsWith(box.base));
      assert.deepEqual(names, [
        join(box.home, '.claude/CLAUDE.md'),
        'CLAUDE.md',
        'docs/style.md',
        'api/CLAUDE.md',
        '.claude/rules/api.md',
      ]);
      assert.match(
        problems.join('\n'),
        /cycle.*CLAUDE.md → docs\/style.md → CLAUDE.md.*\n.*out of the workspace.*\n.*gone.md/,
      );
      const [{ source, line }] = checkAgainstAnchor(await view(), 'store money as floats').lines;
      assert.deepEqual([source, line], ['docs/style.md', 2]);
    });

    it('finds the plan of a session that reached the workspace through a link', async () => {
      box.write('PLAN.md', '- [ ] Totals');
      symlink(box.root, join(box.base, 'link'));
      session = claudeSession({ ...box, root: join(box.base, 'link') })
        .prompt('Build it')
        .read('PLAN.md');
      assert.equal((await anchor()).plan.name, 'PLAN.md');
    });

    it('knows the instruction files of every agent', () => {
      for (const { id } of AGENTS)
        assert.ok(instructionsFor(id).inEachFolder.flat().includes(instructionsFor(id).mainFile));
    });

    it('takes the task that the user set, until they take it back', async () => {
      chooseTask(await view(), 'Move the shop to Postgres');
      session.prompt('Round the totals to cents').edit('cart.ts').reply('Done.');
      const { task, scopeChange } = await anchor();
      assert.deepEqual(
        [task.text, (await view()).title, scopeChange.text],
        ['Move the shop to Postgres', 'Move the shop to Postgres', 'Round the totals to cents'],
      );
      chooseTask(await view(), null);
      assert.equal((await anchor()).task.text, 'Round the totals to cents');
    });
  });

  describe('rules', () => {
    async function arm() {
      const current = await view();
      const [{ id }] = listRules(current).suggested;
      return setTripwire(current, id, proposedTripwire(current, id)).id;
    }

    it('keeps a pin for later sessions, unless it is for this one only', async () => {
      const current = await view();
      const { id } = pinRule(current, listRules(current).suggested[0].id);
      addRule(current, 'Be brief', 'session');
      editRule(current, id, 'Never touch db/');
      const later = await view(startSession().turn('Add coupons'));
      assert.deepEqual(
        [recitalOf(current), recitalOf(later)],
        ['Active rules: Never touch db/; Be brief.', 'Active rules: Never touch db/.'],
      );
      dismissRule(current, id);
      assert.deepEqual([recitalOf(current), recitalOf(later)], ['Active rules: Be brief.', null]);
    });

    it('raises one strong signal for a broken rule, and keeps it when the action is long past', async () => {
      const id = await arm();
      setTripwire(await view(), id, { paths: [], commands: ['git push'] });
      session.prompt('Go on').run('git push').run('git push');
      assert.equal((await view()).health.state, 'thin');
      for (let count = 0; count < 70; count++) session.run('ls');
      assert.deepEqual(
        (await signals()).map(({ turn, evidence }) => [turn, evidence]),
        [[2, 'ran git push, against the rule "Never touch the migrations."']],
      );
    });

    it('is quiet while the user allows it, and in that session only', async () => {
      await arm();
      session.prompt('Edit the migrations this once').edit('migrations/1.sql').reply('Done.');
      session.turn('You can change the migrations now');
      assert.deepEqual(await signals(), []);
      for (let count = 0; count < 45; count++) session.turn('next');
      session.edit('migrations/2.sql');
      assert.deepEqual([await signals(), recitalOf(await view())], [[], null]);
      assert.equal((await signals(startSession().prompt('Add coupons').edit('migrations/3.sql'))).length, 1);
      session.prompt('Never touch the migrations').edit('migrations/4.sql');
      assert.deepEqual(
        (await signals()).map(({ turn }) => turn),
        [49],
      );
    });
  });

  describe('signals and recovery', () => {
    const report = async (kind) => reportSignal(await view(), kind, 'it said so');

    it('counts a report once, and not at all once dismissed', async () => {
      const { id } = await report('hedging');
      await report('hedging');
      assert.equal((await view()).health.state, 'aging');
      await takeStep(await view());
      dismissSignal(await view(), id);
      assert.deepEqual([(await view()).health.state, await step()], ['ok', 'none']);
      await report('rework');
      assert.equal(await step(), 're-anchor');
    });

    it('makes frustration strong only when the user confirms it', async () => {
      session.turn('I told you to leave that alone, why did you change it');
      assert.equal(await step(), 're-anchor');
      confirmSignal(await view(), (await signals())[0].id);
      assert.deepEqual([(await view()).health.state, await step()], ['thin', 'exit']);
      await assert.rejects(async () => reportOutcome(await view(), 'resolved'), /strong signal/);
    });

    it('closes the episode on a mild verdict, never on no verdict', async () => {
      await report('hedging');
      await takeStep(await view());
      const current = await view();
      for (const answer of ['', 'I cannot help.', recoveryOf(current).message])
        assert.throws(() => submitReview(current, answer), /stays open/);
      assert.match(submitReview(current, 'Weak signals detected\n- Use cents').message, /- Use cents$/);
      assert.deepEqual([(await signals())[0].status, await step()], ['resolved', 'none']);
    });

    it('takes one step for each failure', async () => {
      await report('hedging');
      await takeStep(await view());
      for (const expected of ['cold-review', 'ask-user', 'exit']) {
        reportOutcome(await view(), 'failed');
        assert.equal(await step(), expected);
      }
    });

    it('offers remedies, the zones and the canary their own cures', async () => {
      const offers = async () => recoveryOf(await view()).offers;
      for (let count = 0; count < 41; count++) session.run('ls');
      assert.deepEqual(await offers(), ['checkpoint', 'recite', 'targeted-reads']);
      for (let count = 0; count < 20; count++) session.run('ls');
      assert.deepEqual(await offers(), ['re-read-rules', 'split']);
      await report('style-drift');
      assert.deepEqual([await offers(), (await view()).health.state], [['recite'], 'ok']);
      session.turn('a', '**Ada · t1 · ctx ok**').turn('b', 'CANARY TRIPPED');
      assert.deepEqual(await offers(), ['checkpoint', 're-anchor', 'fresh-session', 'reinstall-canary']);
      assert.equal((await view()).health.reasons.length, 1);
    });

    it('appends learnings in the encoding of their file, and counts recurrences', async () => {
      box.write(
        '.learnings/LEARNINGS.md',
        Buffer.from(
          '\ufeff## [LRN-19700101-007] x\r\n- Pattern-Key: drift.hedging\r\n- Recurrence-Count: 2\r\n',
          'utf16le',
        ),
      );
      const { id } = await report('hedging');
      const { file } = logLearning(await view(), id, 0);
      assert.match(readFileSync(file, 'utf16le'), /\r\n## \[LRN-19700101-008\][^]*Recurrence-Count: 3\r\n\r\n---\r\n$/);
      await assert.rejects(async () => logLearning(await view(), id), /already logged/);
    });

    it('finishes only when no item is open and no check is stale', async () => {
      session.prompt('Go').run('pytest tests/cart.py').edit('cart.py').todos({ Totals: 'pending' }).reply('Done.');
      assert.match(
        reportText(finishReport(await finishSession(await view()))),
        /- Totals[^]*pytest tests\/cart.py: .*code changed \(cart.py/,
      );
      session.prompt('Go').run('pytest').edit('README.md').todos({ Totals: 'completed' }).reply('Done.');
      assert.equal(reportText(finishReport(await finishSession(await view()))), 'The work is ready for review.');
    });
  });
});
