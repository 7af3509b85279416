import assert from 'node:assert/strict';
import { copyFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { marksOf } from '../../../src/handoff/edits';
import { loadHandoff, packetFor } from '../../../src/handoff/load';
import { partsWith } from '../../../src/handoff/model';
import { writeHandoff } from '../../../src/handoff/write';
import { viewOfFile } from '../../../src/health/sessions';
import { bullet } from '../../../src/rules/handoff-entries';
import { findSecrets } from '../../../src/secrets/redact';
import { bringUpToDate, changesSince } from '../../../src/transfer/up-to-date';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

/** One commit of its own, a changed and a new file, and a check that passed on them. */
async function handedOff({ additions = {}, before = (_source) => undefined } = {}) {
  const box = sandbox().initRepository().enter();
  const commit = (message, ...options) => (box.git('add', '-A'), box.git('commit', '-m', message, ...options));
  box.write('cart.js', 'one\n');
  commit('Add the cart');
  box.write('cart.js', 'two\n');
  box.write('tax.js', 'rate\n');
  let now = Date.now();
  const source = claudeSession(box, { clock: () => (now = Math.max(now + 1, Date.now() + 1)) });
  source.prompt('Add cart totals. Never touch the migrations.').edit('cart.js');
  source.todos({ 'Write the mail': 'pending', 'Round the cents': 'pending' }).run('npm test', '3 passing');
  source.reply('The totals are done.\nThe key of the shop is under the mat.');
  before(source);
  const { path } = await writeHandoff({ view: await viewOfFile(source.file), root: box.root, ...additions });
  return Object.assign(box, {
    commit,
    source,
    path,
    changes: () => changesSince(loadHandoff(path), box.root),
    edit(from, to) {
      const text = box.read(path);
      assert.notEqual(text.replace(from, to), text, `${from} is not in:\n${text}`);
      box.write(path, text.replace(from, to));
    },
    /** The packet afterwards. Nothing is left to tell then. */
    async update(file = path) {
      const updated = await bringUpToDate(loadHandoff(file), box.root);
      assert.deepEqual(await changesSince(updated, box.root), { moved: [], lost: [] });
      return packetFor(updated);
    },
    /** As release 0.1.0 wrote it: no marks, and no hash of the content alone. */
    makeOld() {
      const text = box.read(path).replace(/^(?:drafted|nextLine): .*\n/gm, '');
      box.write(path, text.replace(/,"content(?:Hash)?":"\w+"/g, ''));
    },
  });
}

describe('what has changed since a handoff', () => {
  const moves = {
    'a commit': [(box) => box.commit('Totals'), /^There is 1 new commit: \w{7} "Totals"\.$/],
    'a new file': [(box) => box.write('notes.txt', 'x'), /^1 file is new or changed: notes.txt\.$/],
    'a further edit': [(box) => box.write('cart.js', 'three\n'), /changed: cart.js/],
    'a further edit that is committed': [(box) => (box.write('tax.js', 'x'), box.commit('Tax')), /commit.* tax.js/],
    'a commit of another file': [(box) => (box.write('vat.js', 'x'), box.commit('VAT')), /commit.* changed: vat.js\.$/],
    'a renamed file': [(box) => renameSync(join(box.root, 'tax.js'), join(box.root, 'vat.js')), /tax.js, vat.js/],
    'an amended commit': [(box) => box.commit('Cart', '--amend'), /^The history was rewritten[^.]*\.$/],
    'a soft reset': [(box) => box.git('reset', '--soft', 'HEAD~'), /rewritten/],
    'a new branch': [(box) => box.git('switch', '-c', 'tax'), /^The branch was main, and is tax\.$/],
    'later turns': [(box) => box.source.turn('And refunds?').turn('And tax?'), /^The source .* 2 more turns\.$/],
    'a file that the source itself removed': [
      (box) => (rmSync(join(box.root, 'tax.js')), box.source.prompt('Drop it').run('rm tax.js').reply('Done.')),
      /1 more turn.* tax.js/,
    ],
  };
  for (const [name, [happen, said]] of Object.entries(moves)) {
    it(`takes ${name} for moving on`, async () => {
      const box = await handedOff();
      happen(box);
      const { moved, lost } = await box.changes();
      assert.deepEqual(lost, []);
      assert.match(moved.join(' '), said);
      await box.update();
    });
  }

  const losses = {
    'a discarded change': [(box) => box.git('checkout', 'cart.js'), /uncommitted work in cart.js is gone\.$/],
    'a deleted new file': [(box) => box.git('clean', '-f'), /work in tax.js is gone/],
    'a stash': [(box) => box.git('stash', '-u'), /cart.js, tax.js is gone\. The latest git stash may hold it/],
    'a change that a commit left behind': [
      (box) => (box.git('checkout', 'cart.js'), box.commit('Tax')),
      /in cart.js is/,
    ],
    'a dropped commit': [
      (box) => box.git('reset', '--hard', 'HEAD~'),
      /committed up to \w{7} on main is gone from cart.js/,
    ],
    'work that was committed on another branch': [
      (box) => (box.git('switch', '-c', 'aside'), box.commit('Totals'), box.git('switch', 'main')),
      /cart.js, tax.js is gone/,
    ],
  };
  for (const [name, [happen, said]] of Object.entries(losses)) {
    it(`takes ${name} for lost work, and notes the loss in an update`, async () => {
      const box = await handedOff();
      happen(box);
      assert.match((await box.changes()).lost.join(' '), said);
      const packet = await box.update();
      assert.match(packet, /Known to be lost/);
      assert.doesNotMatch(packet, /^- VERIFIED/m);
    });
  }

  it('finds nothing in staging, and then leaves the file alone', async () => {
    const box = await handedOff();
    const text = box.read(box.path);
    box.git('add', '-A');
    await box.update();
    assert.equal(box.read(box.path), text);
  });

  it("passes over the short reply that follows the agent's own call, but not further work", async () => {
    let end;
    const before = (source) => (end = source.prompt('Wrap up').startTool('mcp__surf__surf_write_handoff', {}));
    const box = await handedOff({ before });
    end('Wrote it').run('git status', 'clean').reply('It is saved. Type /clear to go on.');
    assert.deepEqual(await box.changes(), { moved: [], lost: [] });
    box.source.run('npm test', '1 failing', 1);
    assert.deepEqual((await box.changes()).moved, ['The source session went on working in turn 2.']);
  });

  it('counts the answer to a question that was open when the user wrote the handoff', async () => {
    const box = await handedOff({ before: (source) => source.prompt('Which rate applies?') });
    box.source.reply('The reduced one.');
    assert.equal((await box.changes()).moved.length, 1);
    assert.match(await box.update(), /The reduced one/);
  });
});

describe('bringing a handoff up to date', () => {
  const kinds = {
    "today's": () => undefined,
    "release 0.1.0's": (box) => box.makeOld(),
    'one whose transcript is gone': (box) => rmSync(box.source.file),
  };
  for (const [kind, prepare] of Object.entries(kinds)) {
    it(`keeps added, changed and deleted lines of ${kind}, twice over`, async () => {
      const box = await handedOff({ additions: { note: 'Ask Kim about the tax', exitReason: 'lunch' } });
      box.edit('## Pending Work\n', '## Pending Work\n- Ring the bank\n');
      box.edit('> Round the cents', '> Round the cents down');
      box.edit(/^> The key of the shop.*\n/m, '');
      box.edit(/^- Agent's last word.*\n/m, '');
      box.edit(/- To do:\n> Write the mail\n(?=[^]*## Drift)/, '');
      box.edit(/^- Task: .*/m, '- Task: Totals for the cart');
      box.edit(/^- Working-state.*/m, '$&\nDo not rebase.');
      box.edit('# Context Surf Handoff\n', '# For Monday\nRead this first.\n');
      box.source.turn('Now add refunds, in cents.', 'Refunds are half done.');
      prepare(box);
      for (const round of [1, 2]) {
        box.write('more.js', `${round}`);
        box.commit(`Round ${round}`);
        const packet = await box.update();
        const kept = [
          'Ring the bank',
          'cents down',
          'Ask Kim',
          'lunch',
          'Totals for',
          'Do not rebase',
          'Read this first',
        ];
        for (const words of kept) assert.equal(packet.split(words).length, 2, `${words} in:\n${packet}`);
        assert.doesNotMatch(packet, /under the mat|To do:\n> (?:Write the mail|Round the cents$)/m);
        assert.equal(/Refunds are half done/.test(packet), !kind.includes('gone'));
        assert.deepEqual(packet.match(/\b[\da-f]{40}\b/g), [box.git('rev-parse', 'HEAD').trim()]);
        assert.match(packet, /State: .*nothing uncommitted/);
        assert.match(box.read(box.path), /^# For Monday$/m);
      }
    });

    it(`no longer calls evidence on earlier code verified, in ${kind}`, async () => {
      const box = await handedOff();
      box.edit('## Completed Work\n', '$&- VERIFIED — the page loads; evidence: I opened it\n');
      prepare(box);
      box.git('rm', '-f', 'cart.js');
      box.commit('Drop the cart');
      const packet = await box.update();
      assert.doesNotMatch(packet, /^- VERIFIED/m);
      assert.match(packet, /UNVERIFIED — .*the page loads/);
      assert.match(packet, /UNVERIFIED — .*3 passing/);
      assert.match(packet, /Check: `npm test` .*code changed afterwards/);
    });
  }

  it('keeps the evidence through a commit of the same work', async () => {
    const box = await handedOff();
    box.commit('Totals');
    assert.match(await box.update(), /^- VERIFIED — check passed in turn 1/m);
  });

  it('follows later turns in all that the user left alone', async () => {
    const box = await handedOff();
    box.source.prompt('Send the mail now. Always sign it as the shop.');
    box.source.todos({ 'Write the mail': 'completed', 'Round the cents': 'pending' }).reply('The mail is written.');
    const packet = await box.update();
    assert.match(packet, /^- Next: .*Round the cents/m);
    assert.match(packet, /Rule in force.*\n> Always sign it/);
    assert.doesNotMatch(packet, /To do:\n> Write the mail/);
    assert.equal(loadHandoff(box.path).source.turn, 2);
  });

  it("keeps the user's next action, and says that later turns may have done it", async () => {
    const box = await handedOff();
    box.edit(/^- Next: .*/m, '- Next: Deploy to staging');
    for (const prompt of ['Why is it slow?', 'And now?']) {
      box.source.turn(prompt);
      const packet = await box.update();
      assert.match(packet, /^- Next: “Deploy to staging”/m);
      assert.match(packet, /## Next action\n- Set for this handoff:\n> Deploy to staging\n- The source went on.*\n\n/);
    }
  });

  it("does not move the work of a folder that is not on this machine into the caller's", async () => {
    const box = await handedOff();
    const source = claudeSession({ home: box.home, root: join(box.base, 'elsewhere') }).turn('Paint the front');
    const { path } = await writeHandoff({ view: await viewOfFile(source.file), root: box.root });
    source.turn('Now in green', 'It is green.');
    assert.match(await box.update(path), /It is green[^]*Path: `.*elsewhere`/);
    assert.equal(loadHandoff(path).source.cwd, join(box.base, 'elsewhere'));
  });

  it('has marks that never look like a secret', () => {
    for (let round = 0; round < 300; round++) {
      const open = Array.from({ length: 100 }, (_, line) => bullet(`Line ${line} of ${round}`));
      const drafted = { at: 1.8e12 + round, calls: round, marks: marksOf(partsWith({ open })).join() };
      assert.deepEqual(findSecrets(`drafted: ${JSON.stringify(drafted)}`), []);
    }
  });

  it('keeps a task that was set for it', async () => {
    const box = await handedOff({ additions: { task: 'Ship the invoices' } });
    box.source.turn('Something else: rename the logo file to brand.svg in all pages.');
    assert.match(await box.update(), /^- Task: “Ship the invoices”/m);
  });

  it('does not make a handoff ours, and takes a copy in the workspace for no change to it', async () => {
    const box = await handedOff();
    for (const copy of ['.context-surfing/handoff-shipped.md', 'HANDOFF.md'].map((name) => join(box.root, name))) {
      copyFileSync(box.path, copy);
      box.source.turn('Go on.');
      await box.update(copy);
      assert.equal(loadHandoff(copy).writtenHere, false);
    }
    await box.update();
    assert.equal(loadHandoff(box.path).writtenHere, true);
  });
});
