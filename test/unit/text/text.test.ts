import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readFrontMatter, readSections } from '../../../src/base/markdown';
import { pathWithin } from '../../../src/base/paths';
import { clip, fenced, plainText, withThousands } from '../../../src/base/text';

describe('text', () => {
  it('compares paths by the rules of their own system', () => {
    assert.equal(pathWithin('c:\\Shop', 'C:/shop/src/a.ts'), 'src/a.ts');
    assert.equal(pathWithin('/shop/', '/shop'), '');
    assert.equal(pathWithin('/shop', '/shop/..data'), '..data');
    for (const [folder, path] of [
      ['/shop', '/shop-2'],
      ['/shop', '/Shop/a'],
      ['C:\\a', 'D:\\a'],
      ['/shop', '/shop/../etc'],
    ]) {
      assert.equal(pathWithin(folder, path), undefined);
    }
  });

  it('cuts between characters, and removes what steers a terminal', () => {
    assert.deepEqual([clip('a😀bc', 3), withThousands(1234567)], ['a…', '1,234,567']);
    assert.equal(plainText('\x1b]0;title\x07a\x1b[31mb\r\u202e\tc\n'), 'ab\tc\n');
  });

  it('reads headings loosely, but not in a fence or a quote', () => {
    const sections = readSections(
      '#\u00a01. **Next Action** (urgent) #\n```\n## No\n```\n> ## No\n\n## Goal:\ntext\n# End',
    );
    assert.deepEqual(
      sections.map(({ key, line, endLine }) => [key, line, endLine]),
      [
        ['next action', 0, 8],
        ['goal', 6, 8],
        ['end', 8, 9],
      ],
    );
  });

  it('fences any text so that its headings stay inside', () => {
    const pasted = fc.array(fc.constantFrom('```', '````', '~~~', '# A', '---', 'x')).map((lines) => lines.join('\n'));
    fc.assert(
      fc.property(
        pasted,
        (text) =>
          readSections(`${fenced(text)}\n# Ours`)
            .map(({ key }) => key)
            .join() === 'ours',
      ),
      { seed: 3 },
    );
  });

  it('never runs front matter, and keeps the body when the YAML is bad', () => {
    const script = '---js\n{ a: (globalThis.ran = true) }\n---\nbody';
    assert.deepEqual(readFrontMatter(script), { data: {}, body: script, bodyLine: 0 });
    assert.equal(readFrontMatter(`---\nhead: '0123456'\n---\n${script}`).data.head, '0123456');
    assert.equal(globalThis.ran, undefined);
    const { body, problem } = readFrontMatter('---\na: [\n---\nbody');
    assert.deepEqual([body, /not valid YAML/.test(problem)], ['body', true]);
  });
});
