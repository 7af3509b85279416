// Scores every passage of a handoff on one scale, so that the dialogue, the plan and the lists share one budget.

import { isKind } from '../../rules/handoff-entries';
import { renderLine, withoutBullet, type Entry, type EntryKind } from '../../rules/handoff-labels';
import { PART_NAMES, purposeIn, type PartName, type Parts } from '../model';
import { splitPassages, type Divided, type Passage } from './passages';
import { placesInDocument } from './pasted';
import { isRemark, LEFT_OUT, scoreDialogue } from './rank-dialogue';

export interface Ranked extends Divided {
  part: PartName;
  scores: number[];
  /** The entry without whose first passage this one would mislead: an outcome's request, or an answer's question. */
  needs?: Ranked;
}

/** A draft leaves out an excerpt that scores less, whatever room there is. */
export const WORTH_ITS_ROOM = 36;
const ESSENTIAL = 100;
/** The dialogue never pushes out the state of the work, or a rule. */
const BEST_OF_DIALOGUE = 92;
/** A sentence below this is in doubt, or says nothing. */
const LEAST_OUTCOME = 25;
const LONG_LINE = 1000;

/** The score at a list's start, and the number of characters over which it falls by one. */
type Slope = [first: number, charactersAPoint: number];

const BY_PART: Record<PartName, Slope> = {
  info: [ESSENTIAL, 1000],
  communication: [ESSENTIAL, 200],
  workspace: [ESSENTIAL, 1000],
  lifecycle: [ESSENTIAL, 1000],
  sentinel: [ESSENTIAL, 200],
  recovery: [ESSENTIAL, 1000],
  next: [ESSENTIAL, 200],
  constraints: [99, 200],
  request: [98, 100],
  extra: [98, 100],
  intent: [98, 80],
  drift: [98, 20],
  completed: [98, 20],
  inProgress: [98, 50],
  pending: [96, 25],
  open: [94, 40],
  failures: [96, 60],
  scope: [80, 20],
  criteria: [80, 20],
  plan: [98, 300],
  modifiedContext: [94, 8],
  activeContext: [70, 10],
  rest: [LEFT_OUT, 1],
};

/** These form a list of their own within their part. */
const BY_KIND: Partial<Record<EntryKind, Slope>> = {
  text: [98, 100],
  // A model gives the most important of each type first.
  reviewed: [98, 400],
  'earlier-decision': [96, 60],
  // A dead end.
  reply: [96, 60],
  user: [LEFT_OUT, 1],
  'off-scope-reply': [45, 20],
  'user-criterion': [45, 20],
  'files-edited-earlier': [38, 30],
  command: [70, 10],
  output: [78, 30],
  'plan-file': [96, 20],
  'inherited-plan': [70, 80],
  'plan-reasons': [78, 50],
};

const DIALOGUE_PARTS: PartName[] = ['open', 'request', 'inProgress'];
/** What the agent asked of the user. */
const isAsked = isKind('question', 'call-request');
/** In these the latest entry counts most. */
const isLatestFirst = isKind('earlier-decision', 'reply', 'command', 'output');

/** In the order of the parts and their entries. */
export function rankParts(parts: Parts): Ranked[] {
  const ranked = PART_NAMES.flatMap((part) => linked(parts[part].map((entry) => divide(entry, part))));
  const isDialogue = ({ part, entry }: Ranked): boolean =>
    DIALOGUE_PARTS.includes(part) && entry.form === 'quote' && entry.speaker !== undefined && entry.via !== 'note';
  const others = ranked.filter((item) => !isDialogue(item));
  scoreLists(others);
  const messages = DIALOGUE_PARTS.flatMap((part) => ranked.filter((item) => item.part === part && isDialogue(item)));
  messages.sort((one, other) => turnOf(one.entry) - turnOf(other.entry));
  const purpose = purposeIn(parts);
  const lastTurns = new Set(messages.filter(({ part }) => part === 'inProgress'));
  const scores = scoreDialogue(messages, lastTurns, purpose.map(({ text }) => text).join('\n'));
  const textOf = (items: Ranked[]): string => items.map(({ text }) => text).join('\n');
  const listed = textOf(others.filter(({ part }) => part === 'failures' || part === 'constraints'));
  const picked = textOf(others.filter(({ entry }) => entry.kind === 'reviewed'));
  messages.forEach((item, at) => {
    // The last turns are told as they went, but without the agent's words that a model has picked.
    const elsewhere = item.part === 'open' ? listed + picked : item.entry.kind === 'reply' ? picked : '';
    const isEcho = ({ text }: Passage): boolean => text.length > 20 && elsewhere.includes(withoutBullet(text));
    // A question comes only with its answer.
    item.scores = item.passages.map((passage, index) =>
      isAsked(item.entry) || isEcho(passage) ? LEFT_OUT : Math.min(BEST_OF_DIALOGUE, scores[at]?.[index] ?? LEFT_OUT),
    );
  });
  for (const item of messages) if (item.part === 'open') raiseToItsRequest(item);
  return ranked;
}

