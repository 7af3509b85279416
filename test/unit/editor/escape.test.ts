import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { asLabel, asMarkdown } from '../../../src/surfaces/editor/display';

const PIECES = ['$(bug)', '[a](command:x)', '![a](https://a.invalid)', '<b>', '**', '_', '`', '\\', '&lt;', '# ', '\n'];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...PIECES, 'https://a.invalid', '1. '), fc.string()))
  .map((parts) => parts.join(''));

describe('escaping for the editor', () => {
  it('leaves no icon or link in a label', () => {
    fc.assert(
      fc.property(hostile, (text) => !/\$\(|\]\(|\n/.test(asLabel(text))),
      { seed: 1 },
    );
  });

  it('renders as Markdown to the same text, and nothing else', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const rendersAsText = (text) =>
      assert.equal(
        markdown.render(asMarkdown(`x${text}`)),
        `<p>${markdown.utils.escapeHtml(asLabel(`x${text}`))}</p>\n`,
      );
    fc.assert(fc.property(hostile, rendersAsText), { seed: 1 });
  });

  it('drops terminal escapes and marks that reorder text', () => {
    assert.equal(asLabel('\u001b[31mred\u001b[0m \u202eright'), 'red right');
  });

  it('copes with megabytes of repeats', () => {
    assert.equal(asMarkdown('$(] '.repeat(500_000)).length, 500_000 * 8 - 1);
  });
});
