// The command line's help, and its hints at a word that is no command.
import { closest, didYouMean } from '../../base/closest';
import { UsageError } from '../../base/errors';
import { argumentNames, type Command } from './parse';

/** The commands that matter, each with a call and a line that a newcomer can follow. */
const FIRST_STEPS: [command: string, rest: string, help: string][] = [
  ['status', '', 'Each session in full: its gauges, and what to do next'],
  ['handoff now', '', 'Carry the work into a fresh session, or with --agent into another agent'],
  ['handoff write', '', 'Write a handoff, to read or to resume later'],
  ['handoff resume', '', 'Start a fresh session from a handoff'],
  ['recall', 'QUESTION', 'Look up what was said and run'],
  ['rules add', 'TEXT', 'Pin a rule for every session in this workspace'],
  ['install', 'AGENT', 'Connect an agent: warnings, slash commands and tools'],
  ['config', '', 'Show and set the settings'],
  ['doctor', '', 'Check the set-up'],
];
const CLOSING = 'Exit codes: 0 success, 1 a failed check or bad input, 2 a bad call.';

export function shortHelp(commands: Command[]): string {
  const rows = FIRST_STEPS.map(([name, rest, help]): Row => [`surf ${name} ${rest}`.trim(), help]);
  const others = commands.filter(({ name }) => !FIRST_STEPS.some(([first]) => first === name));
  return [
    'Usage: surf [COMMAND] [options]',
    table([['surf', "This workspace's sessions, one line each"], ...rows]),
    `surf help --all lists the other ${others.length} commands too. Each has --help.`,
  ].join('\n\n');
}

export function fullHelp(groups: Record<string, Command[]>): string {
  return [
    'Usage: surf [COMMAND] [options]',
    ...Object.entries(groups).map(([title, commands]) => `${title}\n${table(commands.map(rowOf))}`),
    `Each command has --help. ${CLOSING}`,
  ].join('\n\n');
}

/** `family` holds the commands whose names begin with this one's. */
export function helpFor(command: Command, family: Command[]): string {
  const options = Object.entries(command.options).map(([name, option]): Row => [
    `--${name}${option.value ? ` ${option.value}` : ''}${option.repeats ? '…' : ''}`,
    option.help,
  ]);
  return [
    `Usage: ${['surf', command.name, '[options]', ...argumentNames(command)].join(' ')}`,
    `${command.summary}.`,
    table([...options, ['--help', 'Show this help']]),
    ...(family.length > 0 ? [`Related\n${table(family.map(rowOf))}`] : []),
  ].join('\n\n');
}

export function familyOf(commands: Command[], first: string): Command[] {
  return commands.filter(({ name }) => name.startsWith(`${first} `));
}

/** Whether the word after a command such as `rules` was meant to name one of its `family`, and is no argument. */
export function isMistypedMember(command: Command, family: Command[], second: string): boolean {
  if (family.length === 0 || family.includes(command) || !/^[^-]/.test(second)) return false;
  return command.arguments.length === 0 || closest(second, family.map(secondWordOf)) !== undefined;
}

function secondWordOf({ name }: Command): string {
  return name.slice(name.indexOf(' ') + 1);
}

/** For words that name no command. */
export function unknownCommand(commands: Command[], first: string, second: string): UsageError {
  const names = commands.map(({ name }) => name);
  const secondsOf = (head: string): string[] => familyOf(commands, head).map(secondWordOf);
  const withSecond = (head: string): string => `surf ${head} ${closest(second, secondsOf(head)) ?? ''}`.trim();
  if (secondsOf(first).length > 0) {
    const hint = didYouMean(closest(second, secondsOf(first)) && withSecond(first));
    const lead = /^[^-]/.test(second) ? `Unknown command "${first} ${second}".${hint} ` : '';
    return new UsageError(`${lead}surf ${first} takes one of: ${secondsOf(first).join(', ')}.`);
  }
  const head = closest(first, ['help', 'version', ...names.map((name) => name.replace(/ .*/, ''))]);
  const longer = names.filter((name) => name.endsWith(` ${first}`)).map((name) => `surf ${name}`);
  const meant = longer.join(' or ') || (head && withSecond(head));
  return new UsageError(`Unknown command "${first}".${didYouMean(meant)} See surf --help.`);
}

type Row = [left: string, right: string];

function rowOf(command: Command): Row {
  return [[command.name, ...argumentNames(command)].join(' '), command.summary];
}

function table(rows: Row[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
