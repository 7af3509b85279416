import { JSON_OPTION, SESSION_OPTIONS, type Command } from '../command';

export const HEALTH_COMMANDS: Command[] = [
  {
    name: 'assess',
    summary: 'Decide whether to continue, checkpoint or hand off, from figures or from a session',
    options: {
      'used-tokens': { value: 'N', help: 'Tokens in use; needs --context-window' },
      'context-window': { value: 'N', help: 'The window in tokens; needs --used-tokens' },
      compactions: { value: 'N', help: 'Compactions so far' },
      'degradation-signals': { value: 'N', help: 'Open drift signals' },
      requested: { help: 'The user asked for a handoff' },
      'standing-authorization': { help: 'The user allows handoffs without asking' },
      unsafe: { value: 'REASON', repeats: true, help: 'Something that is still running' },
      ...SESSION_OPTIONS,
      ...JSON_OPTION,
    },
    load: async () => (await import('./assess')).runAssess,
  },
  {
    name: 'canary install',
    summary: 'Print the canary contract to send to the agent',
    options: {
      name: { value: 'NAME', help: 'The name in the line; remembered the first time' },
      'name-only': { help: 'The minimal form: the name alone' },
      standing: { value: 'FILE', help: 'Write the standing form into this instruction file instead' },
      ...SESSION_OPTIONS,
      ...JSON_OPTION,
    },
    load: async () => (await import('./canary')).runInstall,
  },
  {
    name: 'canary remove',
    summary: 'Take the standing canary out of an instruction file',
    arguments: ['FILE'],
    load: async () => (await import('./canary')).runRemove,
  },
];
