import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { asObject, type JsonObject } from '../base/json';
import { lineEndOf } from '../base/text';
import { insert, type Draft } from './draft';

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
