import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hideVariables, holdsVariable, restoreVariables } from '../../../src/surfaces/editor/transfer/relay/words';

describe("a terminal's argument", () => {
  it('shows the editor no variable, and comes back as it was', () => {
    const check = (pieces) => {
      const hidden = hideVariables(pieces.join(''));
      assert.deepEqual([holdsVariable(hidden), restoreVariables(hidden)], [false, pieces.join('')]);
    };
    fc.assert(fc.property(fc.array(fc.constantFrom('$', '{', '%', '24', '25', 'env:HOME}')), check), {
      seed: 4,
      numRuns: 2000,
    });
  });
});
