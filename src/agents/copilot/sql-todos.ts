// Follows the SQL with which Copilot keeps its todo list.
import type { Todo } from '../events';

export interface TodoChange {
  items: Partial<Todo>[];
  merge: boolean;
}

interface Token {
  /** A keyword or name in lower case, or punctuation. Empty for a string. */
  word: string;
  value: string;
}

const STATUSES = new Map<string, Todo['status']>([
  ['in_progress', 'in-progress'],
  ['done', 'done'],
  ['completed', 'done'],
  ['cancelled', 'dropped'],
  ['skipped', 'dropped'],
]);
const TABLE_COLUMNS = ['id', 'title', 'description', 'status'];
const LONGEST_QUERY = 200_000;

/**
 * What a query does to the `todos` table. Only rows named by id, or the whole table (`knownIds`), are followed:
 * any other condition would need the database.
 */
export function todoChanges(query: string, knownIds: string[]): TodoChange[] {
  if (query.length > LONGEST_QUERY || !/todos/i.test(query)) return [];
  return splitAt(tokenise(query), ';').flatMap((statement): TodoChange[] => {
    const table = statement.slice(0, 6).findIndex(({ word }) => word === 'todos');
    if (table === -1) return [];
    const rest = statement.slice(table + 1);
    const verb = statement[0]?.word;
    if (verb === 'insert' || verb === 'replace') return [{ items: inserted(rest), merge: true }];
    if (verb === 'update') return [{ items: updated(rest, knownIds), merge: true }];
    if (verb !== 'delete') return [];
    if (rest.length === 0) return [{ items: [], merge: false }];
    return [{ items: namedIds(rest.slice(1)).map((id) => ({ id, status: 'dropped' })), merge: true }];
  });
}

function tokenise(query: string): Token[] {
  const pieces = query.match(/'[^']*(?:''[^']*)*'?|"[^"]*"?|--.*|\w+|\S/g) ?? [];
  return pieces
    .filter((piece) => !piece.startsWith('--'))
    .map((piece) => {
      if (piece.startsWith("'")) return { word: '', value: piece.slice(1, -1).replaceAll("''", "'") };
      const value = piece.startsWith('"') ? piece.slice(1, -1) : piece;
      return { word: value.toLowerCase(), value };
    });
}

/** Splits at a word outside brackets. */
function splitAt(tokens: Token[], separator: string): Token[][] {
  const groups: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.word === '(') depth++;
    if (token.word === ')') depth--;
    if (depth === 0 && token.word === separator) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups;
}

function listed(bracketed: Token[]): string[] {
  return splitAt(bracketed.slice(1, -1), ',').map((item) => item[0]?.value ?? '');
}

function inserted(tokens: Token[]): Partial<Todo>[] {
  const [header = [], rest = []] = splitAt(tokens, 'values');
  const columns = header.length > 0 ? listed(header).map((name) => name.toLowerCase()) : TABLE_COLUMNS;
  const [idAt, titleAt, statusAt] = [columns.indexOf('id'), columns.indexOf('title'), columns.indexOf('status')];
  const [rows = []] = splitAt(rest, 'on');
  return splitAt(rows, ',').flatMap((bracketed) => {
    const row = listed(bracketed);
    const id = row[idAt];
    return id ? [{ id, text: row[titleAt] ?? id, status: statusOf(row[statusAt]) }] : [];
  });
}

function updated(tokens: Token[], knownIds: string[]): Partial<Todo>[] {
  const [assignments = [], condition] = splitAt(tokens.slice(1), 'where');
  const change: Partial<Todo> = {};
  for (const [column, , value, more] of splitAt(assignments, ',')) {
    if (!value || more) continue;
    if (column?.word === 'status') change.status = statusOf(value.value);
    if (column?.word === 'title') change.text = value.value;
  }
  if (Object.keys(change).length === 0) return [];
  return (condition ? namedIds(condition) : knownIds).map((id) => ({ id, ...change }));
}

function namedIds(condition: Token[]): string[] {
  return splitAt(condition, 'or').flatMap((term) => {
    const [[column, operator, ...values] = []] = splitAt(term, 'and');
    if (column?.word !== 'id') return [];
    if (operator?.word === 'in') return values[1]?.word === 'select' ? [] : listed(values);
    return operator?.word === '=' && values[0] ? [values[0].value] : [];
  });
}

function statusOf(status = ''): Todo['status'] {
  return STATUSES.get(status.toLowerCase()) ?? 'pending';
}
