import { clip, oneLine } from '../text/clip';

export const VERIFIED = 'HANDOFF VERIFIED';
export const REGRESSION = 'HANDOFF REGRESSION';

export interface Verdict {
  verified: boolean;
  /** The rest of the verdict's line, or else the next line. Not redacted. */
  detail: string;
}

const LONGEST_LINE = 4000;
const FENCE = /^\s{0,8}(`{3,}(?!.*`)|~{3,})/;
const QUOTED = /^(?: {0,8}(?:[-*+] )?>| {4}|\t)/;
const WORDS =
  /HANDOFF (VERIFIED|REGRESSION)\b|^handoff (verified|regression)[.!]?$|^Handoff ([Vv]erified|[Rr]egression)[.!]?$/;
/** The words stand apart from what leads up to them. */
const CLAUSE_END = /(?:^|[.!:。！：—–→|]| -|ctx \w{2,5}|, so)$/;
const CLAUSE_START = /^(?:$|[.!:,;(。！：，—–|-])/;
/** Talk about a verdict: a promise, a condition, a denial or a report of someone else's. */
const TALK =
  /\b(?:if|unless|until|whether|either|once|when|will|would|shall|should|must|going to|cannot|yet|expect\w*|says?|said|prints?|printed|output|reported|asks?|asked|told|example|options?|one of|previous|earlier|prompt)\b|['’]ll\b|can['’]t\b/i;
const DENIAL = /\b(?:not?|never)\b(?: \w+){0,2}\W{0,3}$/i;
const CONDITION = /^\W{0,4}(?:if|unless|once|when|only|or|means|provided|assuming|pending|not yet|no$)\b/i;

/** The verdict that a reply gives in its own voice. Of two that contradict each other, the regression counts. */
export function verdictIn(reply: string): Verdict | undefined {
  if (!/handoff/i.test(reply)) return undefined;
  const lines = ownLines(reply);
  const verdicts: Verdict[] = [];
  let isAnnounced = false;
  for (const [index, { text, isListed }] of lines.entries()) {
    const verdict = isAnnounced ? undefined : verdictOfLine(text);
    if (verdict) verdicts.push({ ...verdict, detail: verdict.detail || (lines[index + 1]?.text ?? '') });
    // "I will answer with:" covers the line after it, or the whole list after it.
    const listGoesOn: boolean = isAnnounced && isListed && lines[index + 1]?.isListed === true;
    isAnnounced = listGoesOn || (text.endsWith(':') && TALK.test(lastSentence(text)));
  }
  return verdicts.find(({ verified }) => !verified) ?? verdicts[0];
}

function verdictOfLine(line: string): Verdict | undefined {
  const found = WORDS.exec(line);
  if (!found) return undefined;
  const before = line.slice(0, found.index).trimEnd();
  const after = line.slice(found.index + found[0].length).trim();
  const leadIn = lastSentence(before);
  const isInQuotes = (before.match(/["“”]/g)?.length ?? 0) % 2 === 1;
  if (isInQuotes || !CLAUSE_END.test(before) || !CLAUSE_START.test(after) || CONDITION.test(after)) return undefined;
  const verified = /verified/i.test(found[0]);
  if (TALK.test(leadIn) || (verified && DENIAL.test(leadIn))) return undefined;
  return { verified, detail: after.replace(/^[^\p{L}\p{N}]+/u, '') };
}

function lastSentence(text: string): string {
  return text.split(/[.!?。！](?: |$)/).at(-1) ?? '';
}

/** The lines outside code and quotations, without their decoration. */
function ownLines(reply: string): { text: string; isListed: boolean }[] {
  let open: string | undefined;
  return reply.split(/\r?\n/).flatMap((whole) => {
    const line = clip(whole, LONGEST_LINE);
    const fence = FENCE.exec(line)?.[1];
    if (fence && (!open || fence.startsWith(open))) open = open ? undefined : fence;
    if (fence || open || QUOTED.test(line) || line.trim() === '') return [];
    const bare = line.replace(/^\s*(?:#{1,6}|[-*+]|\d{1,3}[.)]) /, '');
    const text = oneLine(bare.replace(/[*`\p{Extended_Pictographic}✓✗]|\uFE0F|(?<![^\W_])_|_(?![^\W_])/gu, ''));
    return [{ text, isListed: bare !== line }];
  });
}
