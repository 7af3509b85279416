// The one tokenizer for shell lines. It follows POSIX shells, and leaves a backslash in a Windows path alone.
// It expands nothing and never throws.

/** The kinds of shell in which agents run commands. `bash` stands for any POSIX shell. */
export type ShellName = 'bash' | 'powershell' | 'cmd';

export interface Word {
  /** Without its quotes and escapes. */
  text: string;
  /** As it was typed. */
  typed: string;
  /** It holds a variable or a command substitution, so `text` is not what the program gets. */
  expands: boolean;
}

/** What follows a command. A line break, and the end of the line, read as `;`. */
export type Joiner = '&&' | '||' | '|' | ';' | '&';

export interface ShellCommand {
  words: Word[];
  /** The commands inside `( )`, `{ }`, or a construct such as `if` or `for`. */
  group?: { kind: 'subshell' | 'braces' | 'construct'; commands: ShellCommand[] };
  /** The files that its output is redirected to. */
  outputs: { file: Word; isErrorsOnly: boolean }[];
  /** The text of its here-documents. */
  input: string;
  next: Joiner;
}

/** Beyond these the rest of a line is one word that expands, which nobody takes for a known command. */
const MOST_TOKENS = 4000;
const DEEPEST = 20;

const SPACE = /(?:[ \t\r]|\\\r?\n){0,4000}(?:#.*)?/y;
const OPERATOR = /&&|\|\||\|&?|;;?|\n|[()]|(?:\d|&|\*)?(?:>>|>\||>&|<<<|<<-?|<&|[<>](?!\())|&/y;
const PLAIN = /[^\s'"\\$`;&|<>()]+/y;
const PLAIN_IN_QUOTES = /[^"\\$`]+/y;
const ESCAPABLE = /[\s'"\\$`;&|<>()*?#!{}[\]]/;
const OPENS = /^(?:if|for|while|until|case|select)$/;
const CLOSES = /^(?:fi|done|esac|\})$/;
const CONTINUES = /^(?:then|elif|else|do)$/;

const emptyCommand = (): ShellCommand => ({ words: [], outputs: [], input: '', next: ';' });

export function parseShell(line: string): ShellCommand[] {
  const top: ShellCommand[] = [];
  const open: Required<ShellCommand>[] = [];
  const hereDocuments: { command: ShellCommand; closer: string }[] = [];
  let command = emptyCommand();
  let at = 0;

  const end = (next: Joiner): void => {
    if (command.words.length > 0 || command.group || command.outputs.length > 0)
      (open.at(-1)?.group.commands ?? top).push(Object.assign(command, { next }));
    command = emptyCommand();
  };
  const enter = (kind: Required<ShellCommand>['group']['kind']): void => {
    if (command.words.at(-1)?.text === 'time') command.words = [];
    end(';');
    open.push({ ...emptyCommand(), group: { kind, commands: [] } });
  };
  const leave = (): void => {
    end(';');
    command = open.pop() ?? command;
  };
  const take = (pattern: RegExp): string => {
    const found = matchAt(pattern, line, at);
    at += found.length;
    return found;
  };
  const takeWord = (): Word => {
    const word = wordAt(line, at);
    at += word.typed.length;
    return word;
  };

  function readOperator(operator: string): void {
    if (/[<>]/.test(operator)) {
      take(SPACE);
      const file = takeWord();
      if (/<<-?$/.test(operator) && !operator.endsWith('<<<')) hereDocuments.push({ command, closer: file.text });
      else if (operator.includes('>') && !(operator.endsWith('&') && /^[\d-]$/.test(file.text)))
        command.outputs.push({ file, isErrorsOnly: operator.startsWith('2') });
    } else if (operator === '(') enter('subshell');
    else if (operator === ')') (open.at(-1)?.group.kind === 'subshell' ? leave : end)(';');
    else if (operator === '&&' || operator === '||' || operator === '&') end(operator);
    else end(operator.startsWith('|') ? '|' : ';');
    if (operator !== '\n') return;
    for (const { command: reader, closer } of hereDocuments.splice(0)) {
      const [text, after] = hereDocumentAt(line, at, closer);
      reader.input += text;
      at = after;
    }
  }

  function readWord(word: Word): void {
    const keyword = command.words.length === 0 ? word.typed : '';
    if (keyword === '{') enter('braces');
    else if (OPENS.test(keyword)) {
      enter('construct');
      // What follows these is a list of values, not a command.
      if (/^(?:for|case|select)$/.test(keyword)) command.words.push(word);
    } else if (CLOSES.test(keyword) && open.length > 0) leave();
    else if (!CONTINUES.test(keyword)) command.words.push(word);
  }

  for (let tokens = 0; take(SPACE), at < line.length; tokens++) {
    if (tokens > MOST_TOKENS || open.length > DEEPEST) {
      end(';');
      command.words.push({ text: '…', typed: '…', expands: true });
      break;
    }
    const operator = take(OPERATOR);
    if (operator) readOperator(operator);
    else readWord(takeWord());
  }
  while (open.length > 0) leave();
  end(';');
  return top;
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

function wordAt(line: string, start: number): Word {
  let [at, text, expands, isQuoted] = [start, '', false, false];
  while (at < line.length) {
    const plain = matchAt(isQuoted ? PLAIN_IN_QUOTES : PLAIN, line, at);
    const [first = '', second = ''] = [line[at], line[at + 1]];
    let length = plain.length || 1;
    if (plain) text += plain;
    else if (first === '"') isQuoted = !isQuoted;
    else if (first === "'") {
      length = indexOrEnd(line, "'", at + 1) + 1 - at;
      text += line.slice(at + 1, at + length - 1);
    } else if (first === '\\') {
      const isEscape = isQuoted ? /["\\$`\n]/.test(second) : ESCAPABLE.test(second);
      if (isEscape) length = 2;
      if (second !== '\n') text += isEscape ? second : first;
    } else if (first === '$' || first === '`' || (second === '(' && /[<>]/.test(first))) {
      length = expansionEnd(line, at) - at;
      expands ||= length > 1 || /[\w?@*#!]/.test(second);
      text += line.slice(at, at + length);
    } else if (at > start || /[ \t\r\n;&|<>()]/.test(first)) break;
    at += length;
  }
  return { text, typed: line.slice(start, at), expands };
}

function indexOrEnd(text: string, wanted: string, from: number): number {
  const index = text.indexOf(wanted, from);
  return index === -1 ? text.length : index;
}

/** Just after the `$(…)`, `${…}`, `<(…)` or backquoted text that starts at `start`, or after a plain `$`. */
function expansionEnd(line: string, start: number): number {
  if (line[start] === '`') return indexOrEnd(line, '`', start + 1) + 1;
  if (line[start + 1] === '{') return indexOrEnd(line, '}', start) + 1;
  if (line[start + 1] !== '(') return start + 1;
  const marks = /[()]|\\.|'[^'\n]*'|"[^"\n]*"|<<-? ?['"\\]?(\w+)['"]?.*\n/g;
  marks.lastIndex = start + 1;
  for (let depth = 0, count = 0, mark; count < MOST_TOKENS && (mark = marks.exec(line)); count++) {
    // A commit message in a here-document may hold any bracket or quote.
    if (mark[1]) marks.lastIndex = hereDocumentAt(line, marks.lastIndex, mark[1])[1];
    if (mark[0] === '(') depth++;
    if (mark[0] === ')' && --depth === 0) return marks.lastIndex;
  }
  return line.length;
}

/** The lines from `start` up to the closing one, and where the command line goes on. */
function hereDocumentAt(line: string, start: number, closer: string): [string, number] {
  for (let at = start, end; at < line.length; at = end + 1) {
    end = indexOrEnd(line, '\n', at);
    if (end - at <= closer.length + 20 && line.slice(at, end).trim() === closer)
      return [line.slice(start, at), end + 1];
  }
  return [line.slice(start), line.length];
}

/** A word that a POSIX shell, and `parseShell`, read back as it is. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
