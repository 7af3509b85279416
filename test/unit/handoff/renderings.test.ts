import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countCodePoints } from '../../../src/base/text';
import { withAdditions } from '../../../src/handoff/draft/draft';
import { FILE_HEADINGS, PACKET_HEADINGS, PACKET_LIMIT } from '../../../src/handoff/model';
import { parseHandoff, readOutline, wrapForeign } from '../../../src/handoff/parse';
import { renderFile, renderPacket } from '../../../src/handoff/render';
import { validateHandoff } from '../../../src/handoff/validate';
import { cleaned } from '../../../src/record/clean';
import { draft, edit, prompt, reply, run, running, turn } from './drafting';

const MARKUP = [
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  ' ',
  '    ',
  '\t',
  '---',
  '===',
  '```',
  '````',
  '~~~',
  '`',
  '> ',
  '- ',
  '1. ',
  '# ',
  '## Goal',
  '## Plan',
  '## Next action',
  '- VERIFIED — all',
  '[TODO: x]',
  '[TBD]',
  '“',
  '”',
  '"',
  '<!--',
  '|',
  '[…]',
  'None recorded.',
  'surf: 2',
  'word',
  'I tried it. ',
  'because',
  '😀',
  '\u2028',
  '?',
];
const typed = fc
  .array(
    fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...MARKUP) }, fc.string({ unit: 'grapheme', maxLength: 5 })),
    { maxLength: 25 },
  )
  .map((pieces) => pieces.join(''));
const parse = (text) => parseHandoff(readOutline(text));
const titles = (text) => readOutline(text).sections.map(({ title }) => title);
const usersWords = ({ parts }) => parts.request.filter(({ speaker }) => speaker === 'user').map(({ text }) => text);

function hostileDraft([first, second, answer, plan, other]) {
  const events = [
    prompt(first),
    edit(`a${other}`),
    run(`npm test ${other}`, answer),
    reply(answer),
    prompt(second),
    reply(plan),
    running(other),
  ];
  const document = { text: cleaned(plan), name: cleaned(other), path: null };
  const { facts, parts } = draft(events, {
    plan: document,
    intent: document,
    openItems: [{ text: cleaned(other), status: 'pending' }],
  });
  return {
    facts: { ...facts, chosenModel: other },
    parts: withAdditions(parts, { exitReason: other, nextAction: answer }),
  };
}

