// Finds the action that a command line names, runs it, and prints its data or its report.
import { resolve } from 'node:path';
import { version } from '../../../package.json';
import type { Action, Context } from '../../actions/action';
import { findSession, pickedView, type SessionChoice } from '../../actions/choose-session';
import { reportText } from '../../actions/report';
import { hasAgentsEnvironment } from '../../agents/list';
import { describeError, UsageError } from '../../base/errors';
import { asString, unicodeEscape } from '../../base/json';
import { workspaceRoot } from '../../base/workspace';
import type { SessionView } from '../../health/session-view';
import { familyOf, fullHelp, helpFor, isMistypedMember, shortHelp, unknownCommand } from './help';
import { commandGroupsOf, parseCall, type ActionGroups, type Command } from './parse';
import { openTerminal, rewriteLine, say, showProgress, warn } from './terminal';

/** Adds to a chosen session what the meter can do without, and its small bundle has no code for. */
type Complete = (view: SessionView) => Promise<SessionView>;

/** Runs one command line and sets its exit code. */
export async function dispatch(groups: ActionGroups, argv: string[], complete?: Complete): Promise<void> {
  // Node's own report would quote the bundle's one line, which is all of it.
  process.once('uncaughtException', (error) => {
    warn(describeError(error));
    process.exit(1);
  });
  try {
    process.exitCode = (await run(commandGroupsOf(groups), argv, complete)) ?? 0;
  } catch (error) {
    warn(describeError(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}

async function run(groups: Record<string, Command[]>, argv: string[], complete?: Complete): Promise<number | void> {
  const commands = Object.values(groups).flat();
  const [first = '', second = ''] = argv;
  if (['--version', '-v', '-V', 'version'].includes(first)) return say(version);
  if (['--help', '-h', 'help'].includes(first)) {
    if (['--all', '-a', 'all'].includes(second)) return say(fullHelp(groups));
    return /^[^-]/.test(second) ? run(groups, [...argv.slice(1), '--help']) : say(shortHelp(commands));
  }
  const family = familyOf(commands, first);
  const command =
    family.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
  if (!command && family.length > 0 && ['--help', '-h'].includes(second)) return say(fullHelp({ Commands: family }));
  if (!command || isMistypedMember(command, family, second)) throw unknownCommand(commands, first, second);
  const input = parseCall(command, argv.slice(command.name.split(' ').length));
  if (!input) return say(helpFor(command, familyOf(commands, command.name)));

  const { data, report, exitCode } = await command.action.run(input, contextOf(command.action, input, complete));
  rewriteLine();
  if (!input.json) {
    const text = reportText(report);
    if (text !== '') say(text);
  } else if (data !== undefined) sayJson(data);
  report.warnings?.forEach(warn);
  return exitCode;
}

/** JSON escapes only the lower control characters itself. */
function sayJson(data: unknown): void {
  say(JSON.stringify(data, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape));
}

function contextOf({ needsOnlySummary }: Action, input: Record<string, unknown>, complete?: Complete): Context {
  const named = { sessionId: asString(input.session), transcript: asString(input.transcript) };
  const namesSession = (named.sessionId ?? named.transcript) !== undefined;
  let root: string | undefined;
  const terminal = openTerminal(input.json === true);
  let picked: SessionView | undefined;
  // An action may ask for its session twice, and the user is asked once.
  async function settle(found: SessionChoice): Promise<SessionView> {
    const view = found.view ?? (picked ??= await pickedView(found, process.cwd(), terminal));
    return complete?.(view) ?? view;
  }
  async function choice({ tailFirst = false, withChain = false } = {}): Promise<SessionChoice> {
    const needs = tailFirst ? 'tail' : needsOnlySummary ? 'summary' : 'record';
    const found = await findSession({ cwd: process.cwd(), ...named, needs, withChain });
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
    session: async (options) => settle(await choice(options)),
    async optionalSession(options) {
      const found = await choice();
      if (options?.mustBeClear && !namesSession) return found.view && settle(found);
      const isAny = found.candidates.some(({ live }) => live || namesSession || !options?.mustBeLive);
      return isAny ? settle(found) : undefined;
    },
    warn,
    progress: showProgress,
    get consent() {
      const confirm = (question: string, detail: string): Promise<boolean> =>
        terminal.confirm(`${detail}\n${question}`);
      // In an agent's own terminal nobody would answer, or the agent would.
      return terminal.canAsk && !terminal.isJson && !hasAgentsEnvironment() ? confirm : undefined;
    },
    terminal,
  };
}
