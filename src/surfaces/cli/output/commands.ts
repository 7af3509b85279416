import type { Command, Option } from '../command';

const FILTER_OPTION: Record<string, Option> = {
  mode: {
    value: 'MODE',
    help: 'blocks keeps whole failures; keywords keeps the last 10 lines and lines with a failure word',
  },
};

export const OUTPUT_COMMANDS: Command[] = [
  {
    name: 'run',
    summary: 'Run a command, given after --, and print its output condensed',
    arguments: ['CMD…'],
    options: FILTER_OPTION,
    load: async () => (await import('./run')).run,
  },
  {
    name: 'filter',
    summary: 'Condense the output of a command from standard input',
    options: {
      command: { value: 'CMD', help: 'The command that printed it' },
      'exit-code': { value: 'N', help: 'Its exit code' },
      ...FILTER_OPTION,
    },
    load: async () => (await import('./filter')).filter,
  },
];
