// Makes and changes the entries of a handoff, and turns them into Markdown and back.

import { fenced, inlineCode, oneLine } from '../base/text';
import {
  HEADING,
  isBullet,
  parseLine,
  renderLine,
  SPEAKERS,
  statusMark,
  withoutBullet,
  type Entry,
  type EntryKind,
} from './handoff-labels';

export type EntryFields = Partial<Omit<Entry, 'kind' | 'speaker' | 'text' | 'form'>>;

/** An entry as Markdown lays it out, before its label is read. */
export interface Block {
  /** Where it starts, from 0. */
  line: number;
  lead: string;
  quote?: string;
  document?: string;
}

const QUOTE = /^ {0,3}> ?/;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/s;

const maker =
  (form: Entry['form']) =>
  (kind: EntryKind, text: string, fields?: EntryFields): Entry =>
    withoutUnset({ kind, speaker: SPEAKERS[kind], text, form, ...fields });

export const field = maker('line');
export const quoted = maker('quote');
export const pasted = maker('document');

/** A line of our own prose, with no label. */
export const bullet = (text: string, fields?: EntryFields): Entry => field('text', text, fields);

function withoutUnset(entry: Entry): Entry {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined)) as unknown as Entry;
}

/** Someone's few words, for use inside a line. */
export function inQuotes(text: string): string {
  return `“${oneLine(text).replace(/[“”]/g, '"')}”`;
}

export function unquoted(text: string): string {
  return text.replace(/^“(.*)”$/, '$1');
}

/** A path or a command, for use inside a line. */
export function code(text: string): string {
  return inlineCode(text.replace(/\s*\n\s*/g, ' ').trim());
}

export function isKind(...kinds: EntryKind[]): (entry: Entry) => boolean {
  return ({ kind }) => kinds.includes(kind);
}

/** What the agent replied, as opposed to a question that the user answered. */
export function isReply(entry: Entry): boolean {
  return entry.form === 'quote' && isKind('reply', 'last-reply', 'off-scope-reply')(entry);
}

/** The text of the first entry of this kind, without a line's emphasis. */
export function fieldValue(entries: Entry[], kind: EntryKind): string | undefined {
  const entry = entries.find(isKind(kind));
  return entry?.form === 'line' ? entry.text.replaceAll('**', '').trim() : entry?.text;
}

/** `entries` with this field replaced, or added. */
export function withField(entries: Entry[], kind: EntryKind, value: string): Entry[] {
  const index = entries.findIndex(isKind(kind));
  return index === -1 ? [...entries, field(kind, value)] : entries.with(index, field(kind, value));
}

/** The entry with other fields. It keeps a person's spelling of its line unless the line has to change. */
export function changed(entry: Entry, fields: Partial<Entry>): Entry {
  const next = withoutUnset({ ...entry, ...fields, written: undefined });
  const isSame = entry.written !== undefined && renderLine(next) === renderLine({ ...entry, written: undefined });
  return isSame ? { ...next, written: entry.written } : next;
}

/** The entry's line, as it is spelled, behind a status and the label of another kind. */
export function prefixed(entry: Entry, status: Entry['status'], kind?: EntryKind): Entry {
  const content = withoutBullet(renderLine(entry));
  const line = kind ? renderLine(field(kind, content, { status })) : `${statusMark(status)}${content}`;
  const { form, text, preface } = entry;
  return withoutUnset(parseLine(line.trimEnd(), form === 'line' ? undefined : { form, text, preface }));
}

export function renderEntry(entry: Entry, line = renderLine(entry)): string {
  const { form, text, preface } = entry;
  const quote = (form === 'quote' ? text : preface)?.split('\n').map((row) => `>${row && ` ${row}`}`);
  return [line, quote?.join('\n'), form === 'document' && fenced(text)].filter(Boolean).join('\n');
}

export function renderEntries(entries: Entry[]): string {
  const lines = entries.map(renderLine);
  const isTight = (index: number): boolean => index === 0 || lines.slice(index - 1, index + 1).every(isBullet);
  return entries.map((entry, index) => `${isTight(index) ? '' : '\n'}${renderEntry(entry, lines[index])}`).join('\n');
}

/** Reads what `renderEntries` wrote exactly, and any other Markdown without losing a word. */
export function parseEntries(lines: string[]): Entry[] {
  return splitBlocks(lines).map(entryOf);
}

export function entryOf({ lead, quote, document }: Block): Entry {
  if (document === undefined) return parseLine(lead, quote === undefined ? undefined : { form: 'quote', text: quote });
  return parseLine(lead, { form: 'document', text: document, ...(quote !== undefined && { preface: quote }) });
}

export function splitBlocks(lines: string[]): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  const start = (line: number, lead = ''): Block => {
    const block = { line, lead };
    blocks.push(block);
    return block;
  };
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const fence = FENCE.exec(line)?.[1];
    if (fence) {
      const end = closingLine(lines, index, fence);
      (open ?? start(index)).document = lines.slice(index + 1, end).join('\n');
      open = undefined;
      index = end;
    } else if (QUOTE.test(line)) {
      open ??= start(index);
      open.quote = `${open.quote === undefined ? '' : `${open.quote}\n`}${line.replace(QUOTE, '')}`;
    } else if (line.trim() === '') {
      // A formatter puts a blank line between a label and its quotation.
      const next = lines[index + 1] ?? '';
      const awaitsBody = open?.quote === undefined && open?.lead.trimEnd().endsWith(':');
      if (!awaitsBody || !(QUOTE.test(next) || FENCE.test(next))) open = undefined;
    } else if (HEADING.test(line)) {
      start(index, line);
      open = undefined;
    } else if (open && open.quote === undefined && !isBullet(line)) {
      open.lead += `\n${line}`;
    } else {
      open = start(index, line);
    }
  }
  return blocks;
}

function closingLine(lines: string[], opening: number, fence: string): number {
  for (let index = opening + 1; index < lines.length; index++) {
    const closing = /^ {0,3}(`+|~+)[ \t]*$/.exec(lines[index] ?? '')?.[1];
    if (closing?.startsWith(fence)) return index;
  }
  return lines.length;
}