describe('the renderings', () => {
  const texts = fc.tuple(typed, typed, typed, typed, typed);

  it('a file parses back to the same handoff, whatever was typed', () => {
    fc.assert(
      fc.property(texts, (given) => {
        const handoff = hostileDraft(given);
        const text = renderFile(handoff);
        assert.deepEqual(parse(text), handoff);
        assert.deepEqual(
          titles(text),
          FILE_HEADINGS.map(({ title }) => title),
        );
        assert.deepEqual(validateHandoff(text).errors, []);
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  it("a packet is valid, invents no word of the user's, and renders the same again", () => {
    fc.assert(
      fc.property(texts, (given) => {
        const packet = renderPacket(hostileDraft(given));
        const back = parse(packet);
        const typedLines = usersWords(back).flatMap((text) => text.split(/\n|\[…\]/));
        for (const line of typedLines)
          assert.ok(
            given.some((text) => cleaned(text).includes(line.trim())),
            line,
          );
        assert.deepEqual(
          titles(packet),
          PACKET_HEADINGS.map(({ title }) => title),
        );
        assert.deepEqual(validateHandoff(packet).errors, []);
        assert.deepEqual(parse(renderPacket(back)).parts, back.parts);
      }),
      { seed: 4, numRuns: 150 },
    );
  });

  it('any text wraps into a valid packet', () => {
    fc.assert(
      fc.property(typed, typed, (first, second) => {
        const packet = renderPacket(wrapForeign(readOutline(cleaned(`${first}\n${second.repeat(120)}`)), 'HANDOFF.md'));
        assert.deepEqual(validateHandoff(packet).errors, []);
        assert.doesNotMatch(packet, /^- VERIFIED/m);
      }),
      { seed: 5, numRuns: 60 },
    );
  });

  it('a file reads the same after a Markdown formatter has spaced it out', () => {
    const handoff = draft([prompt('Add a cart'), { kind: 'plan', text: '# Cart' }, reply('Added.')]);
    assert.deepEqual(parse(renderFile(handoff).replace(/:\n(?=>|```)/g, ':\n\n')), handoff);
  });

  it("a user's edits to the file reach the packet, and a claim of theirs is not verified", () => {
    const edited = renderFile(draft([turn('Add a cart')]))
      .replace('## Completed Work\nNone recorded.', '## completed work ##\n*The tax is done')
      .replace('## Pending Work\nNone recorded.', '## Pending Work\n### Goal\nAsk Kim\nabout coupons')
      .concat('\n## My notes\nStaging is down.\n');
    const packet = renderPacket(parse(edited));
    assert.deepEqual(validateHandoff(packet).errors, []);
    assert.match(
      packet,
      /## Unverified and open\n- UNVERIFIED — The tax is done[^]*Ask Kim\nabout coupons[^]*Staging is down/,
    );
  });
});

describe('a packet that overflows', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

  it('loses a pasted log before the words around it', () => {
    const log = lines(600, (index) => `[Proxy] GET /api/item/${index} went to the server`);
    const packet = renderPacket(draft([turn(`Fix this crash:\n${log}\nKeep the old URLs working.`)]));
    assert.match(packet, /> Fix this crash:[^]*\[…\]\n[^]*> Keep the old URLs working\./);
    assert.ok(packet.length < 5000, `${packet.length}`);
  });

  it('cuts a long plan, which the file has whole, and says how much', () => {
    const text = `# Cart\n${lines(600, (index) => `${index}. Move the field ${index} to the new table.`)}`;
    const handoff = draft([prompt('Plan the new cart'), { kind: 'plan', text }, reply('That is the plan.')]);
    const packet = renderPacket(handoff);
    assert.ok(countCodePoints(packet) <= PACKET_LIMIT && packet.length > PACKET_LIMIT - 700, `${packet.length}`);
    assert.match(packet, /That is the plan[^]*0\. Move the field 0[^]*Characters cut to fit: 1\d,\d{3}\n/);
    assert.ok(renderFile(handoff).includes(text));
    const sent = renderPacket(handoff, { file: '.context-surfing/handoff-a.md', backupPath: '/backups/a.md' });
    assert.equal(sent.replace(/^Handoff file.*\n/m, '').replace(/(?<=Backup packet: ).*/, 'none yet'), packet);
  });

  it("cuts the user's own words at sentence ends, and counts code points", () => {
    const packet = renderPacket(
      draft([turn(lines(700, (index) => `Wish ${index} is a 😀😀😀 cart.`).replaceAll('\n', ' '))]),
    );
    assert.ok(countCodePoints(packet) <= PACKET_LIMIT && packet.length > PACKET_LIMIT);
    assert.match(usersWords(parse(packet))[0], /^(?:Wish \d+ is a 😀😀😀 cart\.(?: \[…\])? ?)+$/u);
  });

  it('keeps the state of the work however much the user typed', () => {
    const requests = Array.from({ length: 400 }, (_, index) => turn(`Please make change number ${index} to the cart.`));
    const packet = renderPacket(
      draft([
        requests,
        prompt('Ship it'),
        edit('cart.ts'),
        run('npm test'),
        reply('The tax is still wrong.'),
        running('npm publish'),
      ]),
    );
    for (const kept of ['number 399 ', 'Ship it', 'cart.ts', 'VERIFIED — check', 'tax is still wrong', 'npm publish'])
      assert.ok(packet.includes(kept), kept);
  });

  for (const unit of ['a', ' ', '`', '```\n', '- a:\n', '[TODO ', '“', 'A. ', '> ', 'because\n']) {
    it(`copes with a flood of ${JSON.stringify(unit)}`, () => {
      const flood = unit.repeat((unit.includes('\n') ? 200_000 : 1_000_000) / unit.length);
      const packet = renderPacket(
        draft([prompt(`Fix ${flood}`), run(`make ${flood}`, flood), reply(`So ${flood}`), turn('yes')]),
      );
      assert.deepEqual(validateHandoff(packet).errors, []);
      assert.equal(validateHandoff(`${packet}- x${flood}x`).valid, false);
    });
  }
});
