import { JSON_OPTION, SESSION_OPTIONS, type Command, type Option } from '../command';

const FORMAT_OPTION: Record<string, Option> = { format: { value: 'FORMAT', help: 'file, packet or notes' } };
const ADDITION_OPTIONS: Record<string, Option> = {
  note: { value: 'TEXT', help: 'Add a note in your own words' },
  'next-action': { value: 'TEXT', help: 'Set the next action' },
};

export const HANDOFF_COMMANDS: Command[] = [
  {
    name: 'handoff write',
    summary: 'Write a handoff from a session',
    options: {
      ...SESSION_OPTIONS,
      checkpoint: { value: 'FILE', help: 'Make it from a checkpoint, when the transcript is gone' },
      ...FORMAT_OPTION,
      stdout: { help: 'Print it, and write nothing' },
      ...ADDITION_OPTIONS,
      'exit-reason': { value: 'TEXT', help: 'Say why the session ends' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./write')).write,
  },
  {
    name: 'handoff list',
    summary: "List the workspace's pending handoffs",
    options: { all: { help: 'List the consumed ones too' }, ...JSON_OPTION },
    load: async () => (await import('./list')).list,
  },
  {
    name: 'handoff template',
    summary: 'Print a packet, a file or notes to fill in',
    options: FORMAT_OPTION,
    load: async () => (await import('./print')).template,
  },
  {
    name: 'handoff validate',
    summary: 'Check a handoff file or a packet',
    arguments: ['FILE'],
    options: JSON_OPTION,
    load: async () => (await import('./validate')).validate,
  },
  {
    name: 'handoff wrap',
    summary: "Print a valid packet made from any handoff, another tool's too",
    arguments: ['FILE'],
    options: { agent: { value: 'AGENT', help: 'The agent that will get it' } },
    load: async () => (await import('./print')).wrap,
  },
  {
    name: 'handoff consume',
    summary: 'Mark a handoff as consumed',
    arguments: ['FILE'],
    options: { undo: { help: 'Make it pending again' }, ...JSON_OPTION },
    load: async () => (await import('./consume')).consume,
  },
  {
    name: 'checkpoint',
    summary: "Refresh a session's checkpoint",
    options: { ...SESSION_OPTIONS, ...ADDITION_OPTIONS, ...JSON_OPTION },
    load: async () => (await import('./checkpoint')).checkpoint,
  },
];
