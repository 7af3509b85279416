// A transcript file's bytes as UTF-8, whatever form it has on disk.
/// <reference lib="es2024.arraybuffer" />
import { isAscii } from 'node:buffer';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { encodingOf, MEGABYTE } from '../../base/files';
import { unicodeEscape } from '../../base/json';
import type { Stamp } from '../loader';

/** The most that is held in memory at once: one record, or a file that must be converted whole. */
export const SIZE_LIMIT = 128 * MEGABYTE;
export const SIZE_LIMIT_TEXT = `the limit of ${SIZE_LIMIT / MEGABYTE} MB`;
const PIECE = 64 * 1024;
/** Beyond this much growth by escapes, two bytes for each character are the smaller form. */
const MOST_GROWTH = 1.5;

/** A transcript's content as UTF-8, whatever form it has on disk. */
export interface Source {
  size: number;
  /** Fills `target` from `position`, and gives the part that was filled. */
  read(target: Buffer, position: number): Buffer;
}

export function fileStamp(file: string): Stamp {
  const stats = statSync(file);
  // Opening a pipe or a device could wait for ever.
  if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  return { size: stats.size, modifiedAt: stats.mtimeMs, revision: stats.ino };
}

export function bytesAt(source: Source, position: number, length: number): Buffer {
  return source.read(Buffer.allocUnsafe(Math.max(0, Math.min(length, source.size - position))), position);
}

/** Lends the first `size` bytes of a file to `use`. What is appended meanwhile waits for the next read. */
export function withSource<Result>(file: string, size: number, use: (source: Source) => Result): Result {
  const descriptor = openSync(file, 'r');
  try {
    const plain = fileSource(descriptor, size);
    const start = bytesAt(plain, 0, 4);
    const isCompressed = start.toString('hex') === '28b52ffd';
    if (!isCompressed && encodingOf(start) === 'utf-8') return use(plain);
    if (size > SIZE_LIMIT) throw new Error(`it is compressed or UTF-16, and larger than ${SIZE_LIMIT_TEXT}`);
    const convert = isCompressed ? decompress : fromUtf16;
    const bytes = convert(bytesAt(plain, 0, size));
    return use({ size: bytes.length, read: (target, from) => target.subarray(0, bytes.subarray(from).copy(target)) });
  } finally {
    closeSync(descriptor);
  }
}

function fileSource(descriptor: number, size: number): Source {
  return {
    size,
    read(target, position) {
      const wanted = Math.min(target.length, size - position);
      let filled = 0;
      while (filled < wanted) {
        const count = readSync(descriptor, target, filled, wanted - filled, position + filled);
        if (count === 0) break;
        filled += count;
      }
      return target.subarray(0, filled);
    },
  };
}

function fromUtf16(bytes: Buffer): Buffer {
  // As a stream, so that a character that is half written is held back.
  return Buffer.from(new TextDecoder(encodingOf(bytes)).decode(bytes, { stream: true }));
}

type Decompress = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

function decompress(bytes: Buffer): Buffer {
  const { zstdDecompressSync }: { constants: object; zstdDecompressSync?: Decompress } =
    process.getBuiltinModule('node:zlib');
  if (!zstdDecompressSync) {
    throw new Error(`it is compressed with zstd, which needs Node 22.15 or later, and this is ${process.version}`);
  }
  try {
    return zstdDecompressSync(bytes, { maxOutputLength: SIZE_LIMIT });
  } catch (error) {
    throw new Error(`its compressed data is damaged, or unpacks to more than ${SIZE_LIMIT_TEXT}`, { cause: error });
  }
}

/** Latin-1 is a plain copy, several times faster than decoding UTF-8. */
export function decode(bytes: Buffer): string {
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}

export function textAt(source: Source, offset: number, length: number): string {
  return withScratch(length, (scratch) => decode(source.read(scratch, offset)));
}

/**
 * A long line's JSON, or nothing when it has to be read as ordinary text. One character beyond Latin-1
 * would double the size of the line's text, so such characters become JSON escapes first.
 */
export function asciiAt(source: Source, offset: number, length: number): string {
  return withScratch(Math.ceil(length * MOST_GROWTH), (scratch) => {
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
}

/** Gives the bytes back before the text is parsed, which the garbage collector would not. */
function withScratch(length: number, use: (scratch: Buffer) => string): string {
  const memory = new ArrayBuffer(length, { maxByteLength: length });
  const text = use(Buffer.from(memory));
  memory.resize(0);
  return text;
}
