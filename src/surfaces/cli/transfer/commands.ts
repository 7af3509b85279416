import { JSON_OPTION, SESSION_OPTIONS, type Command, type Option } from '../command';

const VERDICT_OPTIONS: Record<string, Option> = {
  'goal-status': { value: 'STATUS', help: "The source's Goal: active, complete, blocked, paused, none or unknown" },
  'destination-verified': { help: 'The destination verified the handoff' },
  'destination-regression': { help: 'The destination reported a regression' },
};

const ROUTE_OPTIONS: Record<string, Option> = {
  agent: { value: 'AGENT', help: 'claude-code, codex, copilot or gemini' },
  copy: { help: 'Print the prompt for any agent, and start nothing' },
  plain: { help: "Start the agent's program directly, without a titled and pinned thread" },
  wait: { help: "If the source is busy, wait for its turn's end" },
};

export const TRANSFER_COMMANDS: Command[] = [
  {
    name: 'handoff resume',
    summary: 'Start a fresh session with a handoff, and see whether it arrives',
    arguments: ['FILE'],
    options: {
      ...ROUTE_OPTIONS,
      approve: { value: 'CODE', help: 'Send a handoff from elsewhere; the code is shown with its packet' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./resume')).resume,
  },
  {
    name: 'handoff now',
    summary: "Write a session's handoff and resume it, in the same agent unless another is named",
    options: {
      ...SESSION_OPTIONS,
      ...ROUTE_OPTIONS,
      'when-ready': { help: 'First wait until the session is thin and at rest; needs the standing authorization' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./now')).now,
  },
  {
    name: 'handoff verify',
    summary: "Compare this workspace with a handoff's identity, and run its sentinel once approved",
    arguments: ['FILE'],
    options: {
      approve: { value: 'CODE', help: 'Run the sentinel; the code is shown with its commands' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./verify')).verify,
  },
  {
    name: 'handoff transfers',
    summary: "Settle and show the workspace's transfers",
    arguments: ['[FILE]'],
    options: JSON_OPTION,
    load: async () => (await import('./transfers')).list,
  },
  {
    name: 'handoff cancel',
    summary: 'Stop waiting for a transfer, so that its handoff can be started again',
    arguments: ['FILE'],
    options: JSON_OPTION,
    load: async () => (await import('./transfers')).cancel,
  },
  {
    name: 'handoff archive-source',
    summary: 'Archive the source of a verified transfer',
    arguments: ['FILE'],
    options: {
      'waive-visibility': { help: "Do it although the destination's title and pin are unconfirmed" },
      ...JSON_OPTION,
    },
    load: async () => (await import('./transfers')).archive,
  },
  {
    name: 'handoff remove-backup',
    summary: "Remove the backup of a handoff's packet",
    arguments: ['FILE'],
    options: JSON_OPTION,
    load: async () => (await import('./transfers')).remove,
  },
  {
    name: 'archive-plan',
    summary: 'Decide whether a source may be archived',
    options: {
      ...VERDICT_OPTIONS,
      'destination-discoverable': { help: "The destination's title and pin are confirmed, or waived" },
      'packet-available': { help: 'The backup packet is in place' },
      'source-thread-id': { value: 'ID', help: "The source's thread" },
      'source-host-id': { value: 'ID', help: "The source's host" },
      authorized: { help: 'The user asked for it' },
      'standing-preference': { help: "The user's settings allow it" },
      'api-available': { help: 'The agent has an archive API' },
      'confirmation-available': { help: 'The result can be read back' },
      'already-archived': { help: 'The source is archived already' },
      unsafe: { value: 'REASON', repeats: true, help: 'Something that is still running' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./archive-decisions')).plan,
  },
  {
    name: 'archive-result',
    summary: 'Decide what an attempt to archive came to',
    options: {
      ...VERDICT_OPTIONS,
      'archive-confirmed': { help: 'The source was read back as archived' },
      failure: { value: 'TEXT', help: 'Why it was not' },
      ...JSON_OPTION,
    },
    load: async () => (await import('./archive-decisions')).result,
  },
];
