/** A span that was put into a text: its offset at that moment, and its length. */
export type Insertion = [offset: number, length: number];

/** A text that has only been added to. So it can be restored from numbers, without a copy of what it held. */
export interface Draft {
  text: string;
  insertions: Insertion[];
}

export function insert({ text, insertions }: Draft, offset: number, addition: string): Draft {
  return {
    text: text.slice(0, offset) + addition + text.slice(offset),
    insertions: [...insertions, [offset, addition.length]],
  };
}

export function undo({ text, insertions }: Draft): string {
  return insertions.reduceRight((later, [offset, length]) => cut(later, offset, offset + length), text);
}

export function cut(text: string, start: number, end: number): string {
  return text.slice(0, start) + text.slice(end);
}
