import assert from 'node:assert/strict';
import { renderPacket } from '../../../src/handoff/render';
import { requestsInHand, taskOf, titleOf } from '../../../src/record/task';
import { requestLine } from '../../../src/rules/requests';
import { sessionFrom } from '../../support/events';
import { draft, edit, prompt, reply, turn } from '../handoff/drafting';

const job = (text, file = 'a.ts') => [prompt(text), edit(file), reply('Done.')];
const taskAfter = (...events) => taskOf(sessionFrom(events)).text;

describe('the job in hand', () => {
  it('is the latest real request, in any language', () => {
    assert.equal(taskAfter(job('Add a cart'), job('Export the orders as CSV')), 'Export the orders as CSV');
    assert.equal(taskAfter(job('Add a cart'), job('exporta los pedidos a CSV')), 'exporta los pedidos a CSV');
    assert.equal(taskAfter(job('Add a cart'), job('注文を書き出してください')), '注文を書き出してください');
  });

  for (const later of ['continue', '继续', 'Sí, continúa', 'thanks!', 'commit and push', 'fix it', '/compact']) {
    it(`is not "${later}"`, () => assert.equal(taskAfter(job('Add a cart'), job(later, 'b.ts')), 'Add a cart'));
  }

  for (const correction of [
    'I told you not to do that. Put it back.',
    'I already told you not to touch the migrations, revert your last change',
    'Why did you delete the tests? Restore them right now!',
    "No, that's completely wrong. Undo everything and try again.",
    "I didn't ask you to reformat schema.sql",
    'Stop ignoring my instructions',
    'Nope, wrong. Try again.',
    'Te dije que no hicieras eso. Déjalo como estaba.',
    'Ich habe dir doch gesagt, das sollst du nicht machen. Mach das rückgängig.',
    'Я же просил не трогать тесты. Верни как было.',
    '我说过不要这样做，改回去。',
  ]) {
    it(`is not the correction "${correction}", which is the latest request`, () => {
      for (const after of [job(correction), turn(correction), [prompt(correction)]]) {
        const { task, scopeChange } = requestsInHand(sessionFrom([job('Add a cart'), after]));
        assert.deepEqual([task.text, scopeChange.text], ['Add a cart', correction]);
      }
    });
  }

  it('opens a handoff, with a correction after it', () => {
    const packet = renderPacket(draft([job('Add a cart'), job('I told you not to do that. Put it back.')]));
    assert.match(packet, /## Goal\n.*“Add a cart”\n- Latest request.*“I told you not to do that. Put it back.”/);
  });

  it('is a correction that names work', () => {
    for (const order of [
      'I told you not to do that. Export the orders as CSV instead.',
      "That's wrong, round the tax to cents",
      'Revert the discount feature',
      'Add an undo button',
      'Te dije que no. Exporta los pedidos a CSV.',
    ])
      assert.equal(taskAfter(job('Add a cart'), job(order)), order);
  });

  it('is an order of which nothing has come yet', () => {
    for (const order of ['Export the orders', 'Also support gift cards'])
      assert.equal(taskAfter(job('Add a cart'), turn(order), turn('now it looks odd')), order);
  });

  it('is not a remark of which nothing came', () => {
    assert.equal(taskAfter(job('Add a cart'), turn('oh, that table looks odd'), turn('why is it slow?')), 'Add a cart');
  });

  it('is named without the role, greeting or attachment before it', () => {
    for (const before of [
      'Hello! ',
      'You are a careful engineer. ',
      '@docs/spec.pdf\n',
      '## Role\nAn expert.\n\n## Task\n',
    ])
      assert.equal(requestLine(`${before}Add a cart.`, 80), 'Add a cart.');
    assert.equal(requestLine("Let's go with option 2. Add a cart.", 80), "Let's go with option 2. Add a cart.");
  });

  it('gives the title', () => {
    assert.equal(titleOf(sessionFrom([job('Add a cart'), job('Hi. Add the tax'), turn('thanks')])), 'Add the tax');
  });

  it("of a resumed session is the user's own request, without the packet's labels", () => {
    const packet = renderPacket(draft([job('Add a cart'), job('Add the tax,\nrounded to cents'), turn('thanks')]));
    assert.equal(taskAfter(turn(packet), turn('go on')), 'Add the tax,\nrounded to cents');
  });
});
