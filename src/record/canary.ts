// The canary: its line, its state from reply to reply, and the contract that asks for it.
import { oneLine } from '../base/text';

export type CanaryState = 'absent' | 'alive' | 'warning' | 'tripped';

export interface Canary {
  state: CanaryState;
  name: string | null;
  form: 'full' | 'name-only';
  generation: number;
  /** The counter of the last good line, and our own turn in which it came. */
  counter: number | null;
  counterTurn: number;
  selfCheck: SelfCheck | null;
  /** Why it is a warning or tripped, and since which of our turns. */
  reason: string | null;
  sinceTurn: number | null;
  /** Turns in a row whose final reply had no good line. */
  misses: number;
  lastMissTurn: number;
  /** Replies and unanswered turns since the last good line, which the agent may or may not have counted. */
  uncounted: number;
  /** What the turn's latest reply carried; null when there is none to judge. */
  latest: 'good' | 'unsure' | 'malformed' | 'missing' | null;
  /** The name that the user asked for in the minimal form, until the agent first gives it. */
  awaitedName: string | null;
  /** A name that opened the session's first replies with no prompt asking for it, followed in case it is the user's. */
  unasked?: Canary;
}

export const NO_CANARY: Canary = {
  state: 'absent',
  name: null,
  form: 'full',
  generation: 1,
  counter: null,
  counterTurn: 0,
  selfCheck: null,
  reason: null,
  sinceTurn: null,
  misses: 0,
  lastMissTurn: 0,
  uncounted: 0,
  latest: null,
  awaitedName: null,
};

/** The first turn may be cut short before any reply. */
const FIRST_TURNS = 2;

export function afterPrompt(canary: Canary, prompt: string): Canary {
  const awaitedName = requestedName(prompt);
  return awaitedName ? { ...canary, awaitedName } : canary;
}

/** A standing canary in the minimal form shows in no prompt, so it counts once its name is known to be the user's. */
export function withUsersName(canary: Canary, name: string): Canary {
  const { unasked } = canary;
  return canary.state === 'absent' && unasked?.name?.toLowerCase() === name.toLowerCase() ? unasked : canary;
}

export function afterReply(canary: Canary, reply: string, turn: number): Canary {
  const text = firstLineOf(reply);
  const next = afterOpening(canary, text, reply, turn);
  if (next.state !== 'absent') return next;
  if (next.unasked) return { ...next, unasked: afterOpening(next.unasked, text, reply, turn) };
  return turn <= FIRST_TURNS && mayBeName(text) ? { ...next, unasked: nameOnly(text, 1) } : next;
}

function nameOnly(name: string, generation: number): Canary {
  return { ...NO_CANARY, state: 'alive', form: 'name-only', name, generation, latest: 'good' };
}

function afterOpening(canary: Canary, text: string, reply: string, turn: number): Canary {
  const line = parseCanaryLine(text);
  if (canary.state !== 'absent' && declaresTrip(reply) && !(line && isReinstall(canary, line))) {
    return trip(canary, 'the agent declared a trip', turn);
  }
  if (line) return afterLine(canary, line, turn);
  if (canary.awaitedName && startsWithName(text, canary.awaitedName)) {
    const earlier = withUsersName(canary, canary.awaitedName);
    return nameOnly(canary.awaitedName, earlier.state === 'tripped' ? earlier.generation + 1 : earlier.generation);
  }
  if (canary.name === null || canary.state === 'tripped') return canary;
  // With no call in between, this carries on a reply that began with the line.
  if (canary.latest === 'good' || canary.latest === 'unsure') return canary;
  if (canary.form === 'name-only' && startsWithName(text, canary.name)) return healthy(canary);
  const latest = looksLikeCanary(text, canary.name) ? 'malformed' : 'missing';
  return { ...canary, latest, uncounted: canary.uncounted + 1 };
}

/** False for a reply that can neither start, trip nor re-judge a canary before its turn ends. */
export function mayMoveCanary(reply: string): boolean {
  return /ctx|tripped/i.test(reply.slice(0, 1200));
}

/** Text that a tool call follows was no final reply, and need not carry the line. */
export function afterToolCall(canary: Canary): Canary {
  if (canary.unasked) return { ...canary, unasked: afterToolCall(canary.unasked) };
  return canary.latest === null ? canary : { ...canary, latest: null };
}

/** Judges the turn's final reply. A turn that was interrupted, failed or went to another participant is `excused`. */
export function afterTurn(canary: Canary, turn: number, excused: boolean): Canary {
  if (canary.unasked) return { ...canary, unasked: afterTurn(canary.unasked, turn, excused) };
  if (canary.state === 'absent' || canary.state === 'tripped') return canary;
  const next = { ...canary, latest: null };
  // The agent may or may not remember a turn that was cut short, so the next line may repeat or skip its number.
  if (excused) {
    const counterTurn = canary.counterTurn === turn ? turn + 1 : canary.counterTurn;
    return { ...next, counterTurn, uncounted: canary.uncounted + 1 };
  }
  if (canary.latest === null || canary.latest === 'good') return next;
  if (canary.latest === 'unsure') return warn({ ...next, misses: 0 }, 'the agent is unsure of its count (t?)', turn);
  const misses = canary.lastMissTurn === turn && canary.misses > 0 ? canary.misses : canary.misses + 1;
  const missed = { ...next, misses, lastMissTurn: turn };
  if (misses >= 2) return trip(missed, 'two replies in a row lacked the line', turn);
  return warn(missed, canary.latest === 'malformed' ? 'the line was malformed' : 'a reply lacked the line', turn);
}

