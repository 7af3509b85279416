import { JSON_OPTION, SESSION_OPTIONS, type Command } from '../command';

export const MODE_COMMANDS: Command[] = [
  {
    name: 'mode',
    summary: 'Switch Context Mode for this workspace, or show its state and the bytes saved',
    arguments: ['[on|off]'],
    options: {
      'show-instructions': { help: 'Print the block that makes the mode permanent for agents' },
      'add-instructions': { value: 'FILE', help: 'Add that block to an instruction file, such as CLAUDE.md' },
      'remove-instructions': { value: 'FILE', help: 'Take that block out of an instruction file' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./mode')).runMode,
  },
  {
    name: 'log',
    summary: 'Rewrite the session log from the transcript',
    options: { stdout: { help: 'Print the log instead of writing it' }, ...SESSION_OPTIONS, ...JSON_OPTION },
    load: async () => (await import('./log')).runLog,
  },
  {
    name: 'resume',
    summary: 'Print where the work stands, from the session log',
    options: { ...SESSION_OPTIONS, ...JSON_OPTION },
    load: async () => (await import('./log')).runResume,
  },
];
