import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, MINUTE } from '../../../src/base/time';
import { pendingHandoffs } from '../../../src/handoff/folder';
import { draftHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { asksOnlyToContinue } from '../../../src/rules/requests';
import { claudeSession } from '../../support/claude-session';
import { RULE, workspaceWithHook } from './arriving';

describe('earlier work that arrives through the hook', () => {
  const { box, fire, ago, begun, worked, handOff, clear, ask, inAnotherWindow, states, assertInherits } =
    workspaceWithHook();

  describe('after a clear', () => {
    it('is the packet, which is inherited, verified and consumed', async () => {
      const source = worked();
      await handOff(source);
      const { next, agent, user } = await clear(source);
      assert.match(agent, new RegExp(`Handoff id: [^]*${RULE}[^]*## Handshake`));
      assert.match(user, /has the handoff of .Add refunds.*\nYour first prompt/);
      assert.deepEqual([states(), await ask('continue', next)], [['copied'], { agent: '', user: '' }]);
      await fire(next.turn('continue', 'HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual([states(), pendingHandoffs(box.root)], [['verified'], []]);
      await assertInherits(next);
    });

    it('ends at the last turn of work, with what was typed after the slash command as its next action', async () => {
      const source = worked().turn('/surf:status', 'All is well.').prompt('/surf:handoff Send the mail');
      await handOff(source);
      const { agent } = await clear(source.reply('I wrote the handoff. Type /clear.'));
      assert.match(agent, /State: turn 1 answered.*\n.*last word, turn 1: .The refund mail.*\n- Next: .Send the mail/);
      assert.doesNotMatch(agent, /All is well|I wrote/);
    });

    it('comes with a rule that was pinned after it was written', async () => {
      const source = worked();
      await handOff(source);
      assert.equal(box.surf(['rules', 'add', 'Keep prices in cents']).status, 0);
      assert.match((await clear(source)).agent, /Active rules: Keep prices in cents[^]*## Handshake/);
    });

    it('takes in the turns and the commit that followed the handoff', async () => {
      const source = worked();
      box.write('cart.js', 'refunds');
      await handOff(source);
      box.git('add', '.');
      box.git('commit', '-m', 'Refunds');
      const { next, agent, user } = await clear(source.turn('Also send refunds by voucher.', 'Vouchers are next.'));
      assert.match(agent, /by voucher/);
      assert.match(user, /brought up to date.*1 more turn/);
      await fire(next.turn('Go on', 'HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual(states(), ['verified']);
    });

    it('is a regression when work was lost in between', async () => {
      const source = worked();
      box.write('cart.js', 'refunds');
      const path = await handOff(source);
      const written = box.read(path);
      box.git('clean', '-f');
      const { next, user } = await clear(source);
      assert.match(user, /work is gone.*cart\.js.*--accept-loss/);
      assert.equal(box.read(path), written);
      await fire(next.turn('Go on', 'HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual(states(), ['regression']);
    });

    it('is compared again at the first prompt, and a loss that the user accepts is none', async () => {
      const source = worked();
      box.write('cart.js', 'refunds');
      await handOff(source);
      const { next } = await clear(source);
      box.git('clean', '-f');
      assert.match((await ask('continue', next)).agent, /HANDOFF REGRESSION.*cart\.js/);
      await fire(next.turn('continue', 'HANDOFF REGRESSION'), 'Stop');
      assert.equal(box.surf(['handoff', 'update', '--accept-loss']).status, 0);
      await fire(next.turn('I have accepted that.', 'HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual(states(), ['verified']);
      assert.equal(
        (await viewOfFile(source.file)).health.nextStep,
        'Its work has gone on in a session of Claude Code.',
      );
    });

    for (const [script, word] of Object.entries({ Latin: 'refund ', Japanese: '返金を確認' })) {
      it(`fits whole under the size cap, in ${script} script`, async () => {
        const source = worked();
        for (let turn = 0; turn < 40; turn++)
          source.turn(`Fix ${turn} ${word.repeat(60)}.`, `${turn} ${word.repeat(90)}.`);
        await handOff(source);
        const { agent } = await clear(source);
        assert.ok(Buffer.byteLength(agent) <= 9500 && Buffer.byteLength(agent) > 5000, `${Buffer.byteLength(agent)}`);
        assert.match(agent, new RegExp(`${RULE}[^]*carry on from \`Next action\`.$`));
      });
    }

    it("is nothing without a handoff, with another session's, or after a second clear", async () => {
      assert.equal((await clear(worked())).agent, '');
      const other = worked('Move the login');
      await handOff(other);
      inAnotherWindow(other);
      const source = worked();
      assert.doesNotMatch((await clear(source)).agent, /Handoff id/);
      const last = worked();
      await handOff(last);
      const { next, agent } = await clear(last);
      assert.match(agent, /Add refunds/);
      assert.doesNotMatch((await clear(next)).agent, /Handoff id/);
    });

    it('is never a file that came with the repository, whichever session it names', async () => {
      const source = worked();
      const { text } = await draftHandoff({ view: await viewOfFile(source.file), root: box.root });
      box.write('.context-surfing/handoff-shipped.md', text);
      const { agent } = await clear(source);
      assert.match(agent, /^Context Surf: this workspace has 1 pending handoff(?![^]*refund)/);
    });

    it('names the cause when the handoff cannot be sent', async () => {
      const source = worked();
      const path = await handOff(source);
      box.write(path, `${box.read(path)}\n- Use ghp_${'a1B2c3D4e5F6'.repeat(3)}\n`);
      assert.match((await clear(source)).user, /could not bring the earlier work here.*is not valid/);
      rmSync(join(box.home, '.context-surf/surf.log'));
    });
  });

  describe('at a first prompt that only asks to continue', () => {
    it('is the work of the session that was cleared', async () => {
      worked('Move the login', ago(HOUR));
      const { next } = await clear(worked());
      assert.match((await ask('Please continue where we left off.', next)).agent, /was cleared[^]*refund mail/);
      await fire(next.turn('Please continue where we left off.', 'HANDOFF VERIFIED'), 'Stop');
      assert.deepEqual(states(), ['verified']);
      await assertInherits(next);
      assert.equal((await ask('continue')).agent.includes('Handoff id'), false);
    });

    it('is the work of a session that was cut off, for one new session', async () => {
      begun('Add refunds', ago(5 * MINUTE));
      assert.match((await ask('continue')).agent, /was cut off[^]*Add refunds/);
      assert.equal((await ask('continue')).agent, '');
    });

    it('is the work at a usage limit, and not what its terminal had cleared or left before', async () => {
      const [cleared, left] = [worked('Move the login', ago(HOUR)), worked('Tidy the docs', ago(2 * HOUR))];
      await fire(cleared, 'SessionEnd', { reason: 'clear' });
      await fire(left, 'SessionEnd', { reason: 'other' });
      [cleared, begun().usageLimit()].forEach(inAnotherWindow);
      assert.match((await ask('continue')).agent, /reached a usage limit[^]*Task: .Add refunds/);
    });

    it("is nothing after the session's own first prompt got no answer", async () => {
      begun('Add refunds', ago(HOUR));
      assert.equal((await ask('continue', claudeSession(box).prompt('Move the login page.'))).agent, '');
    });

    it('is a list where several could be meant, or one may still be at work', async () => {
      const busy = begun('Tidy the docs');
      inAnotherWindow(busy);
      assert.match((await ask('go on')).agent, new RegExp(`${busy.id}.*may still be working`));
      const stopped = [begun('Move the login', ago(HOUR)), begun('Add refunds', ago(2 * HOUR))];
      box.write(busy.file, '');
      const { agent } = await ask('go on');
      assert.match(agent, new RegExp(`${stopped[0].id}: "Move the login.*\n.*${stopped[1].id}.*\nShow the user`));
      assert.deepEqual([states(), pendingHandoffs(box.root)], [[], []]);
    });

    it('is nothing after finished work, later work, a prompt of its own, or in a later turn', async () => {
      begun('Add refunds', ago(3 * HOUR));
      assert.equal((await ask('Continue the login page.')).agent, '');
      const later = worked('Move the login', ago(2 * HOUR));
      assert.equal((await ask('continue')).agent, '');
      begun('Add coupons', ago(HOUR));
      assert.equal((await ask('continue', later)).agent, '');
    });

    const ASKS = `continue|Continue.|go on|keep going|carry on please|resume|pick up where we left off|Where were we?
      |I hit my usage limit in Codex, please continue|continue what Claude was doing|sigue|weiter bitte|продолжай|继续|続けてください`;
    const OTHERS =
      'hi|yes|ok|thanks|continue the refund mail|resume.pdf|no, do not continue|finish src/a.ts|finish #12|继续写测试|继续修复登录页面的密码重置错误';
    it('is told from other prompts', () => {
      const asking = (list) => list.split('|').filter((text) => asksOnlyToContinue(text, ['Claude Code', 'Codex']));
      assert.deepEqual([asking(ASKS), asking(OTHERS)], [ASKS.split('|'), []]);
    });
  });
});
