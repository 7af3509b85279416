import { resolve } from 'node:path';
import { UsageError } from '../../../base/errors';
import { loadSettings } from '../../../base/settings';
import { INSTRUCTION_BLOCK } from '../../../mode/activation';
import { addModeInstructions, modeState, removeModeInstructions, switchMode } from '../../../mode/switch';
import { warn, type Call } from '../call';
import { rootOf } from '../session-choice';

const OFFER =
  'To make it permanent for agents, add a short block to CLAUDE.md or AGENTS.md: surf mode --add-instructions FILE. ' +
  'surf mode --show-instructions prints it.';

export async function runMode(call: Call): Promise<void> {
  const word = call.arguments[0]?.toLowerCase();
  if (word !== undefined && word !== 'on' && word !== 'off') {
    throw new UsageError(`surf mode takes on or off, not "${call.arguments[0]}".`);
  }
  if (call.flag('show-instructions')) {
    if (word ?? call.text('add-instructions') ?? call.text('remove-instructions')) {
      throw new UsageError('--show-instructions only prints, so it goes with no other change.');
    }
    return call.answer({ instructions: INSTRUCTION_BLOCK }, INSTRUCTION_BLOCK);
  }
  const root = rootOf();
  loadSettings(root).problems.forEach(warn);
  const changes = changeInstructions(call, root);
  const { text, ...state } = await (word ? switchMode(root, word === 'on') : modeState(root));
  const offers = word === 'on' && changes.length + state.instructionFiles.length === 0;
  call.answer(state, [text, ...changes, ...(offers ? [OFFER] : [])].join('\n'));
}

function changeInstructions(call: Call, root: string): string[] {
  const [added, removed] = [call.text('add-instructions'), call.text('remove-instructions')];
  if (added !== undefined && removed !== undefined) throw new UsageError('Add the block or remove it, not both.');
  if (added !== undefined) {
    return [
      addModeInstructions(root, resolve(added)) ? `Added the block to ${added}.` : `${added} has the block already.`,
    ];
  }
  if (removed === undefined) return [];
  const wasThere = removeModeInstructions(root, resolve(removed));
  return [wasThere ? `Removed the block from ${removed}.` : `${removed} has no Context Mode block.`];
}
