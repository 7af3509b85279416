// What the commands about handoffs share: errors in plain words, and a handoff's name.
import { baseName } from '../../../base/paths';
import { quotedName, throwInPlainWords } from '../../../transfer/plain-words';
import type { Commands } from '../commands';
import type { Host } from '../host';

type Register = Commands['command'];

/** As the host's, for commands whose errors come in the command line's terms. */
export function plainCommands(host: Host): Pick<Commands, 'command' | 'displayCommand'> {
  const plainly =
    (register: Register): Register =>
    (name, handler) =>
      register(name, (...args) => new Promise((resolve) => resolve(handler(...args))).catch(throwInPlainWords));
  return { command: plainly(host.command), displayCommand: plainly(host.displayCommand) };
}

/** Its task as its row shows it, in quotes. */
export function nameOfHandoff({ handoffs }: Host, file: string): string {
  return quotedName(handoffs.all.find(({ path }) => path === file)?.task ?? baseName(file));
}
