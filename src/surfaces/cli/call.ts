import { parseArgs, type ParseArgsConfig } from 'node:util';
import { causeOf, SurfError, UsageError } from '../../base/errors';
import { unicodeEscape } from '../../base/json';
import { plainText } from '../../base/text';
import type { Command } from './command';
import { print } from './stdout';

type ParserOptions = NonNullable<ParseArgsConfig['options']>;

/** One parsed call of a command, and its way to answer. */
export interface Call {
  arguments: string[];
  flag(name: string): boolean;
  text(name: string): string | undefined;
  list(name: string): string[];
  /** A whole number from `minimum`. Another number is a bad value, and anything else a bad call. */
  count(name: string, minimum?: number): number | undefined;
  oneOf<const Value extends string>(name: string, values: readonly Value[]): Value | undefined;
  /** Prints `data` with `--json`, and otherwise the text. */
  answer(data: unknown, text: string): void;
}

/** Prints a line or more, without terminal escapes. */
export function say(text: string): void {
  print(`${plainText(text).replace(/\n$/, '')}\n`);
}

/** As `say`, on standard error. */
export function warn(text: string): void {
  process.stderr.write(`surf: ${plainText(text)}\n`);
}

export function parseCall(command: Command, argv: string[]): Call {
  const { values, positionals } = parse(command, argv);
  if (!values.help) checkArguments(command, positionals);
  const flag = (name: string): boolean => values[name] === true;
  const list = (name: string): string[] => [values[name]].flat().filter((value) => typeof value === 'string');
  const text = (name: string): string | undefined => list(name).at(-1);
  return {
    arguments: positionals,
    flag,
    text,
    list,
    count(name, minimum = 0) {
      const given = text(name);
      if (given === undefined) return undefined;
      if (!/^[-+]?\d+$/.test(given)) throw new UsageError(`--${name} takes a whole number, not "${given}".`);
      if (Number(given) < minimum) throw new SurfError(`--${name} must be at least ${minimum}, not ${given}.`);
      return Number(given);
    },
    oneOf(name, choices) {
      const given = text(name);
      const found = choices.find((choice) => choice === given);
      if (given === undefined || found) return found;
      throw new UsageError(`--${name} takes ${choices.join(', ')}, not "${given}".`);
    },
    answer: (data, shown) => (flag('json') ? sayJson(data) : say(shown)),
  };
}

/** JSON escapes only the lower control characters itself. */
function sayJson(data: unknown): void {
  say(JSON.stringify(data, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape));
}

function parse(command: Command, argv: string[]): { values: Record<string, unknown>; positionals: string[] } {
  const options: ParserOptions = { help: { type: 'boolean', short: 'h' } };
  for (const [name, option] of Object.entries(command.options ?? {})) {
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

function checkArguments({ name, arguments: expected = [] }: Command, given: string[]): void {
  const missing = expected.filter((argument) => !argument.startsWith('['))[given.length];
  if (missing) throw new UsageError(`${missing} is missing. See surf ${name} --help.`);
  const extra = expected.some((argument) => argument.includes('…')) ? undefined : given[expected.length];
  if (extra !== undefined) throw new UsageError(`Unexpected argument "${extra}". See surf ${name} --help.`);
}
