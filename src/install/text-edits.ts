// Adds to and removes from JSON and TOML, and leaves every other byte as it is. jsonc-parser's own `modify`
// reformats the neighbours of an edit, and can corrupt an array that it shortens.
import { isDeepStrictEqual } from 'node:util';
import { createScanner, parseTree, stripComments, type Node } from 'jsonc-parser';
import { parse, stringify, TomlError } from 'smol-toml';
import type { JsonExtra } from '../agents/agent';
import { asObject, parseJson, type JsonObject } from '../base/json';
import { parseJsonc } from '../base/settings';
import { lineEndOf } from '../base/text';
import type { UsersFile } from '../base/users-file';

/** A text that has only been added to. So it can be restored from numbers, without a copy of what it held. */
export interface Draft {
  text: string;
  /** Each span that was put in, with its offset at that moment. */
  insertions: [offset: number, length: number][];
}

export type JsonPath = (string | number)[];

export function insert({ text, insertions }: Draft, offset: number, addition: string): Draft {
  return {
    text: text.slice(0, offset) + addition + text.slice(offset),
    insertions: [...insertions, [offset, addition.length]],
  };
}

export function undo({ text, insertions }: Draft): string {
  return insertions.reduceRight((later, [offset, length]) => cut(later, offset, offset + length), text);
}

function cut(text: string, start: number, end: number): string {
  return text.slice(0, start) + text.slice(end);
}

/** The object in a JSON text with comments. A blank text holds an empty one. Throws with the cause. */
export function parseJsonObject(text: string): JsonObject {
  const { values, fault } = parseJsonc(text);
  if (fault) throw new Error(`it ${fault}`);
  return values;
}

/** What a file that we can parse has beyond plain JSON in UTF-8. */
export function extrasIn({ text, encoding, hasBom }: UsersFile): JsonExtra[] {
  const bare = parseJson(text) === undefined ? stripComments(text) : text;
  return [
    ...(encoding === 'utf-8' ? [] : [`the encoding ${encoding.toUpperCase()}` as const]),
    ...(encoding === 'utf-8' && hasBom ? ['a byte order mark' as const] : []),
    ...(bare === text ? [] : ['comments' as const]),
    ...(parseJson(bare) === undefined ? ['a trailing comma' as const] : []),
  ];
}

function treeOf(text: string): Node | undefined {
  parseJsonObject(text);
  return parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
}

/** Of two properties with one name the last counts, as it does for the agents. */
function memberOf(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.type === 'array' ? parent.children?.[key] : undefined;
  if (parent?.type !== 'object') return undefined;
  return parent.children?.findLast((property) => property.children?.[0]?.value === key);
}

function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    const member = memberOf(node, key);
    return member?.type === 'property' ? member.children?.[1] : member;
  }, root);
}

/** Adds `value` to the list at `path`, or with a `key` to the object there. What is missing on the way is made. */
export function addJson(draft: Draft, path: string[], key: string | undefined, value: unknown): Draft {
  const root = treeOf(draft.text);
  if (!root) {
    const eol = lineEndOf(draft.text);
    const started = insert(draft, draft.text.length, `${/[^\r\n]$/.test(draft.text.slice(-1)) ? eol : ''}{}${eol}`);
    return addJson(started, path, key, value);
  }
  return addBelow(draft, root, path, key, value);
}

function addBelow(draft: Draft, root: Node, path: string[], key: string | undefined, value: unknown): Draft {
  const container = nodeAt(root, path);
  if (!container)
    return addBelow(draft, root, path.slice(0, -1), path.at(-1), key === undefined ? [value] : { [key]: value });
  if (container.type !== (key === undefined ? 'array' : 'object')) {
    throw new Error(`its "${path.join('.')}" is not ${key === undefined ? 'a list' : 'an object'}`);
  }
  return addMember(draft, root, container, key === undefined ? '' : `${JSON.stringify(key)}: `, value);
}

function addMember(draft: Draft, root: Node, container: Node, label: string, value: unknown): Draft {
  const { text } = draft;
  const eol = lineEndOf(text);
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comment, so that each stays with the line that it is about.
  const place = text.slice(0, close).trimEnd().length;
  const closesOnNewLine = /[\r\n]/.test(text.slice(place, close));
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;

  let addition: string;
  const isCompact = !/[\r\n]/.test(text.slice(root.offset, endOf(root))) && root.children?.length;
  if (!closesOnNewLine && (last || isCompact)) addition = `${last ? ' ' : ''}${label}${JSON.stringify(value)}`;
  else {
    const outer = indentAt(text, container.offset);
    const unit = (root.children?.[0] && indentAt(text, root.children[0].offset)) || '  ';
    const indent =
      last && indentAt(text, last.offset).length > outer.length ? indentAt(text, last.offset) : outer + unit;
    const lines = `${label}${JSON.stringify(value, null, unit)}`.split('\n');
    addition = lines.map((line) => eol + indent + line).join('') + (closesOnNewLine ? '' : eol + outer);
  }
  const added = insert(draft, place, hasTrailingComma ? `${addition},` : addition);
  return last && !hasTrailingComma ? insert(added, endOf(last), ',') : added;
}

