// Actions as commands: their arguments and options, their help, and the parsing of a call.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Action } from '../../actions/action';
import { field, optionName, type Field, type Fields } from '../../actions/input';
import { closest, didYouMean } from '../../base/closest';
import { causeOf, errorCode, SurfError, UsageError } from '../../base/errors';

export type ActionGroups = Record<string, Action[]>;

export interface Command {
  name: string;
  summary: string;
  /** The positional fields, and the options by their names on the command line. */
  arguments: (InputField & { argument: string })[];
  options: Record<string, InputField & { help: string }>;
  action: Action;
}

type InputField = Field & { key: string };
type ParserOptions = NonNullable<ParseArgsConfig['options']>;

export function commandGroupsOf(groups: ActionGroups): Record<string, Command[]> {
  return Object.fromEntries(Object.entries(groups).map(([title, actions]) => [title, actions.flatMap(commandOf)]));
}

function commandOf(action: Action): Command[] {
  const { name, summary, input, json } = action;
  if (summary === undefined) return [];
  const command: Command = { name, summary, arguments: [], options: {}, action };
  const fields: Fields = { ...input, ...(json !== false && { json: field.flag('Print JSON') }) };
  for (const [key, declared] of Object.entries(fields)) {
    const { argument, help } = declared;
    if (argument !== undefined) command.arguments.push({ ...declared, key, argument });
    else if (help !== undefined) command.options[optionName(key, declared)] = { ...declared, key, help };
  }
  return [command];
}

/** The checked input for the command's action, with `json` beside it. Undefined when the call asks for help. */
export function parseCall(command: Command, argv: string[]): Record<string, unknown> | undefined {
  const { values, positionals } = splitCall(command, argv);
  if (values.help) return undefined;
  checkArgumentCount(command, positionals);
  const input: Record<string, unknown> = {};
  command.arguments.slice(0, positionals.length).forEach(({ key, argument, repeats, choices }, index) => {
    const words = positionals.slice(index, argument.includes('…') ? undefined : index + 1);
    const given = words.join(' ');
    if (choices && !choices.includes(given))
      throw new UsageError(
        `${argument} is one of ${choices.join(', ')}, not "${given}".${didYouMean(closest(given, choices))}`,
      );
    input[key] = repeats ? words : given;
  });
  for (const [name, option] of Object.entries(command.options)) {
    const given = values[name];
    input[option.key] = typeof given === 'string' ? optionValue(name, option, given) : given;
  }
  return input;
}

/** A number out of range is a bad value, and anything else a bad call. */
function optionValue(name: string, { choices, minimum }: Field, given: string): string | number {
  if (choices && !choices.includes(given))
    throw new UsageError(
      `--${name} takes ${choices.join(', ')}, not "${given}".${didYouMean(closest(given, choices))}`,
    );
  if (minimum === undefined) return given;
  if (!/^[-+]?\d+$/.test(given)) throw new UsageError(`--${name} takes a whole number, not "${given}".`);
  if (Number(given) < minimum) throw new SurfError(`--${name} must be at least ${minimum}, not ${given}.`);
  return Number(given);
}

function splitCall(command: Command, argv: string[]): { values: Record<string, unknown>; positionals: string[] } {
  const options: ParserOptions = { help: { type: 'boolean', short: 'h' } };
  for (const [name, option] of Object.entries(command.options)) {
    options[name] = { type: option.value ? 'string' : 'boolean', multiple: option.repeats === true };
  }
  try {
    return parseArgs({ args: joinNegativeValues(argv, options), options, allowPositionals: true });
  } catch (error) {
    const cause = causeOf(error).split(/\.\s/)[0]?.replace(/\.$/, '');
    const hint = errorCode(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' ? optionHint(command, argv) : '';
    throw new UsageError(`${cause}.${hint} See surf ${command.name} --help.`, { cause: error });
  }
}

function optionHint(command: Command, argv: string[]): string {
  const names = ['help', ...Object.keys(command.options)];
  const typed =
    argv.map((word) => word.replace(/=.*/s, '')).find((word) => /^-\D/.test(word) && !names.includes(word.slice(2))) ??
    '';
  const takesProgram = command.arguments.some(({ repeats }) => repeats);
  if (takesProgram && argv[0] !== typed)
    return ` A program's own options follow --, as in surf ${command.name} -- npm test --silent.`;
  const meant = closest(typed.replace(/^-+/, ''), names);
  return didYouMean(meant && `--${meant}`);
}

/** `parseArgs` takes the `-1` of `--count -1` for an option. */
function joinNegativeValues(argv: string[], options: ParserOptions): string[] {
  const joined: string[] = [];
  for (const word of argv) {
    const previous = joined.at(-1) ?? '';
    const takesValue = previous.startsWith('--') && options[previous.slice(2)]?.type === 'string';
    if (takesValue && /^-\d/.test(word) && !joined.includes('--')) joined[joined.length - 1] = `${previous}=${word}`;
    else joined.push(word);
  }
  return joined;
}

function checkArgumentCount(command: Command, given: string[]): void {
  const expected = argumentNames(command);
  const missing = expected.filter((argument) => !argument.startsWith('['))[given.length];
  if (missing) throw new UsageError(`${missing} is missing. See surf ${command.name} --help.`);
  const extra = expected.some((argument) => argument.includes('…')) ? undefined : given[expected.length];
  if (extra !== undefined) throw new UsageError(`Unexpected argument "${extra}". See surf ${command.name} --help.`);
}

export function argumentNames(command: Command): string[] {
  return command.arguments.map(({ argument }) => argument);
}
