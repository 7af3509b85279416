import { JSON_OPTION, SESSION_OPTIONS, type Command } from '../command';

export const STATUS_COMMANDS: Command[] = [
  {
    name: 'status',
    summary: "Show the health of this workspace's sessions",
    options: {
      watch: { help: 'Keep running, and print again on each change; with --json, one line each time' },
      ...SESSION_OPTIONS,
      ...JSON_OPTION,
    },
    load: async () => (await import('./status')).runStatus,
  },
];
