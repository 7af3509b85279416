import { asArray } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import { quoteWord } from '../../base/shell';
import { folderOf, stepsOf } from '../../commands/steps';
import type { ToolAction } from '../events';
import { patchEdit } from '../patch-paths';

const SHELL = /^(?:(?:ba|z|da)?sh|fish|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-l?c|-command|\/c)$/i;
const PRINTER = /^(?:cat|bat|nl|head|tail|sed -n|type|Get-Content) /i;
const DOCUMENT = /^[^-*?$~][^*?$]*\.md[cx]?$/i;
const MOST_DOCUMENTS = 8;
/** Codex applies such a command itself, as an edit. */
const PATCH_COMMAND = /^(?:cd (\S{1,1000}) && )?apply_?patch\b/;

/** A command as the agent wrote it: a string, or an argument list without the shell that wraps it. */
export function commandText(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).filter((word) => typeof word === 'string');
  if (SHELL.test(baseName(words[0] ?? '')) && SCRIPT_FLAG.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
  return words.map((word) => (/^[\w:.\\-]+$/.test(word) ? word : quoteWord(word))).join(' ');
}

export function shellAction(command: string, folder?: string): ToolAction {
  if (command === '') return { type: 'other' };
  const patch = PATCH_COMMAND.exec(command);
  if (!patch) return { type: 'command', command, ...(folder && { folder }) };
  const edit = patchEdit(command);
  const base = patch[1] ? resolvePath(folder ?? '.', patch[1]) : folder;
  return { ...edit, paths: edit.paths.map((path) => resolvePath(base ?? null, path)) };
}

/** The Markdown files that a command prints, where its text leaves no doubt about which they are. */
export function documentsPrinted(command: string): string[] {
  if (!/\.md/i.test(command)) return [];
  return stepsOf(command)
    .filter(
      ({ text, folder, outputs }) =>
        PRINTER.test(text) && folder !== null && outputs.every(({ isErrorsOnly }) => isErrorsOnly),
    )
    .flatMap((step) =>
      step.args.filter((word) => DOCUMENT.test(word)).map((path) => resolvePath(folderOf(step, null), path)),
    )
    .slice(0, MOST_DOCUMENTS);
}
