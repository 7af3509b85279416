import { version } from '../../../package.json';
import { describeError, UsageError } from '../../base/errors';
import { parseCall, say, warn } from './call';
import type { Command } from './command';
import { helpFor, overview } from './help';

type Groups = Record<string, Command[]>;

/** Runs one command line and sets its exit code. */
export async function dispatch(groups: Groups, argv: string[]): Promise<void> {
  // Node's own report would quote the bundle's one line, which is all of it.
  process.once('uncaughtException', (error) => {
    warn(describeError(error));
    process.exit(1);
  });
  try {
    process.exitCode = (await run(groups, argv)) ?? 0;
  } catch (error) {
    warn(describeError(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

async function run(groups: Groups, argv: string[]): Promise<number | void> {
  const commands = Object.values(groups).flat();
  const [first = '--help', second = ''] = argv;
  if (first === '--version') return say(version);
  if (first === 'help' && second) return run(groups, [...argv.slice(1), '--help']);
  if (['--help', '-h', 'help'].includes(first)) return say(overview(groups));
  const command =
    commands.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
  if (!command) return explainFamily(commands, first, second);
  const call = parseCall(command, argv.slice(command.name.split(' ').length));
  return call.flag('help') ? say(helpFor(command)) : (await command.load())(call);
}

function explainFamily(commands: Command[], first: string, second: string): void {
  const family = commands.filter(({ name }) => name.startsWith(`${first} `));
  if (family.length === 0) throw new UsageError(`Unknown command "${first}". See surf --help.`);
  if (['--help', '-h'].includes(second)) return say(overview({ Commands: family }));
  throw new UsageError(`surf ${first} takes one of: ${family.map(({ name }) => name.split(' ')[1]).join(', ')}.`);
}
