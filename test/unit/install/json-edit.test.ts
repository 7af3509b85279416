import assert from 'node:assert/strict';
import fc from 'fast-check';
import { addJson, parseJsonObject, removeJson, undo } from '../../../src/install/text-edits';

const add = (text, path, key, value = 7) => addJson({ text, insertions: [] }, path, key, value);

describe('editing JSON with comments', () => {
  const cases = [
    ['two spaces', '{\n  "a": 1\n}\n', '{\n  "a": 1,\n  "list": [\n    7\n  ]\n}\n'],
    ['tabs and CRLF', '{\r\n\t"a": 1\r\n}', '{\r\n\t"a": 1,\r\n\t"list": [\r\n\t\t7\r\n\t]\r\n}'],
    ['one line', '{"list":[1,2]}', '{"list":[1,2, 7]}'],
    ['a trailing comma', '{ "list": [\n    1,\n  ] }', '{ "list": [\n    1,\n    7,\n  ] }'],
    ['a comment after the last item', '{\n "list": [\n  1 // one\n ]\n}', '{\n "list": [\n  1, // one\n  7\n ]\n}'],
    ['a name that is given twice', '{"list":[1],"list":[2]}', '{"list":[1],"list":[2, 7]}'],
  ];
  for (const [name, before, after] of cases) {
    it(`keeps the style of a text with ${name}, and takes the addition out again`, () => {
      assert.equal(add(before, ['list']).text, after);
      const { list } = parseJsonObject(after);
      assert.equal(removeJson(after, list.length > 1 ? ['list', list.length - 1] : ['list']), before);
    });
  }

  it('starts an object after a comment without a line end', () => {
    assert.equal(add('// mine', [], 'a').text, '// mine\n{\n  "a": 7\n}\n');
  });

  it('never pulls what follows a removal into a comment', () => {
    assert.deepEqual(parseJsonObject(removeJson('{"list":[1, // one\n 2]}', ['list', 1])), { list: [1] });
  });

  it('names what it cannot edit, without quoting the text', () => {
    assert.throws(() => add('{\n"key": "hidden" "b"}', [], 'a'), /^Error: it does not parse \(\w+ on line 2\)$/);
    assert.throws(() => add('[]', [], 'a'), /no JSON object/);
    assert.throws(() => add('{"list": null}', ['list']), /"list" is not a list/);
  });

  it('changes only the value that is meant, whatever lies between the tokens', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' // c, ]\n', '/* } , */', '\n\n    ');
    const sample = fc.record({
      size: fc.nat(3),
      comma: fc.boolean(),
      gaps: fc.array(gap, { minLength: 20, maxLength: 20 }),
    });
    const property = fc.property(sample, fc.nat(3), ({ size, comma, gaps }, chosen) => {
      const list = [...Array(size).keys()];
      const items = list.flatMap((item) => [item, ',']).slice(0, comma ? undefined : -1);
      const text = ['{', '"list"', ':', '[', ...items, ']', ',', '"z"', ':', '0', '}']
        .map((token, at) => token + gaps[at])
        .join('');
      const added = add(text, ['list']);
      assert.deepEqual(parseJsonObject(added.text), { list: [...list, 7], z: 0 });
      assert.equal(undo(added), text);
      const index = chosen % (size + 1);
      const removed = removeJson(added.text, ['list', index]);
      assert.deepEqual(parseJsonObject(removed), { list: [...list, 7].toSpliced(index, 1), z: 0 });
      assert.equal(removed.split(/\/\/|\/\*/).length, text.split(/\/\/|\/\*/).length);
    });
    fc.assert(property, { seed: 6, numRuns: 1500 });
  });

  it('copes with megabytes of blank space', () => {
    const text = `{"list": [1${' '.repeat(2e6)},${'\n'.repeat(2e6)}]}`;
    assert.deepEqual(parseJsonObject(removeJson(add(text, ['list']).text, ['list', 0])), { list: [7] });
  });
});
