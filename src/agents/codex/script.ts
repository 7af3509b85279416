/** A `tools.<name>(…)` call in a code-mode script. */
export interface ScriptCall {
  name: string;
  /** The `key: literal` pairs from the call up to the next one, at any depth. */
  fields: [string, string][];
}

const TOKEN = /\/\/.*|[\w$]+|\S/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/**
 * The calls that a script's text shows, without running it. A call in a loop counts once, and a computed argument
 * is missing. One with no literal fields of its own gets those before it, as from `const plan = […]`.
 */
export function scriptCalls(source: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  let fields: ScriptCall['fields'] = [];
  const preamble = fields;
  let [third, second, last] = ['', '', ''];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    let [token] = match;
    if (token.startsWith('//')) continue;
    const isString = token === '"' || token === "'" || token === '`';
    if (isString) {
      const end = stringEnd(source, match.index);
      token = unescaped(source.slice(match.index + 1, end));
      TOKEN.lastIndex = end + 1;
    }
    if (last === ':' && (isString || /^\d+$/.test(token))) fields.push([second, token]);
    else if (token === '(' && second === '.' && third === 'tools') calls.push({ name: last, fields: (fields = []) });
    [third, second, last] = [second, last, token];
  }
  return calls.map((call, index) => (index === 0 && call.fields.length === 0 ? { ...call, fields: preamble } : call));
}

/** Only a template spans lines, so a quote in a regular expression or a comment spoils one line at most. */
function stringEnd(source: string, start: number): number {
  const quote = source[start];
  let index = start + 1;
  while (index < source.length && source[index] !== quote && (quote === '`' || source[index] !== '\n')) {
    index += source[index] === '\\' ? 2 : 1;
  }
  return index;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(?:u([\da-fA-F]{4})|([^]))/g, (_, code?: string, character: string = '') =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[character] ?? character),
  );
}

export function fieldValues(call: ScriptCall, key: string): string[] {
  return call.fields.filter(([name]) => name === key).map(([, value]) => value);
}
