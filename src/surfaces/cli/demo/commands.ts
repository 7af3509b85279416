import type { Command } from '../command';

export const DEMO_COMMANDS: Command[] = [
  {
    name: 'demo',
    summary: 'Replay a recorded session in a scratch folder, from its first turn to its handoff',
    load: async () => (await import('./demo')).runDemo,
  },
];
