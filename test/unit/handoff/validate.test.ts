import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readSections } from '../../../src/base/markdown';
import { headingsIn, readOutline, wrapForeign } from '../../../src/handoff/parse';
import { renderFile, renderPacket } from '../../../src/handoff/render';
import { validateHandoff } from '../../../src/handoff/validate';
import { draft, prompt, reply, run } from './drafting';

const handoff = draft([prompt('Add a cart'), run('npm test', '3 passing'), reply('Added.')]);
const PACKET = renderPacket(handoff);
const FILE = renderFile(handoff);
const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const codes = (faults) => faults.map(({ code }) => code);

function applyFix(text, { line, column, endLine, endColumn, text: replacement }) {
  const offset = (row, place) =>
    text
      .split('\n')
      .slice(0, row - 1)
      .reduce((sum, { length }) => sum + length + 1, place);
  return text.slice(0, offset(line, column)) + replacement + text.slice(offset(endLine, endColumn));
}

describe('validating a handoff', () => {
  const FAULTS = {
    'missing-section': [/## Applicable constraints\n.*\n\n/, '', '## Workspace identity'],
    'empty-section': [/(## Applicable constraints\n).*\n/, '$1', '## Applicable constraints'],
    placeholder: ['## Next action\n', '$&- Do [TODO: what]\n', '- Do [TODO: what]'],
    secret: ['## Next action\n', `$&- Use ${TOKEN}\n`, `- Use ${TOKEN}`],
    'no-evidence': [/- VERIFIED.*/, '- **VERIFIED** - it works', '- **VERIFIED** - it works'],
    'no-boundary': [/- VERIFIED.*/, '- It works', '## Completed and verified'],
  };
  for (const [code, [from, to, line]] of Object.entries(FAULTS)) {
    it(`finds ${code} on its line, with a fix that cures it`, () => {
      const text = PACKET.replace(from, to);
      const { valid, errors } = validateHandoff(text);
      assert.deepEqual([valid, codes(errors)], [false, [code]]);
      assert.equal(text.split('\n')[errors[0].line - 1], line);
      assert.ok(!JSON.stringify(errors).includes(TOKEN));
      assert.deepEqual(validateHandoff(applyFix(text, errors[0].fix)).errors, []);
    });
  }

  it('wants evidence for VERIFIED in a nested list and in any section, in any spelling of the label', () => {
    for (const text of [
      PACKET.replace(/- VERIFIED.*/, '$&\n  - VERIFIED — the rest works'),
      PACKET.replace('## Next action\n', '$&- VERIFIED — the rest works\n'),
    ]) {
      const { errors } = validateHandoff(text);
      assert.deepEqual(codes(errors), ['no-evidence']);
      assert.match(text.split('\n')[errors[0].line - 1], /the rest works/);
      assert.deepEqual(validateHandoff(applyFix(text, errors[0].fix)).errors, []);
    }
    assert.deepEqual(validateHandoff(PACKET.replace('; evidence:', '. Evidence —')).errors, []);
  });

  it('warns of an unmarked claim among the verified ones', () => {
    const { errors, warnings } = validateHandoff(PACKET.replace(/- VERIFIED.*/, '$&\n- All tests pass'));
    assert.deepEqual([errors, codes(warnings)], [[], ['no-boundary']]);
  });

  it('takes a comment or an empty fence for an empty section, and a rule for no heading', () => {
    const next = (body) => codes(validateHandoff(PACKET.replace(/(## Next action\n).*\n.*/, `$1${body}`)).errors);
    assert.deepEqual(next('<!-- what comes next -->'), ['empty-section']);
    assert.deepEqual(next('```\n```'), ['empty-section']);
    assert.deepEqual(next('Ship the [todo list] page\n---'), []);
  });

  it('knows a packet that was cut short, or that stands between rules', () => {
    const cut = validateHandoff(PACKET.slice(0, PACKET.indexOf('## Communication')));
    assert.deepEqual([cut.kind, cut.valid], ['packet', false]);
    const ruled = validateHandoff(`---\n${PACKET}\n---\n`);
    assert.deepEqual([ruled.kind, ruled.errors, ruled.warnings], ['packet', [], []]);
  });

  it("wraps another tool's file without losing its front matter, title or a heading that stands alone", () => {
    const text =
      '---\ntask: Move the cart\nbranch: cart-2\n---\n# Friday notes\n## Blocked on review\n## Next\nAsk Kim';
    const packet = renderPacket(wrapForeign(readOutline(text), 'HANDOFF.md'));
    for (const words of ['Task: “Move the cart”', 'cart-2', 'Friday notes', 'Blocked on review', 'Ask Kim'])
      assert.ok(packet.includes(words), words);
    assert.deepEqual(validateHandoff(packet).errors, []);
  });

  it('keeps the size and boundary faults for packets', () => {
    const long = `\n${'word '.repeat(2500)}`;
    assert.deepEqual(codes(validateHandoff(PACKET + long).errors), ['oversize']);
    assert.deepEqual(validateHandoff(FILE.replace(/- VERIFIED.*/, '- It works') + long).errors, []);
  });

  it('takes no link, quotation or code for a placeholder', () => {
    const text = `${PACKET}- See [TODO list](todo.md), "[TBD]", \`[fill in]\` and [filler]\n> [TODO: x]\n\`\`\`\n[TBD]\n\`\`\`\n`;
    assert.deepEqual(validateHandoff(text).errors, []);
  });

  it('reads a packet loosely, and only warns of the sections that older ones lack', () => {
    const loose = PACKET.replace(/## Source lifecycle[^#]*/, '')
      .replace(/^## (.*)/gm, (_, title) => `### ${title.toUpperCase()} (required) ###`)
      .replaceAll('\n- ', '\n*')
      .replaceAll('\n', '\r\n');
    const { kind, errors, warnings } = validateHandoff(`\ufeff${loose}`);
    assert.deepEqual([kind, errors, codes(warnings)], ['packet', [], ['missing-section']]);
  });

  it('names a fence that is never closed, rather than each section that it hides', () => {
    const text = FILE.replace('## Pending Work', '```sh\n$&');
    const { errors } = validateHandoff(text);
    assert.deepEqual(
      errors.map(({ line }) => text.split('\n')[line - 1]),
      ['```sh'],
    );
    assert.match(errors[0].message, /never closed/);
  });

  it('does not count a heading in a fence', () => {
    assert.deepEqual(codes(validateHandoff(PACKET.replace('## Next action', '```\n## Next action\n```')).errors), [
      'missing-section',
    ]);
  });

  it("gives advice on another tool's file, and still reports a secret", () => {
    const free = validateHandoff('# Notes\nThe goal is a cart. [TBD]\n');
    assert.deepEqual([free.valid, free.kind], [true, 'foreign']);
    assert.match(free.warnings.map(({ message }) => message).join('\n'), /does not seem to state the next step/);
    const skills = validateHandoff(FILE.replace(/^---[^]*?\n---\n/, '').replace(/## Drift Notes\n.*/, ''));
    assert.deepEqual([skills.valid, skills.kind, codes(skills.warnings)], [true, 'foreign', ['missing-section']]);
    assert.deepEqual(codes(validateHandoff(`Use ${TOKEN}`).errors), ['secret']);
  });

  it('names bad front matter, a newer version and an empty file, and runs no front matter', () => {
    assert.deepEqual(codes(validateHandoff(FILE.replace('host: ', 'host: [')).errors), ['front-matter']);
    assert.match(validateHandoff(FILE.replace(/^id: .*\n/m, '')).errors[0].message, /"id"/);
    assert.deepEqual(codes(validateHandoff(FILE.replace('surf: 1', 'surf: 2')).errors), ['newer-version']);
    assert.deepEqual(codes(validateHandoff(' \n').errors), ['empty-file']);
    assert.equal(validateHandoff('---js\n{ surf: (globalThis.ran = 1) }\n---\n# Notes').kind, 'foreign');
    assert.equal(globalThis.ran, undefined);
  });

  it('places every fault inside the text, however it is damaged', () => {
    fc.assert(
      fc.property(fc.constantFrom(PACKET, FILE), fc.nat(3000), fc.nat(400), fc.string(), (whole, at, length, noise) => {
        const text = whole.slice(0, at) + noise + whole.slice(at + length);
        const lines = text.split('\n');
        const { errors, warnings } = validateHandoff(text);
        for (const span of [...errors, ...warnings].flatMap((fault) => [fault, fault.fix ?? fault])) {
          assert.ok(span.line >= 1 && span.endColumn <= lines[span.endLine - 1].length);
        }
      }),
      { seed: 6, numRuns: 200 },
    );
  });
});

describe("a handoff's headings", () => {
  it('are those that the Markdown parser finds in the whole text', () => {
    const runs = ['- item', '- `code`', '> quote', '>', '> ```', '> - a', '> # quoted', ''];
    const others = [
      '## Goal',
      '  ## Inner',
      'text',
      '===',
      '---',
      '```',
      '  ```',
      '    code',
      '- a | b',
      '--- | ---',
      '1. one',
      '[a]: b',
      '- ```',
    ];
    const line = fc.oneof({ weight: 2, arbitrary: fc.constantFrom(...runs) }, fc.constantFrom(...others));
    fc.assert(
      fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
        assert.deepEqual(
          headingsIn(lines),
          readSections(lines.join('\n')).map(({ endLine, ...heading }) => heading),
        );
      }),
      { seed: 6, numRuns: 3000 },
    );
  });
});
