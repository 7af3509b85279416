import { stripVTControlCharacters } from 'node:util';
import { CLI } from '../../support/sandbox';

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export const surfInTerminal = (world, args) => inTerminal(world, [process.execPath, CLI, ...args]);

/** Runs a program in a pseudo-terminal, as a user would. `screen()` is all that it has drawn so far. */
export function inTerminal(world, words) {
  const record = world.write(`${world.base}/terminal.log`, '');
  const command = `stty cols 160 rows 50; exec ${words.map(quoted).join(' ')}`;
  const program = world.start('script', ['-qefc', command, record], { env: { TERM: 'xterm-256color' } });
  return Object.assign(program, { screen: () => stripVTControlCharacters(world.read(record)) });
}
