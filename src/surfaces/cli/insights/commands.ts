import { JSON_OPTION, type Command } from '../command';

export const INSIGHTS_COMMANDS: Command[] = [
  {
    name: 'insights',
    summary: "Sum up how this workspace's sessions ended, and what lay behind its handoffs",
    options: JSON_OPTION,
    load: async () => (await import('./insights')).runInsights,
  },
];
