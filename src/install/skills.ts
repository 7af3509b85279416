// The skill and the slash commands as files of an agent's own. Their texts are those in the plugin's folder.
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Connection } from '../agents/agent';
import { readTextIfPresent } from '../base/files';

const SLASH_COMMANDS = ['handoff', 'resume', 'status', 'recall'] as const;
export type SlashCommand = (typeof SLASH_COMMANDS)[number];
const SKILL = 'context-surf';

export interface SkillFile {
  part: 'skill' | 'commands';
  file: string;
  /** For a preview. */
  shown: string;
  text: string;
}

/** `skills` is the agent's folder of skills. */
export function commandFile({ commands }: Connection, skills: string, name: SlashCommand): string {
  return join(dirname(skills), commands.file.replace('*', name));
}

/**
 * The files that the plugin in the folder `plugin` has a text for. The skill comes last, so that removing it can also remove
 * the folders that an install without commands made for it.
 */
export function skillFiles(connection: Connection, skills: string, plugin: string): SkillFile[] {
  const textOf = (name: string): string | undefined => readTextIfPresent(join(plugin, 'skills', name, 'SKILL.md'));
  const commands = SLASH_COMMANDS.flatMap((name): SkillFile[] => {
    const [file, text] = [commandFile(connection, skills, name), textOf(name)];
    const typed = connection.commands.prefix + name;
    if (text === undefined) return [];
    return [{ part: 'commands', file, shown: `the command ${typed}`, text: asCommand(text, file, typed.slice(1)) }];
  });
  const text = textOf(SKILL);
  const file = join(skills, SKILL, 'SKILL.md');
  return text === undefined ? commands : [...commands, { part: 'skill', file, shown: 'the skill', text }];
}

/** No text has a placeholder: each agent then adds the user's words after it, and expands nothing in them. */
function asCommand(skill: string, file: string, name: string): string {
  if (!file.endsWith('.toml')) return skill.replace(/^name: .*/m, `name: ${name}`);
  const description = /^description: (.*)/m.exec(skill)?.[1];
  return stringify({ description, prompt: skill.replace(/^---[^]*?^---/m, '').trim() });
}
