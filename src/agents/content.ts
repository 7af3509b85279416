import { asArray, asObject, asString } from '../base/json';

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asArray(content)
    .map((block) => asString(asObject(block).text))
    .filter((text) => text !== undefined);
}

export function textOf(content: unknown): string {
  return typeof content === 'string' ? content : textsOf(content).join('\n');
}

/** What stands between the first `<name>` and its closing tag. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${name}>`, start);
  return end === -1 ? undefined : text.slice(start + name.length + 2, end).trim();
}

/** `text` without the client's elements before and after it, where `opening` (anchored) captures an element's name. */
export function withoutWrappers(text: string, opening: RegExp): string {
  let rest = text.trim();
  for (let name = opening.exec(rest)?.[1]; name; name = opening.exec(rest)?.[1]) {
    const end = rest.indexOf(`</${name}>`);
    if (end === -1) break;
    rest = rest.slice(end + name.length + 3).trimStart();
  }
  for (let name; (name = /<\/([\w-]+)>$/.exec(rest.slice(-60))?.[1]);) {
    // The client starts a line with its element. One inside a sentence is the user's own example.
    const start = rest.lastIndexOf(`\n<${name}`);
    if (start === -1 || !opening.test(rest.slice(start + 1, start + 100))) break;
    rest = rest.slice(0, start).trimEnd();
  }
  return rest;
}
