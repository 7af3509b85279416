// Apart from the rest, since the extension host needs these and must not load secretlint.

/** In UTF-8 bytes: about 60,000 tokens, which leaves any agent's window room to answer. */
export const LONGEST_PROMPT = 200_000;
/** In characters. A full answer has a tenth of this. */
export const LONGEST_ANSWER = 150_000;
