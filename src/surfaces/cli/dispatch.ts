// Finds the action that a command line names, runs it, and prints its data or its report.
import { resolve } from 'node:path';
import { version } from '../../../package.json';
import type { Action, Context } from '../../actions/action';
import { chosenView, findSession, type SessionChoice } from '../../actions/choose-session';
import { reportText } from '../../actions/report';
import { describeError, UsageError } from '../../base/errors';
import { asString, unicodeEscape } from '../../base/json';
import { workspaceRoot } from '../../base/workspace';
import { commandGroupsOf, helpFor, overview, parseCall, type ActionGroups, type Command } from './parse';
import { openTerminal, rewriteLine, say, showProgress, warn } from './terminal';

/** Runs one command line and sets its exit code. */
export async function dispatch(groups: ActionGroups, argv: string[]): Promise<void> {
  // Node's own report would quote the bundle's one line, which is all of it.
  process.once('uncaughtException', (error) => {
    warn(describeError(error));
    process.exit(1);
  });
  try {
    process.exitCode = (await run(commandGroupsOf(groups), argv)) ?? 0;
  } catch (error) {
    warn(describeError(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

async function run(groups: Record<string, Command[]>, argv: string[]): Promise<number | void> {
  const commands = Object.values(groups).flat();
  const [first = '--help', second = ''] = argv;
  if (first === '--version') return say(version);
  if (first === 'help' && second) return run(groups, [...argv.slice(1), '--help']);
  if (['--help', '-h', 'help'].includes(first)) return say(overview(groups));
  const command =
    commands.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
  if (!command) return explainFamily(commands, first, second);
  const input = parseCall(command, argv.slice(command.name.split(' ').length));
  if (!input) return say(helpFor(command));

  const { data, report, exitCode } = await command.action.run(input, contextOf(command.action, input));
  rewriteLine();
  if (!input.json) {
    const text = reportText(report);
    if (text !== '') say(text);
  } else if (data !== undefined) sayJson(data);
  report.warnings?.forEach(warn);
  return exitCode;
}

function explainFamily(commands: Command[], first: string, second: string): void {
  const family = commands.filter(({ name }) => name.startsWith(`${first} `));
  if (family.length === 0) throw new UsageError(`Unknown command "${first}". See surf --help.`);
  if (['--help', '-h'].includes(second)) return say(overview({ Commands: family }));
  throw new UsageError(`surf ${first} takes one of: ${family.map(({ name }) => name.split(' ')[1]).join(', ')}.`);
}

/** JSON escapes only the lower control characters itself. */
function sayJson(data: unknown): void {
  say(JSON.stringify(data, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape));
}

function contextOf({ needsOnlySummary }: Action, input: Record<string, unknown>): Context {
  const named = { sessionId: asString(input.session), transcript: asString(input.transcript) };
  const namesSession = (named.sessionId ?? named.transcript) !== undefined;
  let root: string | undefined;
  async function choice(tailFirst = false): Promise<SessionChoice> {
    const needs = tailFirst ? 'tail' : needsOnlySummary ? 'summary' : 'record';
    const found = await findSession({ cwd: process.cwd(), ...named, needs });
    found.problems.forEach(warn);
    return found;
  }
  return {
    surface: 'cli',
    // These are read on use, since some commands work even in a folder that has been deleted.
    get cwd() {
      return process.cwd();
    },
    get root() {
      return (root ??= workspaceRoot(process.cwd()));
    },
    get roots() {
      return [this.root];
    },
    isTrusted: true,
    // Every bundle lies in a folder of `dist`.
    packageFolder: resolve(__dirname, '..', '..'),
    namesSession,
    session: async (options) => chosenView(await choice(options?.tailFirst), process.cwd()),
    async optionalSession(options) {
      const found = await choice();
      const isAny = found.candidates.some(({ live }) => live || namesSession || !options?.mustBeLive);
      return isAny ? chosenView(found, process.cwd()) : undefined;
    },
    warn,
    progress: showProgress,
    terminal: openTerminal(input.json === true),
  };
}
