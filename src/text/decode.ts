export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** The encoding that a file's byte order mark names, UTF-8 without one. */
export function encodingOf(head: Uint8Array): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  return head[0] === 0xfe && head[1] === 0xff ? 'utf-16be' : 'utf-8';
}

/** A file's bytes as text without a byte order mark, with `\n` line ends. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // A first `TextDecoder` costs every hook call a millisecond.
  const text =
    encoding === 'utf-8'
      ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
          .toString()
          .replace(/^\ufeff/, '')
      : new TextDecoder(encoding).decode(bytes);
  return text.replace(/\r\n?/g, '\n');
}

export function looksBinary(text: string): boolean {
  return text.includes('\0');
}
