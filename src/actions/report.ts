// The one kind of report that every surface renders, and its rendering as plain text.
import { clip, shortList } from '../base/text';

/** Plain JSON, so that it crosses threads. Every string is plain text, never markup. */
export interface Report {
  /** A heading for the surfaces that have headings. Plain text leaves it out. */
  title?: string;
  /** What led up to this report. It precedes the headline. */
  lead?: string;
  /** The first line. It is the heading too, where there is no title. */
  headline?: string;
  /** Why the headline is so, in a clause. */
  reason?: string;
  blocks?: Block[];
  warnings?: string[];
  /** It calls for the user's attention. */
  isAlarm?: boolean;
}

/** In plain text, a blank line precedes each block that is not `attached`. */
export type Block = { attached?: boolean } & (
  | { kind: 'text'; text: string }
  /** Shown as it is: a message to send, or a preview. In plain text, a rule precedes one that is `ruled`. */
  | { kind: 'verbatim'; text: string; ruled?: boolean }
  | ({ kind: 'list' } & List)
  /** A list that plain text gives without bullets. */
  | { kind: 'lines'; title?: string; items: Item[]; indent?: number; labelWidth?: number }
  | { kind: 'columns'; left: List; right: List }
  /** Buttons, which plain text leaves out. */
  | { kind: 'offers'; offers: Offer[] }
);

export interface List {
  title: string;
  items: Item[];
}

export interface Item {
  label?: string;
  text: string;
  /** Where links can be shown, one to this file replaces the first `name` in the text. */
  file?: { name: string; path: string; line?: number };
}

/** A next action: an editor command, a text for the clipboard, or a slash command about the same session. */
export type Offer = CommandOffer | { title: string; copy: string } | { title: string; slash: string; words?: string };

export interface CommandOffer {
  title: string;
  command: string;
  arguments?: unknown[];
}

/** Whatever is false, null or undefined is left out. */
type Optional<Value> = Value | false | null | undefined;

const COLUMN_WIDTH = 48;

const present = <Value>(values: Optional<Value>[]): Value[] => values.flatMap((value) => (value ? [value] : []));
const asItems = (entries: Optional<Item | string>[]): Item[] =>
  entries.flatMap((entry) => (typeof entry === 'string' ? { text: entry } : entry || []));

/** The constructors of blocks. Each gives none when it has nothing to show, so spread what it returns. */
export const block = {
  text: (text: Optional<string>): Block[] => (text ? [{ kind: 'text', text }] : []),
  verbatim: (text: Optional<string>, ruled = false): Block[] => (text ? [{ kind: 'verbatim', text, ruled }] : []),
  /** Each item is cut to one line, and those beyond `most` are counted. */
  list: (title: string, texts: string[], most?: number): Block[] =>
    texts.length > 0 ? [{ kind: 'list', title, items: asItems(shortList(texts, most)) }] : [],
  /** Lines that follow what precedes them without a gap. */
  lines(
    entries: Optional<Item | string>[],
    layout: { title?: string; indent?: number; labelWidth?: number; attached?: boolean } = {},
  ): Block[] {
    const items = asItems(entries);
    return items.length > 0 ? [{ kind: 'lines', items, attached: true, ...layout }] : [];
  },
  offers: (...offers: Optional<Offer>[]): Block[] =>
    offers.some(Boolean) ? [{ kind: 'offers', offers: present(offers) }] : [],
};

/** An offer of the editor's command `contextSurf.<name>`. */
export function commandOffer(title: string, name: string, ...args: unknown[]): CommandOffer {
  return { title, command: `contextSurf.${name}`, arguments: args };
}

/** A line that names a file. */
export function fileItem(text: string, path: string, name = path): Item {
  return { text, file: { name, path } };
}

/** The headline, with indented lines below it. */
export function briefReport(headline: string, details: Optional<string>[] = []): Report {
  return { headline, blocks: block.lines(details, { indent: 2 }) };
}

export function offersOf({ blocks = [] }: Report): Offer[] {
  return blocks.flatMap((each) => (each.kind === 'offers' ? each.offers : []));
}

/** A report for a surface with headings: the heading, the paragraphs below it, and the blocks with the warnings. */
export function layOut(report: Report): { heading?: string; paragraphs: string[]; blocks: Block[] } {
  const { title, lead, headline, reason, blocks = [], warnings = [] } = report;
  return {
    heading: title ?? headline,
    paragraphs: present([lead, title !== undefined && headline, reason !== undefined && `Why: ${reason}.`]),
    blocks: [
      // A list does not repeat the heading.
      ...blocks.map((each): Block =>
        each.kind === 'list' && each.title === title ? { kind: 'lines', items: each.items } : each,
      ),
      ...block.lines(warnings, { title: 'Warnings' }),
    ],
  };
}

/** An item's text before and after the place of its link. */
export function textAroundFile({ text, file }: Item): [before: string, after: string] {
  const at = file ? text.indexOf(file.name) : -1;
  return file && at >= 0 ? [text.slice(0, at), text.slice(at + file.name.length)] : [text, ''];
}

/** The report without its warnings. `isCompact` spares an agent the spaces that only line things up. */
export function reportText({ lead, headline, reason, blocks = [] }: Report, isCompact = false): string {
  let text = headline === undefined ? undefined : `${headline}${reason === undefined ? '' : ` (${reason}).`}`;
  for (const each of blocks) {
    if (each.kind === 'offers') continue;
    text = `${text === undefined ? '' : `${text}${each.attached ? '\n' : '\n\n'}`}${blockText(each, isCompact)}`;
  }
  return [lead ?? [], text ?? []].flat().join('\n\n');
}

export function itemText({ label, text }: Item, labelWidth = 0): string {
  return label === undefined ? text : `${`${label}: `.padEnd(labelWidth)}${text}`;
}

function blockText(shown: Exclude<Block, { kind: 'offers' }>, isCompact: boolean): string {
  switch (shown.kind) {
    case 'text':
      return shown.text;
    case 'verbatim':
      return shown.ruled ? `---\n${shown.text}` : shown.text;
    case 'list':
      return listText(shown);
    case 'columns':
      return isCompact ? [shown.left, shown.right].map(listText).join('\n\n') : columnsText(shown.left, shown.right);
    case 'lines': {
      const { indent = 0, labelWidth } = isCompact ? {} : shown;
      const lines = shown.items.map((item) => ' '.repeat(indent) + itemText(item, labelWidth));
      return [shown.title ?? [], lines].flat().join('\n');
    }
  }
}

function listText({ title, items }: List): string {
  return [`${title}:`, ...items.map((item) => `- ${itemText(item)}`)].join('\n');
}

function columnsText(leftList: List, rightList: List): string {
  const [left, right] = [wrappedColumn(leftList), wrappedColumn(rightList)];
  const row = (_: unknown, index: number): string =>
    `${(left[index] ?? '').padEnd(COLUMN_WIDTH)} | ${right[index] ?? ''}`.trimEnd();
  return Array.from({ length: Math.max(left.length, right.length) }, row).join('\n');
}

function wrappedColumn({ title, items }: List): string[] {
  return [title.toUpperCase(), ...items.map((item) => itemText(item))].flatMap((line) => {
    const parts = clip(line, COLUMN_WIDTH * 3).match(/\S.{0,45}(?!\S)|\S{1,46}/g) ?? [];
    return parts.map((part, index) => (index === 0 ? part : `  ${part}`));
  });
}