/** Removes the property or item at `path` with its comma and the blank space before it. Comments around it stay. */
export function removeJson(text: string, path: JsonPath): string {
  const container = nodeAt(treeOf(text), path.slice(0, -1));
  const member = memberOf(container, path.at(-1) ?? '');
  if (!container?.children || !member) return text;
  const previous = container.children[container.children.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const end = endOf(member);
  const rest = ownComma === undefined ? text : cut(text, ownComma, ownComma + 1);
  // A line end before the member may be what ends a comment, so it goes only if another one follows.
  const endsLine = /^[ \t]*[\r\n]/.test(rest.slice(end));
  const before = text.slice(0, member.offset);
  const start =
    endsLine || !/[\r\n]/.test(before.slice(before.trimEnd().length)) ? before.trimEnd().length : member.offset;
  const removed = cut(rest, start, end);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return earlierComma === undefined ? removed : cut(removed, earlierComma, earlierComma + 1);
}

/** Makes the string at `path` into `prefix`, followed by itself as one word of a POSIX shell. */
export function quoteJsonString(draft: Draft, path: JsonPath, prefix: string): Draft {
  const node = nodeAt(treeOf(draft.text), path);
  if (node?.type !== 'string') throw new Error(`its "${path.join('.')}" is not a string`);
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const quotes = [...draft.text.slice(node.offset, endOf(node)).matchAll(/\\u0027|\\.|'/g)].filter(
    ([found]) => found === "'" || found === '\\u0027',
  );
  const escaped = quotes.reduceRight(
    (added, { 0: quote, index }) => insert(added, node.offset + index + quote.length, inJson(String.raw`\''`)),
    insert(draft, endOf(node) - 1, "'"),
  );
  return insert(escaped, node.offset + 1, inJson(`${prefix}'`));
}

export function replaceJson(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(treeOf(text), path);
  return node ? text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node)) : text;
}

/** Sets a top-level property in its place, or with `undefined` removes it. */
export function setJson(text: string, key: string, value: unknown): string {
  const isThere = nodeAt(treeOf(text), [key]) !== undefined;
  if (value === undefined) return isThere ? setJson(removeJson(text, [key]), key, value) : text;
  return isThere ? replaceJson(text, [key], value) : addJson({ text, insertions: [] }, [], key, value).text;
}

/** Whether the object or list at `path` holds nothing, not even a comment. */
export function isHollow(text: string, path: JsonPath): boolean {
  const node = nodeAt(treeOf(text), path);
  return node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

/** Throws with the cause. The parser's own message quotes the file, which can hold keys. */
export function parseToml(text: string): JsonObject {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const line = error instanceof TomlError ? ` on line ${error.line}` : '';
    // eslint-disable-next-line preserve-caught-error -- see above
    throw new Error(`it does not parse (invalid TOML${line})`);
  }
}

export function tomlTable(parent: string, name: string, fields: JsonObject): string {
  return `[${parent}.${name}]\n${stringify(fields).trimEnd()}\n`;
}

/** Appends the table `[parent.name]`. */
export function addTomlTable(draft: Draft, parent: string, name: string, fields: JsonObject): Draft {
  const { text } = draft;
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  const added = insert(draft, text.length, (gap + tomlTable(parent, name, fields)).replaceAll('\n', lineEndOf(text)));
  if (!differsOnlyIn(text, added.text, parent, name)) {
    throw new Error(`its "${parent}" is written inline, so no table can be added to it`);
  }
  return added;
}

/** Removes the table `[parent.name]` and those below it. Comments stay. */
export function removeTomlTable(text: string, parent: string, name: string): string {
  const kept: string[] = [];
  let isOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    const trimmed = line.trim();
    if (trimmed.startsWith('[')) {
      const [first, second] = trimmed.replace(/["'\s[]/g, '').split(/[.\]]/);
      isOurs = first === parent && second === name;
      if (isOurs && kept.at(-1)?.trim() === '') kept.pop();
    }
    if (!isOurs || trimmed === '' || trimmed.startsWith('#')) kept.push(line);
  }
  const removed = kept.join('');
  if (!differsOnlyIn(text, removed, parent, name) || name in asObject(parseToml(removed)[parent])) {
    throw new Error(`its "${parent}.${name}" is not a table of its own, so remove that entry by hand`);
  }
  return removed;
}

function differsOnlyIn(before: string, after: string, parent: string, name: string): boolean {
  const others = (text: string): unknown => {
    const values = parseToml(text);
    return { ...values, [parent]: { ...asObject(values[parent]), [name]: undefined } };
  };
  try {
    return isDeepStrictEqual(others(before), others(after));
  } catch {
    return false;
  }
}
