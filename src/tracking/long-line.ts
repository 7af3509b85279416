/// <reference lib="es2024.arraybuffer" />
import { isAscii } from 'node:buffer';
import { isObject, type JsonObject, parseJson, unicodeEscape } from '../text/json';
import type { Source } from './source';

const PIECE = 64 * 1024;
/** Beyond this much growth by escapes, two bytes for each character are the smaller form. */
const MOST_GROWTH = 1.5;

/** Latin-1 is a plain copy, several times faster than decoding UTF-8. */
export function decode(bytes: Buffer): string {
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}

export function textAt(source: Source, offset: number, length: number): string {
  return withScratch(length, (scratch) => decode(source.read(scratch, offset)));
}

/**
 * The record on a long line, or undefined when it has to be read as ordinary text. One character beyond Latin-1
 * would double the size of the line's text, so such characters become JSON escapes first.
 */
export function recordAt(source: Source, offset: number, length: number): JsonObject | undefined {
  const text = withScratch(Math.ceil(length * MOST_GROWTH), (scratch) => {
    const piece = Buffer.allocUnsafe(PIECE);
    const decoder = new TextDecoder();
    let filled = 0;
    for (let done = 0; done < length; done += PIECE) {
      const bytes = source.read(piece.subarray(0, length - done), offset + done);
      const escaped = decoder.decode(bytes, { stream: true }).replace(/[\u0080-\uffff]/g, unicodeEscape);
      if (filled + escaped.length > scratch.length) return '';
      filled += scratch.write(escaped, filled, 'latin1');
    }
    return scratch.toString('latin1', 0, filled);
  });
  const record = parseJson(text);
  return isObject(record) ? record : undefined;
}

/** Gives the bytes back before the text is parsed, which the garbage collector would not. */
function withScratch(length: number, use: (scratch: Buffer) => string): string {
  const memory = new ArrayBuffer(length, { maxByteLength: length });
  const text = use(Buffer.from(memory));
  memory.resize(0);
  return text;
}
