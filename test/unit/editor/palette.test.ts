import assert from 'node:assert/strict';
import { CONTRIBUTES } from '../../../src/surfaces/editor/contributes';
import { FACTS, MORE_ACTIONS, PALETTE } from '../../../src/surfaces/editor/palette';

const nameOf = ({ command }) => command.replace('contextSurf.', '');

describe("The editor's commands", () => {
  it("are at most 13 in the palette in any state, with the editor's own for our views", () => {
    const keys = [...FACTS, 'demoIsOn'];
    for (let state = 0; state < 2 ** keys.length; state++) {
      const holding = keys.filter((_, bit) => state & (1 << bit));
      if (holding.includes('isOffTrack') && !holding.includes('hasSession')) continue;
      const holds = (condition) => holding.includes(condition.replace('!', '')) !== condition.startsWith('!');
      const shown = Object.keys(PALETTE).filter((name) => PALETTE[name].every(holds));
      assert.ok(shown.length + CONTRIBUTES.views.contextSurf.length <= 13, `With ${holding}: ${shown}`);
    }
  });

  it('can each be reached in More Actions, in a menu, or by the status item', () => {
    const { commandPalette, ...menus } = CONTRIBUTES.menus;
    const reached = new Set([
      ...MORE_ACTIONS.flatMap(({ entries }) => entries.map(([name]) => name)),
      ...Object.values(menus).flat().map(nameOf),
      ...Object.keys(PALETTE),
      'showMenu',
    ]);
    assert.deepEqual([...reached].sort(), CONTRIBUTES.commands.map(nameOf).sort());
  });
});