/** An older request without its outcome reads as an order that is still open, so the two come together. */
function raiseToItsRequest({ entry, passages, scores, needs }: Ranked): void {
  if (!needs || entry.kind !== 'reply' || entry.via !== undefined) return;
  const best = (some: number[]): number => some.reduce((one, other) => Math.max(one, other), LEFT_OUT);
  const own = best(scores.filter((_, at) => passages[at]?.kind === 'prose'));
  if (own > LEAST_OUTCOME) scores[scores.indexOf(own)] = Math.max(own, best(needs.scores));
}

/** Those of an earlier session come before all others. */
export function turnOf({ turn }: Entry): number {
  return typeof turn === 'number' ? turn : -1;
}

function divide(entry: Entry, part: PartName): Ranked {
  const text = entry.form === 'line' ? renderLine(entry) : entry.text;
  const isShort = text.length <= LONG_LINE;
  const staysWhole =
    entry.form === 'line' ||
    part === 'failures' ||
    isAsked(entry) ||
    isKind('output', 'earlier-decision', 'reviewed')(entry);
  const isWhole = text.trim() === '' || (isShort && staysWhole);
  // In a remark, a finding and the step that follows from it share a line.
  const passages: Passage[] = isWhole
    ? [{ start: 0, end: text.length, text, kind: 'prose' }]
    : splitPassages(text, isRemark(entry));
  return { part, entry, text, passages, scores: [] };
}

function linked(items: Ranked[]): Ranked[] {
  let request: Ranked | undefined;
  items.forEach((item, index) => {
    const { speaker, turn, via } = item.entry;
    const before = items[index - 1];
    if (speaker === 'user') {
      if (via === undefined) request = item;
      if (before && isAsked(before.entry)) item.needs = before;
    } else if (isKind('reply', 'last-reply')(item.entry) && request?.entry.turn === turn) {
      // The turn of an inherited entry is not known, so only a request right above it is its own.
      if (turn !== 'earlier' || item.part !== 'failures' || before === request) item.needs = request;
    }
  });
  return items;
}

function scoreLists(items: Ranked[]): void {
  const lengths = new Map<string, number>();
  const inOrder = [
    ...items.filter(({ entry }) => !isLatestFirst(entry)),
    ...items.filter(({ entry }) => isLatestFirst(entry)).reverse(),
  ];
  for (const item of inOrder) {
    const { part, entry, passages, text } = item;
    const isOwnList =
      part !== 'rest' && entry.via !== 'note' && BY_PART[part][0] < ESSENTIAL && !part.endsWith('Context');
    const own = isOwnList && (entry.speaker !== 'user' || part === 'failures') ? BY_KIND[entry.kind] : undefined;
    const [first, charactersAPoint] = own ?? BY_PART[part];
    // What earlier sessions learnt is not pushed out by what this one did.
    const list = `${part} ${own ? entry.kind : ''} ${entry.turn === 'earlier'}`;
    const before = lengths.get(list) ?? 0;
    lengths.set(list, before + text.length + 30);
    const places = part === 'plan' ? placesInDocument(passages) : [];
    item.scores = passages.map(({ kind, start }, index) => {
      const place = places[index];
      if (!place) return first - (before + start) / charactersAPoint;
      // Of a plan, the outline, the aims and the first lines of each step count for more than the detail.
      const isDetail = place.section === 'steps' && kind !== 'heading' && index > 0;
      const detail = isDetail ? 6 + Math.min(36, place.depth / 15) + (kind === 'code' ? 15 : 0) : 0;
      const depth = isDetail || entry.kind !== 'plan' ? start : Math.min(start, 1000 + place.depth);
      return first - (before + depth) / charactersAPoint - detail;
    });
  }
}
