import type { Instructions } from '../instructions';

export const GEMINI_INSTRUCTIONS: Instructions = {
  mainFile: 'GEMINI.md',
  inEachFolder: [['GEMINI.md']],
  readsAboveRepository: false,
  readsSubfolders: true,
  userFiles: ['GEMINI.md'],
  imports: true,
};
