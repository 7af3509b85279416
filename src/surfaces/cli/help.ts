import type { Command } from './command';

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

const signature = (command: Command): string => [command.name, ...(command.arguments ?? [])].join(' ');

export function overview(groups: Record<string, Command[]>): string {
  const listed = Object.entries(groups)
    .filter(([, commands]) => commands.length > 0)
    .map(([title, commands]) => `${title}\n${table(commands.map((command) => [signature(command), command.summary]))}`);
  return [
    'Usage: surf COMMAND [options]',
    ...listed,
    'Each command has --help. Exit codes: 0 success, 1 a failed check or bad input, 2 a bad call.',
  ].join('\n\n');
}

export function helpFor(command: Command): string {
  const options = Object.entries(command.options ?? {}).map(([name, option]): [string, string] => [
    `--${name}${option.value ? ` ${option.value}` : ''}${option.repeats ? '…' : ''}`,
    option.help,
  ]);
  const usage = ['surf', command.name, '[options]', ...(command.arguments ?? [])].join(' ');
  return `Usage: ${usage}\n\n${command.summary}.\n\n${table([...options, ['--help', 'Show this help']])}`;
}
