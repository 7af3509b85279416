import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../../../agents/agent';
import { instructionsFor } from '../../../agents/instruction-list';
import { AGENTS } from '../../../agents/list';
import { claimOnce, sessionJournal } from '../../../base/journal';
import { loadSettings, saveUserSettings, SETTING_KEYS, type SettingValues } from '../../../base/settings';

/** Copies the editor's user settings. One that it no longer has is removed, unless something else has changed it since. */
function mirrorSettings(now: SettingValues, mirroredBefore: SettingValues): void {
  const { settings: saved } = loadSettings();
  const unset = SETTING_KEYS.filter((key) => !(key in now) && isDeepStrictEqual(saved[key], mirroredBefore[key]));
  saveUserSettings({ ...Object.fromEntries(unset.map((key) => [key, undefined])), ...now });
}

function claimNotice(subject: string, name: string): boolean {
  return claimOnce(sessionJournal(subject), `editor notice: ${name}`);
}

/** Each agent's main instruction file, those that exist first. */
function instructionFiles(root: string): { name: string; readers: string[]; exists: boolean }[] {
  const mainFileOf = ({ id }: Agent): string => instructionsFor(id).mainFile;
  const files = [...new Set(AGENTS.map(mainFileOf))].map((name) => ({
    name,
    readers: AGENTS.filter((agent) => mainFileOf(agent) === name).map((agent) => agent.name),
    exists: existsSync(join(root, name)),
  }));
  return files.sort((first, second) => Number(second.exists) - Number(first.exists));
}

export const FRAME_JOBS = {
  'frame.instructionFiles': instructionFiles,
  'frame.mirrorSettings': mirrorSettings,
  'frame.claimNotice': claimNotice,
};
