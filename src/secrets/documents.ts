import type { Detector, Secret } from './detector';
import { isCode, isLiteral, isTerm, looksChosen, looksRandom } from './values';

// Secrets that the structure around them names: the data of a Kubernetes Secret, and a table's column.

interface Line {
  start: number;
  text: string;
}

/** How far from its data a manifest may say what it is. */
const REACH = 2000;
const IS_SECRET = /kind\\?["']?: ?\\?["']?Secret\b|type\\?"?: ?\\?"?Opaque\b/;
const NEXT_MANIFEST = /\n---|apiVersion|\n\n\S/;

/** The lines from `start` on, which may end in real or in escaped line breaks. */
function* linesFrom(text: string, start: number): Generator<Line> {
  const lineEnd = /\r?\n|(?:\\r)?\\n|$/g;
  for (let at = start; at < text.length; at = lineEnd.lastIndex || text.length) {
    lineEnd.lastIndex = at;
    yield { start: at, text: text.slice(at, lineEnd.exec(text)?.index) };
  }
}

function findSecretData(text: string): Secret[] {
  const found: Secret[] = [];
  const field = /(?:\bdata|stringData)\\?"?: {0,4}(\{|\r?\n|\\n)/g;
  for (let match; (match = field.exec(text));) {
    const before = text.slice(Math.max(0, match.index - REACH), match.index);
    const isJson = match[1] === '{';
    const indent = /(?:^|\n|\\n)([ -]{0,40})$/.exec(before.slice(-50))?.[1]?.length;
    if (!isJson && indent === undefined) continue;
    const { values, end } = isJson ? jsonValues(text, field.lastIndex) : yamlValues(text, field.lastIndex, indent ?? 0);
    if (values.length === 0) continue;
    // kubectl prints the fields in the order of the alphabet, so the kind follows the data.
    const around = [
      before.split(NEXT_MANIFEST).at(-1),
      text.slice(end - 1, end + REACH).split(NEXT_MANIFEST, 1)[0],
    ].join('\n');
    const ownKind = /kind\\?["']?: ?\\?["']?\w+/.exec(around)?.[0];
    // A manifest that was cut or pasted in part names no kind, but only a Secret encodes its values.
    const isSecret = IS_SECRET.test(ownKind ?? around);
    const isPart = ownKind === undefined && !isJson;
    for (const { start, text: value } of values)
      if (isSecret ? isLiteral(value) : isPart && isEncodedText(value))
        found.push({ start, end: start + value.length, kind: 'secret' });
    // Other data may hold a manifest in its turn.
    if (isSecret) field.lastIndex = Math.max(field.lastIndex, end);
  }
  return found;
}

function isEncodedText(value: string): boolean {
  return value.length % 4 === 0 && /^[A-Za-z\d+/]{6,}={0,2}$/.test(value) && /^[\s!-~]+$/.test(atob(value));
}

/** The values of the lines that are indented further than `indent`. A line of a block scalar is all value. */
function yamlValues(text: string, from: number, indent: number): { values: Line[]; end: number } {
  const values: Line[] = [];
  let entryIndent: number | undefined;
  for (const { start, text: line } of linesFrom(text, from)) {
    const depth = line.search(/\S/);
    if (depth >= 0 && depth <= indent) return { values, end: start };
    if (depth < 0 || line[depth] === '#') continue;
    entryIndent ??= depth;
    const lead = depth > entryIndent ? depth : /^\s*[^\s:]+: +["']?/.exec(line)?.[0].length;
    const value = lead === undefined ? '' : line.slice(lead).trimEnd().replace(/["']$/, '');
    if (!/^(?:[|>][-+]?)?$/.test(value)) values.push({ start: start + (lead ?? 0), text: value });
  }
  return { values, end: text.length };
}

function jsonValues(text: string, from: number): { values: Line[]; end: number } {
  const entry = /\s*\\?"[\w.-]{1,253}\\?": ?\\?"([^"\\]*)(?=\\?")/y;
  const values: Line[] = [];
  let end = (entry.lastIndex = from);
  for (let match; (match = entry.exec(text)); entry.lastIndex = end) {
    const value = match[1] ?? '';
    values.push({ start: entry.lastIndex - value.length, text: value });
    end = text.indexOf('"', entry.lastIndex) + 2;
  }
  return { values, end };
}

/** `kubectl create secret` takes its data as arguments. */
function findLiterals(text: string): Secret[] {
  return [...text.matchAll(/create secret (?:[^\n|;&]|\\\r?\n){0,2000}/g)].flatMap((command) =>
    [...command[0].matchAll(/(--from-literal[= ]["']?[\w.-]{1,253}=["']?)((?<=["'])[^"'\n]+|[^\s"']+)/g)].flatMap(
      ({ 1: lead = '', 2: value = '', index }) => {
        const start = command.index + index + lead.length;
        return isLiteral(value) ? [{ start, end: start + value.length, kind: 'secret' }] : [];
      },
    ),
  );
}

const COLUMN =
  /(?:^|[|,;\t]) {0,20}["*]{0,2}(?:\w{1,20}[ _]){0,2}(pass(?:word|wd)?|pwd|secret|token|(?:api|access)[ _]?key)["*]{0,2} {0,40}(?=[|,;\t]|\r?$)/gim;
const WIDEST_ROW = 500;

/** The cells below a heading such as "Password", in a Markdown table or in separated values. */
function findColumns(text: string): Secret[] {
  const found: Secret[] = [];
  let rows = { start: 0, end: 0 };
  for (const { 0: cell, 1: title = '', index } of text.matchAll(COLUMN)) {
    // A cell in the rows of a table is no heading.
    if (index >= rows.start && index < rows.end) continue;
    const before = text.slice(Math.max(0, index - WIDEST_ROW), index + 1);
    const headStart = index + 1 - before.length + before.lastIndexOf('\n') + 1;
    const [head = '', ...rest] = text.slice(headStart, index + REACH).split('\n');
    const separator = /[|,;\t]/.exec(cell + text.charAt(index + cell.length))?.[0];
    if (!separator || head.length > WIDEST_ROW || /[=(){}]/.test(head)) continue;
    const column = head.slice(0, index + cell.length - headStart).split(separator).length - 1;
    const isPassword = /^(?:passw|pwd)/i.test(title) || /user|login|account/i.test(head);
    let rowStart = headStart + head.length + 1;
    for (const row of rest) {
      const cells = row.split(separator);
      if (cells.length !== head.split(separator).length) break;
      const value = /[^\s"`*]+/.exec(cells[column] ?? '')?.[0] ?? '';
      const start = rowStart + row.indexOf(value, cells.slice(0, column).join(separator).length);
      const isWhole = /^[\s"`*]*$/.test(cells[column]?.replace(value, '') ?? '');
      const isSecret = looksRandom(value) || (isPassword && value.length >= 6 && looksChosen(value) && !isTerm(value));
      if (isWhole && isSecret && isLiteral(value) && !isCode(value))
        found.push({ start, end: start + value.length, kind: isPassword ? 'password' : 'secret' });
      rowStart += row.length + 1;
    }
    rows = { start: headStart + head.length + 1, end: rowStart };
  }
  return found;
}

export const DOCUMENT_DETECTORS: Detector[] = [
  { hints: ['data:', 'data"', 'data\\"'], find: findSecretData },
  { hints: ['--from-literal'], find: findLiterals },
  { hints: ['pass', 'pwd', 'secret', 'token', 'key'], find: (text) => (text.includes('\n') ? findColumns(text) : []) },
];
