import assert from 'node:assert/strict';
import fc from 'fast-check';
import { scanRecords, splitLine, startPosition } from '../../../src/agents/files/lines';

const sourceOf = (bytes) => ({
  size: bytes.length,
  read: (target, position) => target.subarray(0, bytes.subarray(position).copy(target)),
});

/** Scans the content as it grows to each of `cuts`, then to its end. */
function scan(content, { cuts = [], ...hints } = {}) {
  const bytes = Buffer.from(content);
  const position = startPosition();
  const records = [];
  for (const size of [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]) {
    scanRecords(sourceOf(bytes.subarray(0, size)), position, { record: (record) => records.push(record), ...hints });
  }
  return { records, position };
}

describe('records of a transcript', () => {
  const CASES = {
    'a byte order mark, CRLF and blank lines': ['\uFEFF{"a":1}\r\n\r\n  \n{"a":"é"}\r\n', [{ a: 1 }, { a: 'é' }], 0],
    'two records on a line': ['{"a":"}{"}{"a":2} {"a":3}\n', [{ a: '}{' }, { a: 2 }, { a: 3 }], 0],
    'a whole last line without a line feed': ['{"a":1}\n{"a":2}', [{ a: 1 }, { a: 2 }], 0],
    'a half-written last line': ['{"a":1}\n{"a":{"b":2}', [{ a: 1 }], 0],
    'a record appended to a half-written one': ['{"a":"cut{"a":"\\"}"}\n', [{ a: '"}' }], 0],
    'a record after the zeros that a power cut leaves': ['\0\0\0{"a":1}\n', [{ a: 1 }], 0],
    'no nested object out of a broken record': ['{"a":{"b":1}\n{"a":2}\n', [{ a: 2 }], 1],
    'values that are no objects': ['[1]\n7\nnull\n{"a":1}\n', [{ a: 1 }], 3],
    'a document over many lines': ['\uFEFF{\r\n  "a": [\r\n    {"b":1}\r\n  ]\r\n}\r\n', [{ a: [{ b: 1 }] }], 0],
  };
  for (const [name, [content, expected, damaged]] of Object.entries(CASES)) {
    it(`reads ${name}`, () => {
      const { records, position } = scan(content);
      assert.deepEqual(records, expected);
      assert.equal(position.damagedLines, damaged);
    });
  }

  it('reads lines around every size of chunk', () => {
    const sizes = [15, 16, 20, 21].flatMap((power) => [-1, 0, 1].map((step) => 2 ** power + step - 9));
    const { records } = scan(sizes.map((size) => `{"a":"${'x'.repeat(size)}"}\n`).join(''));
    assert.deepEqual(
      records.map(({ a }) => a.length),
      sizes,
    );
  });

  it('reads a long line alike, however much of it is not ASCII', () => {
    for (const piece of ['é注😀\\', `${'x'.repeat(101)}é注😀\\`]) {
      const record = { a: piece.repeat(2 ** 21 / Buffer.byteLength(piece)) };
      assert.deepEqual(scan(`\uFEFF${JSON.stringify(record)}\r\n`).records, [record]);
    }
  });

  describe('with values that the parser does not look at', () => {
    const unread = () => ({ after: '"details":{', openings: /"copy":["[{]/g });
    const pieces = fc.constantFrom('"', '\\', '\n', 'é', '}', '{"', '"details":{', '"copy":"', '","', 'x');
    const text = fc.array(pieces).map((some) => some.join(''));
    const padding = 'x'.repeat(4000);
    const lineOf = (said, copy) => JSON.stringify({ padding, copy: said, details: { copy, last: said } });

    it('empties those alone, whatever they and the others hold', () => {
      const property = fc.property(text, text, (said, copy) => {
        assert.deepEqual(scan(`${lineOf(said, copy)}\n`, { unread }).records, [JSON.parse(lineOf(said, ''))]);
      });
      fc.assert(property, { seed: 4 });
    });

    it('empties lists and objects too, however they nest', () => {
      const property = fc.property(text, fc.jsonValue(), (said, value) => {
        for (const [copy, empty] of [
          [[value, said], []],
          [{ [said]: value, copy: said }, {}],
        ]) {
          assert.deepEqual(scan(`${lineOf(said, copy)}\n`, { unread }).records, [JSON.parse(lineOf(said, empty))]);
        }
      });
      fc.assert(property, { seed: 5 });
    });

    it('reads a torn line, and the record that follows on it, as without the hint', () => {
      const line = lineOf('a', 'b"c\\').replace('"last"', '"copy":[{"d":"]"}],"last"');
      for (let cut = padding.length; cut <= line.length; cut++) {
        const content = `${line.slice(0, cut)}${line}\n`;
        assert.deepEqual(scan(content, { unread }), scan(content));
      }
    });

    it('gets through a megabyte of escapes', () => {
      for (const piece of ['\\', '"'])
        assert.equal(scan(`${lineOf('', piece.repeat(400_000))}\n`, { unread }).records.length, 1);
    });
  });

  it('never loses a record that shares its line with a skipped one', () => {
    const canSkip = (head) => head.startsWith('{"skip"');
    for (const size of [5, 2 ** 20 - 12, 2 ** 20 - 11, 2 ** 20 - 10, 2 ** 21]) {
      const start = `{"skip":"${'x'.repeat(size)}`;
      const { records } = scan(`${start}"}\n${start}"}{"a":1}\n${start}{"a":2}\n`, { canSkip });
      assert.deepEqual(
        records.map(({ a }) => a),
        [undefined, 1, 2],
      );
    }
  });

  it('passes over a line beyond the limit without holding it', () => {
    const tail = Buffer.from('\n{"a":1}\n');
    const size = 129 * 2 ** 20;
    const read = (target, position) => {
      assert.ok(target.length <= 2 ** 20);
      const filled = target.subarray(0, size - position).fill('x');
      const tailAt = size - tail.length - position;
      if (tailAt < filled.length) tail.copy(filled, Math.max(0, tailAt), Math.max(0, -tailAt));
      return filled;
    };
    const [position, records] = [startPosition(), []];
    scanRecords({ size, read }, position, { record: (record) => records.push(record) });
    assert.deepEqual([records, position.oversizedLines], [[{ a: 1 }], 1]);
  });

  it('gives the same records in any pieces, whatever lies between them', () => {
    const record = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value));
    const part = fc.oneof(record, record, fc.constantFrom('\n', '\n', '\r\n', ' ', '\0', '{"cut":"é', '}', '"'));
    fc.assert(
      fc.property(fc.array(part), fc.array(fc.nat()), (parts, cuts) => {
        const content = `{"first":1}\n${parts.join('')}\n`;
        assert.deepEqual(scan(content, { cuts }).records, scan(content).records);
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  it('gets through megabytes of repeats', () => {
    for (const unit of ['{', '}', '"', '\\', '\\"', '{"a":', ' ']) {
      assert.deepEqual(splitLine(`x${unit.repeat(1_000_000)}}`).records, unit === '{' ? [{}] : []);
    }
    assert.equal(splitLine('{} '.repeat(300_000)).records.length, 300_000);
  });
});
