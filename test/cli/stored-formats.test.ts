import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../compatibility/stored-sample';
import { fixture } from '../support/sandbox';

const own = ['--session', 'source-session'];

for (const name of readdirSync(fixture('stored'))) {
  describe(`what was stored in the formats of ${name}`, () => {
    let box;
    before(() => {
      box = FORMATS.restore(fixture('stored', name));
    });
    after(FORMATS.removePlace);

    it("opens the session's journal", () => {
      const [{ context, signals, contextMode }] = box.surfJson(['status', ...own]).sessions;
      assert.deepEqual(
        [context.limit, signals.map((signal) => signal.evidence), contextMode.on],
        [500_000, ['Three maybes in a row'], true],
      );
      assert.ok(contextMode.bytesSaved > 5000, 'the bytes saved are counted');
      assert.equal(box.surfJson(['recover', ...own]).step, 'cold-review');
    });

    it('opens the rules, the intent, the plan choice and the notes', () => {
      const { suggested, pinned } = box.surfJson(['rules', ...own]);
      assert.deepEqual(
        [suggested, pinned[0].text, pinned[0].tripwire.paths],
        [[], 'Never touch the migrations', ['migrations/']],
      );
      const { intent, plan, notes } = box.surfJson(['anchor', ...own]);
      assert.deepEqual(
        [intent.fields.outcome, plan.from, notes[0].text],
        ['Totals round once', 'chosen', 'Keep cents as integers'],
      );
    });

    it('opens the handoffs, the marker, the transfer and the checkpoint', () => {
      const { handoffs } = box.surfJson(['handoff', 'list', '--all']);
      assert.deepEqual(handoffs.map(({ consumed, valid, writtenHere }) => [consumed, valid, writtenHere]).sort(), [
        [false, true, true],
        [true, true, true],
      ]);
      assert.match(box.surf(['handoff', 'verify', handoffs[0].path]).stdout, /HANDOFF VERIFIED/);
      const [transfer] = box.surfJson(['handoff', 'transfers']).transfers;
      assert.equal(transfer.state, 'verified');
      assert.match(box.read(transfer.backup), /^# Context Handoff/);
      const folder = join(box.root, '.context-surfing/checkpoints');
      assert.match(box.surf(['handoff', 'wrap', join(folder, readdirSync(folder)[0])]).stdout, /Fix the cart total/);
    });

    it('opens the settings and the session log', () => {
      assert.match(box.surf(['canary', 'install', ...own]).stdout, /Julius · t1/);
      assert.deepEqual(box.surfJson(['resume']).log.tasks, [{ text: 'Add discounts', done: false }]);
    });

    it('brings a pending handoff up to date, and keeps all that it said', () => {
      const [{ path }] = box.surfJson(['handoff', 'list']).handoffs;
      const quoted = box.read(path).match(/^> .*/gm);
      box.write('cart.js', 'changed');
      const { status, stdout } = box.surf(['handoff', 'resume', '--copy', '--accept-changes']);
      assert.equal(status, 0);
      assert.match(stdout, /UNVERIFIED — Before later changes, check passed/);
      assert.deepEqual(box.read(path).match(/^> .*/gm), quoted);
      assert.match(box.surf(['handoff', 'verify', path]).stdout, /^HANDOFF VERIFIED/);
    });

    it('undoes the install byte for byte', () => {
      assert.equal(box.surf(['uninstall', 'claude-code', '--yes']).status, 0);
      assert.equal(box.read(join(box.home, '.claude/settings.json')), '{\n  "model": "opus"\n}\n');
    });
  });
}
