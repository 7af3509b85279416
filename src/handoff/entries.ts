import { fenced } from '../base/text';
import type { Heading } from './layout';
import type { Entry } from './model';

const BULLET = /^(?:[-+](?![-+])|\*(?!\*[^*])|\d{1,9}[.)](?= ))/;
const HEADING = /^#{1,6}(?: |$)/;
const QUOTE = /^ {0,3}> ?/;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/s;

export const bullet = (text: string): Entry => ({ lead: `- ${text}` });
export const quoted = (label: string, quote: string): Entry => ({ lead: `- ${label}:`, quote });
export const pasted = (label: string, document: string): Entry => ({ lead: `- ${label}:`, document });
export const field = (label: string, value: string): Entry => bullet(`${label}: ${value}`);

export function isBullet(line: string): boolean {
  return BULLET.test(line);
}

export function withoutBullet(line: string): string {
  return line.trimStart().replace(BULLET, '').trimStart();
}

/** A line without its bullet and emphasis. */
export function bare(line: string): string {
  return withoutBullet(line).replaceAll('**', '').trim();
}

export function hasLabel({ lead }: Entry, label: string): boolean {
  return bare(lead).toLowerCase().startsWith(`${label.toLowerCase()}:`);
}

export function fieldValue(entries: Entry[], label: string): string | undefined {
  const entry = entries.find((candidate) => hasLabel(candidate, label));
  return (
    entry &&
    (entry.quote ??
      bare(entry.lead)
        .slice(label.length + 1)
        .trim())
  );
}

/** `entries` with this field replaced, or added. */
export function withField(entries: Entry[], label: string, value: string): Entry[] {
  const index = entries.findIndex((entry) => hasLabel(entry, label));
  return index === -1 ? [...entries, field(label, value)] : entries.with(index, field(label, value));
}

export function renderEntry({ lead, quote, document }: Entry): string {
  const lines = lead ? [lead] : [];
  if (quote !== undefined)
    lines.push(
      quote
        .split('\n')
        .map((line) => `>${line && ` ${line}`}`)
        .join('\n'),
    );
  if (document !== undefined) lines.push(fenced(document));
  return lines.join('\n');
}

export function renderEntries(entries: Entry[]): string {
  return entries
    .map((entry, index) => {
      const previous = entries[index - 1];
      const isTight = !previous || (isBullet(previous.lead) && isBullet(entry.lead));
      return `${isTight ? '' : '\n'}${renderEntry(entry)}`;
    })
    .join('\n');
}

export function renderSection({ title, none }: Pick<Heading, 'title' | 'none'>, entries: Entry[]): string {
  return `## ${title}\n${entries.length > 0 ? renderEntries(entries) : none}\n`;
}

export interface PlacedEntry {
  entry: Entry;
  /** Where it starts, from 0. */
  line: number;
}

/** Reads what `renderEntries` wrote exactly, and any other Markdown without losing a word. */
export function placeEntries(lines: string[]): PlacedEntry[] {
  const placed: PlacedEntry[] = [];
  let open: Entry | undefined;
  const start = (line: number, lead = ''): Entry => {
    const entry = { lead };
    placed.push({ entry, line });
    return entry;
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
  return placed;
}

export function parseEntries(lines: string[]): Entry[] {
  return placeEntries(lines).map(({ entry }) => entry);
}

function closingLine(lines: string[], opening: number, fence: string): number {
  for (let index = opening + 1; index < lines.length; index++) {
    const closing = /^ {0,3}(`+|~+)[ \t]*$/.exec(lines[index] ?? '')?.[1];
    if (closing?.startsWith(fence)) return index;
  }
  return lines.length;
}
