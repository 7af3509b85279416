import assert from 'node:assert/strict';
import { withEditedNext } from '../../../src/handoff/draft/opening';
import { parseHandoff, readOutline } from '../../../src/handoff/parse';
import { renderFile, renderPacket } from '../../../src/handoff/render';
import { sealHandoff } from '../../../src/handoff/write';
import { packetSection } from '../../../src/rules/sentences';
import { draft, edit, partOf, prompt, remark, reply, run, turn } from './drafting';

const openingOf = (handoff) => packetSection(renderPacket(handoff), 'Goal').split('\n- To look up')[0];
const todos = (text, status = 'pending') => ({ kind: 'todos', items: [{ id: '1', text, status }] });

describe("a handoff's opening", () => {
  const events = [
    { kind: 'meta', branch: 'csv-export' },
    turn('Why is the total wrong?', 'It rounded twice.'),
    prompt('Export the orders as CSV'),
    edit('csv.ts'),
    run('npm test'),
    reply('The header is written. The rows are still to do.'),
    turn('hm, looks odd to me', 'That is the header alone.'),
    prompt('ok, continue'),
    edit('csv.ts'),
  ];

  it('names the job, the latest request, the state and the open work', () => {
    assert.deepEqual(openingOf(draft(events)).split('\n'), [
      '- Task: “Export the orders as CSV”',
      '- Latest request, turn 3: “hm, looks odd to me”',
      '- State: turn 4 unfinished; last known branch `csv-export`; last check passed in turn 2, before later changes',
      "- Agent's last word, turn 3: “That is the header alone.”",
      '- Next: Do what the agent left open: “The header is written. The rows are still to do.”',
    ]);
  });

  it('stands first in the file too, and says how to recall the rest', () => {
    const body = renderFile(draft(events)).split('\n---\n')[1];
    assert.ok(body.startsWith(`# Context Surf Handoff\n\n## Session Info\n${openingOf(draft(events))}\n`));
    assert.match(renderPacket(draft(events)), /`surf recall --session 0123456 "your question"`/);
  });

  it('stays within 800 characters however much was said', () => {
    const long = (what) =>
      `Add the ${what} to the report. ${`It needs a ${what} of its own in every row. `.repeat(40)}`;
    const opening = openingOf(
      draft([
        { kind: 'meta', branch: 'b'.repeat(300) },
        [prompt(long('tax')), edit('a.ts'), run('npm test', '1 failing', 1)],
        { kind: 'user-words', via: 'mid-turn', text: long('total') },
        reply(`${long('sum')} Still to do: ${long('refund')}`),
      ]),
    );
    assert.ok(opening.length <= 800, `${opening.length}`);
    assert.match(opening, /^- Task: “Add the tax.*\n- Latest request.*Add the total.*\n- State.*\n- Agent.*\n- Next: /);
  });

  it('says what a short answer picks', () => {
    const offer = 'Two ways:\n1. Patch the lexer\n2. Rewrite the lexer\nWhich one?';
    const opening = openingOf(draft([turn('Fix the parser', offer), prompt('2')]));
    assert.match(opening, /Latest request, turn 2: “2”, to “Rewrite the lexer”/);
    assert.match(opening, /Next: Act on the answer “2” to: “Rewrite the lexer”/);
  });

  it("takes the user's own task and next action", () => {
    const opening = openingOf(draft(events, {}, { task: 'Ship the export', nextAction: 'Ask Kim' }));
    assert.match(opening, /^- Task: “Ship the export”\n[^]*- Next: “Ask Kim”$/);
  });

  it('follows an edit of the next action, in either of its two places', async () => {
    const { text } = await sealHandoff(draft([turn('Add a cart', 'Added. Coupons are next.')]));
    const after = (from, to) => {
      const handoff = parseHandoff(readOutline(text.replace(from, to)));
      const packet = renderPacket({ ...handoff, parts: withEditedNext(handoff) });
      return [/^- Next: .*/m.exec(packet)[0], packetSection(packet, 'Next action')];
    };
    assert.deepEqual(after(/- Next: .*/, '- Next: Ask Kim'), [
      '- Next: “Ask Kim”',
      '- Set for this handoff:\n> Ask Kim',
    ]);
    assert.deepEqual(after(/(?<=Re-entry Point\n).*\n.*/, '- Ask Kim'), ['- Next: Ask Kim', '- Ask Kim']);
  });
});

