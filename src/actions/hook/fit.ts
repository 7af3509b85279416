const MARK = '…';
/** Agents count the wrapping that they put around the text too. */
const HEADROOM = 500;

/** `text`, cut between characters where its UTF-8 would come near `cap` bytes. */
export function fitBytes(text: string, cap: number): string {
  const room = cap - HEADROOM;
  if (Buffer.byteLength(text) <= room) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read) + MARK;
}
