import assert from 'node:assert/strict';
import fc from 'fast-check';
import { holdsAny } from '../../../src/base/text';

describe('holdsAny', () => {
  it('gives the same answer however often it has been asked', () => {
    const text = (minLength) => fc.string({ unit: fc.constantFrom(...'aé\\^$.*+?()[]{}|-'), minLength, maxLength: 3 });
    const property = fc.property(fc.array(text(1), { minLength: 1 }), fc.array(text(0)), (words, pieces) => {
      const holds = holdsAny(words);
      const joined = pieces.join('');
      const answers = new Set(Array.from({ length: 1000 }, () => holds(joined)));
      assert.deepEqual([...answers], [words.some((word) => joined.includes(word))]);
    });
    fc.assert(property, { seed: 1 });
  });
});
