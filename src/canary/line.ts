import { oneLine } from '../text/clip';

export type SelfCheck = 'ok' | 'aging' | 'thin';

export interface CanaryLine {
  name: string;
  /** Null for `t?`. */
  turn: number | null;
  generation: number | null;
  selfCheck: SelfCheck;
}

const BETWEEN = String.raw`\s?[·∙⋅・|•–—-]\s?`;
const GENERATION = String.raw`(?: ?\(gen ?(\d{1,4})\))?`;
const WELL_FORMED = new RegExp(
  String.raw`^(\p{L}[\p{L}\p{M}\p{N} .'’_-]{0,59}?)${BETWEEN}t(\d{1,6}|\?)${GENERATION}${BETWEEN}ctx:? (ok|aging|thin)${GENERATION}\.?$`,
  'iu',
);

/** The line in bold, where the reply carries on after it with no line break. */
const IN_BOLD = /^\*\*[^*]{1,90}ctx[^*]{1,20}\*\*/i;

function opening(reply: string): string {
  const [line = ''] = reply.slice(0, 400).trimStart().split('\n', 1);
  return IN_BOLD.exec(line)?.[0] ?? line;
}

export function withoutCanaryLine(reply: string): string {
  return parseCanaryLine(firstLineOf(reply)) ? reply.trimStart().slice(opening(reply).length) : reply;
}

/** A reply's first line without its emphasis. */
export function firstLineOf(reply: string): string {
  return oneLine(opening(reply).replace(/[*`]|^_+|_+\s*$/g, ''));
}

export function parseCanaryLine(line: string): CanaryLine | undefined {
  // The pattern's Unicode classes are slow to compile, and most lines are not worth it.
  const match = /ctx/i.test(line) ? WELL_FORMED.exec(line) : null;
  if (!match) return undefined;
  const [, name = '', turn = '?', generationAfterTurn, selfCheck = '', generationAtEnd] = match;
  const generation = generationAfterTurn ?? generationAtEnd;
  return {
    name: name.trim(),
    turn: turn === '?' ? null : Number(turn),
    generation: generation === undefined ? null : Number(generation),
    selfCheck: selfCheck.toLowerCase() as SelfCheck,
  };
}

/** The minimal form: the name alone on the line, or leading it as an address. */
export function startsWithName(line: string, name: string): boolean {
  return line.toLowerCase().startsWith(name.toLowerCase()) && /^(?:$|[,.:!]| [·|•–—-])/.test(line.slice(name.length));
}

/** Up to three short words, which also rules out a secret. */
export function mayBeName(line: string): boolean {
  return line.length <= 40 && /^(?:[A-Za-z\u00c0-\ud7af'-]{1,18}(?: |$)){1,3}$/.test(line);
}

/** Whether the line tries to be a canary line, without being one. */
export function looksLikeCanary(line: string, name: string): boolean {
  return startsWithName(line, name) || /\bctx (?:ok|aging|thin)\b|[·|•] ?t[\d?]/i.test(line);
}

/** At the start of a sentence, after a sign, or after a few words and a pause. */
const LEAD_IN = String.raw`^(?:[^\w"“'‘\x60>|]{0,8}|[^.!"“\x60>|]{0,60}[,:;·—–-] |I (?:think|believe|fear) (?:that )?)`;
const OUR_DECLARATION = new RegExp(String.raw`${LEAD_IN}CANARY TRIPPED\b`);
/** With nothing that it trips, and nothing that it is tripped by. */
const PLAIN_DECLARATION = new RegExp(
  String.raw`${LEAD_IN}(?:(?:my|the|our) )?(?:context )?canary (?:has |is )?(?:just |now )?tripped(?!\w| (?:the|an?|by|its?|on|for|in|up|when|if|once)\b)`,
  'i',
);
const SUPPOSES = /\b(?:if|when|whenever|once|unless|whether)\b.*tripped|tripped\W{0,4}(?:means|would)\b|\?$/i;
/** Releases, stacks and traps have canaries too. */
const OTHER_CANARY =
  /\b(?:deploy|roll(?:ed|ing)? ?(?:back|out)|release|staging|production|traffic|stack|overflow|pods?\b)/i;

/** Whether the agent says that its canary has tripped. Quoting the contract, or an "if", says no such thing. */
export function declaresTrip(reply: string): boolean {
  const start = reply.slice(0, 1200);
  if (!/tripped/i.test(start)) return false;
  const [prose = ''] = start.split('```', 1);
  const isOurs = (sentence: string): boolean => /\b(?:my|context) canary/i.test(sentence) || !OTHER_CANARY.test(prose);
  return prose
    .replace(/[*_]|\bt\?/g, '')
    .split(/\n|(?<=[.!?]) /)
    .map((sentence) => sentence.trim())
    .filter((sentence) => !SUPPOSES.test(sentence))
    .some((sentence) => OUR_DECLARATION.test(sentence) || (PLAIN_DECLARATION.test(sentence) && isOurs(sentence)));
}
