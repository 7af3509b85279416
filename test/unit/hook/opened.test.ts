import assert from 'node:assert/strict';
import { recitalOf } from '../../../src/anchor/reminder';
import { pendingHandoffs } from '../../../src/handoff/folder';
import { draftHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { RULE, workspaceWithHook } from './arriving';

describe('a handoff file that a session starts by reading', () => {
  const { box, fire, worked, handOff, ask, states, assertInherits } = workspaceWithHook();
  const relative = (path) => path.slice(box.root.length + 1);
  const WAYS = {
    'its read tool': (session, path) => session.prompt(`Read ${path} and go on.`).read(path),
    'a command': (session, path) => session.prompt('Take over the handoff').run(`sed -n 1,200p ${path}`),
    'a pattern': (session) => session.prompt('Go on.').run('cat .context-surfing/handoff-*.md'),
    'its folder': (session, path) => session.prompt('Go on.').run(`cd ${path.replace(/[\\/]/, ' && cat ')}`),
    'a mention': (session, path) => session.prompt(`@${path}`),
    'a prompt in another language': (session, path) => session.prompt('Lue muistio ja jatka.').read(path),
  };
  for (const [way, open] of Object.entries(WAYS)) {
    it(`is inherited and consumed: ${way}`, async () => {
      const next = open(claudeSession(box), relative(await handOff(worked())));
      await fire(next.reply('HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual([states(), pendingHandoffs(box.root)], [['verified'], []]);
      await assertInherits(next);
    });
  }

  it('is brought up to date first, and a later file is no regression', async () => {
    const source = worked();
    const path = relative(await handOff(source));
    source.turn('Drop the mail, and send an SMS instead.');
    assert.match(box.surf(['handoff', 'verify', path]).stdout, /1 more turn.*surf handoff update/);
    const next = claudeSession(box);
    assert.match((await ask(`Continue from ${path}`, next)).user, /up to date.*1 more turn/);
    assert.match(box.read(path), /SMS/);
    box.write('tax.js', 'tax');
    await fire(next.prompt(`Continue from ${path}`).read(path).reply('HANDOFF VERIFIED'), 'Stop');
    assert.deepEqual(states(), ['verified']);
  });

  it("passes on the rules of another tool's file that the user named", async () => {
    const path = relative(box.write('.context-surfing/HANDOFF.md', `# Refunds\n\n## Constraints\n- ${RULE}.\n`));
    const next = WAYS['its read tool'](claudeSession(box), path).reply('On it.');
    await fire(next, 'Stop');
    assert.equal(recitalOf(await viewOfFile(next.file)), `Active rules: ${RULE}.`);
  });

  it('is not taken over by a question about it', async () => {
    const path = relative(await handOff(worked()));
    for (const prompt of [
      `What is in ${path}? Do not continue it.`,
      'Check the handoff for typos.',
      `Delete ${path}`,
    ]) {
      const session = claudeSession(box).prompt(prompt).read(path).reply('It is about refunds.');
      await fire(session, 'Stop');
      assert.equal((await viewOfFile(session.file)).session.resumedHandoffId, null, prompt);
    }
  });

  it('is inherited where no hook runs', async () => {
    const next = WAYS['its read tool'](claudeSession(box), relative(await handOff(worked()))).reply('On it.');
    assert.equal(box.surf(['rules', 'recite', '--session', next.id]).stdout, `Active rules: ${RULE}.\n`);
  });

  it('is inherited without a verdict too, and a rule that came with it can be lifted', async () => {
    const next = WAYS['its read tool'](claudeSession(box), relative(await handOff(worked())));
    await fire(next.reply('On it.'), 'Stop');
    await assertInherits(next);
    assert.equal(recitalOf(await viewOfFile(next.turn('You can touch the migrations now.').file)), null);
  });

  it('is not inherited by a session with a job of its own, or from a shipped file that nobody named', async () => {
    const source = worked();
    const path = relative(await handOff(source));
    const curious = claudeSession(box).prompt('Fix the login page.').read(path).reply('Done.');
    box.write(
      '.context-surfing/HANDOFF.md',
      (await draftHandoff({ view: await viewOfFile(source.file), root: box.root })).text,
    );
    const misled = claudeSession(box).prompt('Go on').read('.context-surfing/HANDOFF.md').reply('Done.');
    for (const session of [curious, misled]) {
      await fire(session, 'Stop');
      assert.equal(recitalOf(await viewOfFile(session.file)), null);
    }
  });
});
