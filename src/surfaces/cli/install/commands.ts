import { JSON_OPTION, SESSION_OPTIONS, type Command, type Option } from '../command';

const CHANGE_OPTIONS: Record<string, Option> = {
  project: { help: "Change this project's settings, not the user's" },
  'dry-run': { help: 'Show the change, and make none' },
  yes: { help: 'Make the change without asking' },
  ...JSON_OPTION,
};

export const INSTALL_COMMANDS: Command[] = [
  {
    name: 'install',
    summary: 'Add the hooks, MCP server and skill to claude-code, codex, copilot or gemini',
    arguments: ['AGENT'],
    options: CHANGE_OPTIONS,
    load: async () => (await import('./install')).runInstall,
  },
  {
    name: 'uninstall',
    summary: "Take them out of an agent's settings again",
    arguments: ['AGENT'],
    options: CHANGE_OPTIONS,
    load: async () => (await import('./install')).runUninstall,
  },
  {
    name: 'doctor',
    summary: 'Show what is found and connected for each agent, and how to fix what is wrong',
    options: JSON_OPTION,
    load: async () => (await import('./doctor')).runDoctor,
  },
  {
    name: 'dismiss',
    summary: "Stop the reminder that follows a compaction, until the session's next one",
    options: { ...SESSION_OPTIONS, ...JSON_OPTION },
    load: async () => (await import('./dismiss')).runDismiss,
  },
];
