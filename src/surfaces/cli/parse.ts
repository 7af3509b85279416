// Actions as commands: their arguments and options, their help, and the parsing of a call.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Action } from '../../actions/action';
import { field, optionName, type Field, type Fields } from '../../actions/input';
import { causeOf, SurfError, UsageError } from '../../base/errors';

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
      throw new UsageError(`${argument} is one of ${choices.join(', ')}, not "${given}".`);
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
    throw new UsageError(`--${name} takes ${choices.join(', ')}, not "${given}".`);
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
    throw new UsageError(`${cause}. See surf ${command.name} --help.`, { cause: error });
  }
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

function argumentNames(command: Command): string[] {
  return command.arguments.map(({ argument }) => argument);
}

export function overview(groups: Record<string, Command[]>): string {
  const row = (command: Command): [string, string] => [
    [command.name, ...argumentNames(command)].join(' '),
    command.summary,
  ];
  return [
    'Usage: surf COMMAND [options]',
    ...Object.entries(groups).map(([title, commands]) => `${title}\n${table(commands.map(row))}`),
    'Each command has --help. Exit codes: 0 success, 1 a failed check or bad input, 2 a bad call.',
  ].join('\n\n');
}

export function helpFor(command: Command): string {
  const options = Object.entries(command.options).map(([name, option]): [string, string] => [
    `--${name}${option.value ? ` ${option.value}` : ''}${option.repeats ? '…' : ''}`,
    option.help,
  ]);
  const usage = ['surf', command.name, '[options]', ...argumentNames(command)].join(' ');
  return `Usage: ${usage}\n\n${command.summary}.\n\n${table([...options, ['--help', 'Show this help']])}`;
}

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