describe('the next action', () => {
  const next = (...events) => partOf('next', ...events);

  it('is an unfinished request, with how far it got', () => {
    assert.match(
      next(prompt('Add a cart'), remark('The model is there.'), run('ls')),
      /^- Finish the request:\n> Add a cart\n.*\n> The model is there\.$/,
    );
    assert.match(next(prompt('Add a cart'), edit('a.ts'), edit('b.ts')), /^- Finish the request \(under way, 2 files/);
  });

  it('is not over when a reply only announces a step', () => {
    const announced = { kind: 'reply', text: 'Found it. Let me change the query.', mayBeLast: true };
    assert.match(next(prompt('Add a cart'), announced), /^- Finish the request/);
    assert.match(next(prompt('Add a cart'), { kind: 'reply', text: 'It builds.', isInterim: true }), /^- Finish/);
  });

  it('is the latest of several unanswered messages, and names the others', () => {
    assert.match(
      next(prompt('Delete the old package'), prompt('File an issue for the design'), todos('Delete it', 'in-progress')),
      /^- Finish the request:\n> File an issue.*\n.*no final reply:\n> Delete the old package\n.*open item/,
    );
    assert.match(
      next(turn('Find the slow query', 'It came with the cart.'), prompt('that was long ago')),
      /^- Act on the user's last message:\n> that was long ago\n- It belongs to the task:\n> Find the slow/,
    );
  });

  it('is a finding with no edit after it, where the end of the turn is not recorded', () => {
    const found = { kind: 'reply', text: 'The fix is to index the table.', mayBeLast: true };
    assert.match(next(prompt('The shop is slow'), run('ls'), found), /last words.*\n> The fix is to index the table/);
  });

  it('is what the agent left open, and not a run of the tests', () => {
    const work = [prompt('Add a cart'), run('npm test'), edit('cart.ts')];
    assert.match(
      next(work, reply('Added.\n\nRemaining:\n- coupons\n- taxes')),
      /^- Do what[^]*> - coupons\n> - taxes$/,
    );
    assert.match(
      next(work, reply('Added. Coupons are next.'), turn('is it slow?', 'No.')),
      /^- Do[^]*Coupons are next\.$/,
    );
    assert.match(next(work, reply('Added. Nothing remains.')), /^- Wait for the user.*\n> Added.*\n.*run `npm test`/);
  });

  it("quotes the agent's closing words where it knows no open work in them", () => {
    assert.match(next(turn('Baue den Warenkorb', 'Die Steuer fehlt noch.')), /leaves work:\n> Die Steuer fehlt noch\./);
    assert.match(next(turn('Pick a framework', 'It is Next.js now.')), /^- Wait for the user/);
    const closing = { kind: 'reply', text: 'All done.', isClosing: true };
    assert.match(next(prompt('Add a cart'), closing, run('true'), { kind: 'turn-end', outcome: 'done' }), /^- Wait/);
  });

  it("is else the agent's question, a failing check or an open item", () => {
    assert.match(next(turn('Add a cart', 'Added. Should guests have one?')), /^- Get the user's answer.*\n> .*guests/);
    assert.match(next(prompt('Add a cart'), run('npm test', '', 1), reply('Added.')), /^- Run `npm test` again/);
    assert.match(next(prompt('Add a cart'), todos('Add tests'), reply('Added.')), /open item.*\n> Add tests/);
  });

  it('is no item or note that was left behind with an earlier job', () => {
    const events = [prompt('Add a cart'), todos('Add tests'), reply('Added.'), turn('Export the orders as CSV')];
    const notes = [{ kind: 'next-action', text: 'Test the cart', turn: 1 }];
    assert.match(draft(events, { notes }).parts.next[0].detail, /^Wait for the user/);
    assert.equal(draft(events.slice(0, 3), { notes }).parts.next[0].text, 'Test the cart');
  });
});
