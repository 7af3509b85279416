// `surf statusline`. An agent runs it after every message, so it starts as the hook does, from the hook's bundles.
import { attempt } from '../../base/errors';
import { asObject, parseJson } from '../../base/json';
import { belowUsersLine } from '../../install/users-status-line';
import { loadAgent, loadFull, print, readInput } from '../hook/process';
import { quickLine } from './quick';

const UNKNOWN = 'ctx ?';
const input = attempt(readInput) ?? '';
/** What follows `statusline --after`. */
const usersCommand = process.argv[4];

function ourLine(): string {
  // The full look meets any fault of the quick one again, and logs it.
  const quick = attempt(() => quickLine(asObject(parseJson(input)), loadAgent));
  return quick ?? attempt(() => loadFull().fullLine(input)) ?? UNKNOWN;
}

function finish(text: string): void {
  attempt(() => print(`${text}\n`));
  // With any other exit code, the agent would drop the line.
  process.exit(0);
}

if (usersCommand) belowUsersLine(usersCommand, input, ourLine).then(finish, () => finish(ourLine()));
else finish(ourLine());
