import { SurfError } from '../../text/errors';

const SPECIAL = /[()[\]%!^"`<>&|;, *?]/g;

/**
 * The arguments for `cmd.exe` that start a `.cmd` or `.bat` file, as `npm` is on Windows. Each argument is quoted
 * for the final program, and escaped twice: cmd.exe reads it once on this line and again where the file passes it on.
 */
export function batchFileArguments(file: string, args: string[]): string[] {
  if (args.some((word) => /[\r\n]/.test(word))) throw new SurfError('a batch file cannot take a line break');
  const escaped = (text: string): string => text.replace(SPECIAL, '^$&');
  const quoted = (word: string): string =>
    `"${word.replace(/(?<!\\)(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
  return ['/d', '/s', '/c', `"${[escaped(file), ...args.map((word) => escaped(escaped(quoted(word))))].join(' ')}"`];
}
