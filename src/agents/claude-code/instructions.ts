import type { Instructions } from '../instructions';

export const CLAUDE_CODE_INSTRUCTIONS: Instructions = {
  mainFile: 'CLAUDE.md',
  inEachFolder: [['CLAUDE.md'], ['.claude/CLAUDE.md'], ['CLAUDE.local.md']],
  readsAboveRepository: true,
  readsSubfolders: true,
  ruleFolder: { path: '.claude/rules', suffix: '.md', scopeKey: 'paths', appliesWithoutScope: true },
  userFiles: ['CLAUDE.md'],
  imports: true,
};
