// Our status line in an agent's settings. A command that the user had there stays in the same setting, as an argument
// of ours. So we store nothing of it, and never run one that another file names.
import type { Connection } from '../agents/agent';
import { thisMachine } from '../base/home';
import { asObject, asString } from '../base/json';
import { parseSettings, type Entry, type EntryState } from './entries';
import { launcherPath, namesLauncher, surfCommand, windowsLaunch } from './launchers';
import { addJson, quoteJsonString, removeJson, replaceJson } from './text-edits';

const KEY = 'statusLine';
const OURS =
  /^((?:'[^']*'|"[^"]*"|\\'|[\p{L}\d_:./-])+|\S+ \/d \/c call "[^"]+") statusline(?: --after '((?:[^']|'\\'')*)')?$/u;

export function statusLineEntry({ usesBashOnWindows }: Connection): Entry {
  const { platform } = thisMachine();
  const launcher =
    platform === 'win32' && !usesBashOnWindows
      ? windowsLaunch(launcherPath('surf', platform), []).command
      : surfCommand(platform);
  const command = `${launcher} statusline`;
  const settingIn = (text: string): unknown => parseSettings('settings.json', text)[KEY];
  const commandIn = (text: string): string => asString(asObject(settingIn(text)).command) ?? '';

  function stateIn(text: string): EntryState {
    if (settingIn(text) === undefined) return 'missing';
    const current = commandIn(text);
    const program = OURS.exec(current)?.[1];
    if (namesLauncher(program, 'surf')) return program === launcher ? 'current' : 'outdated';
    // On Windows the user's command would pass through a batch file, which does not keep it whole.
    const canKeep = current.trim() !== '' && platform !== 'win32';
    return canKeep && !/\bsurf\S* statusline\b/.test(current) ? 'missing' : 'foreign';
  }
  return {
    part: 'statusLine',
    stateIn,
    containersIn: () => [],
    add(draft) {
      if (stateIn(draft.text) === 'foreign') return draft;
      if (settingIn(draft.text) === undefined) return addJson(draft, [], KEY, { type: 'command', command });
      return quoteJsonString(draft, [KEY, 'command'], `${command} --after `);
    },
    remove(text) {
      const [, program, kept] = OURS.exec(commandIn(text)) ?? [];
      if (!namesLauncher(program, 'surf')) return text;
      if (kept === undefined) return removeJson(text, [KEY]);
      return replaceJson(text, [KEY, 'command'], kept.replaceAll(String.raw`'\''`, "'"));
    },
    shown: `the status line, below any that you have:\n  ${command}`,
  };
}
