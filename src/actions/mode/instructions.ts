import { join } from 'node:path';
import { instructionsFor } from '../../agents/instruction-list';
import { AGENTS } from '../../agents/list';
import { INSTRUCTION_BLOCK } from '../../mode/activation';
import { readMarkedBlock, writeMarkedBlock } from '../../workspace/marked-block';

const BLOCK = 'mode';

/** Puts the block into an instruction file of the workspace. False when it was there already. */
export function addModeInstructions(root: string, file: string): boolean {
  return writeMarkedBlock(root, file, BLOCK, INSTRUCTION_BLOCK);
}

/** False when the file had none. */
export function removeModeInstructions(root: string, file: string): boolean {
  return writeMarkedBlock(root, file, BLOCK, null);
}

/** Those of the agents' main instruction files that hold the block. */
export function filesWithInstructions(root: string): string[] {
  const files = new Set(AGENTS.map(({ id }) => instructionsFor(id).mainFile));
  return [...files].filter((file) => {
    try {
      return readMarkedBlock(join(root, file), BLOCK) !== undefined;
    } catch {
      // No agent can read it either.
      return false;
    }
  });
}
