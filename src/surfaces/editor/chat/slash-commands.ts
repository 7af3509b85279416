export const PARTICIPANT = 'contextSurf.surf';

/** Each command of `@surf`, with its description. */
export const SLASH_COMMANDS = {
  status: "Show a session's health",
  handoff: 'Write a handoff; any words become a note in it',
  resume: 'Resume a pending handoff in a fresh session',
  validate: 'Check the pending handoffs, or the file that you name',
  canary: "Show the canary's state, and install one",
  anchor: 'Show the task, intent and plan, or check the action that you name against them',
  rules: 'Show the standing rules',
  recover: 'Take the next step from drift to recovery',
  finish: 'List open plan items and stale checks',
  mode: 'Toggle Context Mode, or say on, off or status',
};

export type SlashCommand = keyof typeof SLASH_COMMANDS;

export function isSlashCommand(name: string | undefined): name is SlashCommand {
  return name !== undefined && Object.hasOwn(SLASH_COMMANDS, name);
}