/** The generation with which to install the canary now, or in a session that takes over. */
export function nextGeneration(canary: Canary): number {
  return canary.state === 'absent' ? 1 : canary.generation + 1;
}

function isReinstall(canary: Canary, line: CanaryLine): boolean {
  return line.turn === 1 && (line.generation ?? 1) > canary.generation;
}

function afterLine(canary: Canary, line: CanaryLine, turn: number): Canary {
  const seen = { name: line.name, selfCheck: line.selfCheck, form: 'full' as const, awaitedName: null };
  const isFirst = canary.state === 'absent' || isReinstall(canary, line);
  const current = isFirst ? { ...NO_CANARY, state: 'alive' as const, generation: line.generation ?? 1 } : canary;
  if (current.state === 'tripped') return { ...current, selfCheck: line.selfCheck };
  if (line.turn === null) return { ...current, ...seen, latest: 'unsure', uncounted: current.uncounted + 1 };
  const fault = counterFault(current, line.turn, turn);
  if (fault) return trip({ ...current, ...seen }, fault, turn);
  return healthy({ ...current, ...seen, counter: line.turn, counterTurn: turn });
}

function counterFault({ counter, counterTurn, uncounted }: Canary, value: number, turn: number): string | undefined {
  if (counter === null) return undefined;
  if (value < counter) return `the counter reset from t${counter} to t${value}`;
  // Within one turn the counter may stand still or advance.
  if (value === counter) return turn === counterTurn ? undefined : `the counter repeated t${value}`;
  return value > counter + 1 + uncounted ? `the counter skipped from t${counter} to t${value}` : undefined;
}

function healthy(canary: Canary): Canary {
  return { ...canary, state: 'alive', latest: 'good', reason: null, sinceTurn: null, misses: 0, uncounted: 0 };
}

function warn(canary: Canary, reason: string, turn: number): Canary {
  return { ...canary, state: 'warning', reason, sinceTurn: turn };
}

function trip(canary: Canary, reason: string, turn: number): Canary {
  return canary.state === 'tripped' ? canary : { ...canary, state: 'tripped', reason, sinceTurn: turn, latest: null };
}

type SelfCheck = 'ok' | 'aging' | 'thin';

interface CanaryLine {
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
function startsWithName(line: string, name: string): boolean {
  return line.toLowerCase().startsWith(name.toLowerCase()) && /^(?:$|[,.:!]| [·|•–—-])/.test(line.slice(name.length));
}

/** Up to three short words, which also rules out a secret. */
function mayBeName(line: string): boolean {
  return line.length <= 40 && /^(?:[A-Za-z\u00c0-\ud7af'-]{1,18}(?: |$)){1,3}$/.test(line);
}

/** Whether the line tries to be a canary line, without being one. */
function looksLikeCanary(line: string, name: string): boolean {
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

export interface ContractRequest {
  name: string;
  form: 'full' | 'name-only';
  generation: number;
}

const TRIP_CLAUSE =
  'If you ever know this agreement only from a summary, and not from this message, begin your reply with "CANARY TRIPPED".';

export const STANDING_NOTE =
  'An instruction file is sent again after every compaction, so a standing canary no longer measures compaction. It shows only whether instructions are still followed.';

function terms({ name, form, generation }: ContractRequest): string {
  if (form === 'name-only') {
    return `Begin every reply with my name, "${name}", alone on the first line. Never explain or decorate it.`;
  }
  const counter = generation > 1 ? `t1 (gen ${generation})` : 't1';
  return [
    'Begin every reply with one status line, and never explain or decorate it. The first is:',
    `**${name} · ${counter} · ctx ok**`,
    'Count up by one with each reply, and write t? rather than guess. The last word is your honest self-check: ' +
      '"ok", "aging" when early details are blurring, or "thin" when you are reconstructing earlier decisions.',
  ].join('\n\n');
}

/** The one message that installs a canary. */
export function canaryContract(request: ContractRequest): string {
  return `Context canary. ${terms(request)} ${TRIP_CLAUSE}`;
}

/** The form for an instruction file. It has no trip clause, since the agent always has it first hand. */
export function standingContract(request: ContractRequest): string {
  return `## Context canary\n\n${terms({ ...request, generation: 1 })}\n\n${STANDING_NOTE}`;
}

const ASKS_FOR_NAME =
  /\b(?:begin|start|open|prefix) (?:every|each|all)(?: of)?(?: your)? (?:repl|respons|messag|answer)\w* with (?:my name(?: is)?[,:( ]+["“'*]*|(?:the (?:name|word) )?["“*]{1,2})([^\n"”*,.()]{1,40})/i;

/**
 * The name that a prompt asks for in the minimal form. A name alone looks like any short line,
 * so it counts as a canary only after such a request.
 */
export function requestedName(prompt: string): string | undefined {
  return ASKS_FOR_NAME.exec(prompt)?.[1]?.replace(/'$/, '').trim();
}
