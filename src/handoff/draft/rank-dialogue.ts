// Scores each passage of the dialogue for a successor: by where it stands, and by what it shares with the work in hand.

import { CHECKING, HEDGE, isDecision, isIntention, namesOpenWork, NEGATION, REASON } from '../../rules/cues';
import type { Entry } from '../../rules/handoff-labels';
import { isRequest } from '../../rules/requests';
import { GAP, isQuestion, type Divided, type Passage } from './passages';
import { isDocument, pastedPassages, placesInDocument } from './pasted';
import { hindsightOn, type Hindsight, type Statement } from './revised';
import { likeness, shareIn, subjectsAmong, type Subject } from './subjects';

/** What each sign adds to a score when it is fully there. A sign runs from 0 to 1. */
const AGENT_WEIGHTS = {
  base: 26,
  recent: 26,
  inLastTurns: 10,
  lastReply: 14,
  midTurn: -22,
  atWork: -8,
  opensReply: 28,
  closesReply: 4,
  bearsOnWork: 10,
  turnBearsOnWork: 10,
  bearsOnPurpose: 60,
  concrete: 8,
  reason: 6,
  decision: 34,
  openWork: 8,
  negation: 4,
  hedge: -12,
  intention: -24,
  tentative: -12,
  question: -6,
  code: -8,
  table: -5,
  long: -6,
  slight: -12,
  repeated: -14,
  contradicted: -85,
  disputed: -75,
};

const USER_WEIGHTS = {
  base: 26,
  recent: 16,
  inLastTurns: 14,
  task: 24,
  first: 14,
  opensMessage: 26,
  closesMessage: 10,
  answer: 15,
  bearsOnWork: 10,
  bearsOnPurpose: 60,
  decision: 34,
  negation: 6,
  pasted: -72,
  error: 36,
  step: -14,
  aims: 8,
  assent: -40,
  repeated: -20,
};

/** Below every threshold. */
export const LEFT_OUT = -100;
/** A message is half as recent once this many characters of requests and final replies have followed it. */
const HALF_AS_RECENT = 8000;
const ERROR_LINE = /\b(?:\w*error|fail(?:ed|ure)?|exception|fatal|panic)\b/i;
const CONCRETE = /`[^`]+`|https?:\/\/|\w[./_]\w|\d/;

/** One passage, with what is known of it and of its message. */
interface Setting extends Hindsight {
  entry: Entry;
  passage: Passage;
  subject: Subject;
  /** Characters between it and its message's end. */
  toEnd: number;
  recent: number;
  inLastTurns: boolean;
  bearsOnWork: number;
  bearsOnPurpose: number;
}

type Signs<Weights> = Record<keyof Weights, number | boolean>;

/**
 * `messages` are in the order in which they were said, and end with `lastTurns`. `purpose` is what the user said that
 * the next session is for.
 */
export function scoreDialogue(messages: Divided[], lastTurns: Set<Divided>, purpose: string): number[][] {
  const subjectOf = subjectsAmong(messages.flatMap(({ passages }) => passages.map(({ text }) => text)));
  const isSuperseded = (entry: Entry): boolean => isRemark(entry) && entry.via === 'mid-turn';
  const inHand = messages.filter(
    (one) => (lastTurns.has(one) && !isSuperseded(one.entry)) || one.entry.request === 'task',
  );
  const work = subjectOf(inHand.map(({ text }) => text.slice(0, 4000)).join('\n'));
  const aim = subjectOf(purpose);
  let exchange = 0;
  const statements = messages.map(({ entry, passages }, at): Statement[] => {
    const speaker = entry.speaker ?? 'agent';
    if (speaker === 'user') exchange++;
    // Each of a turn's remarks is a message of its own, and a later one can correct it.
    const messageOf = ({ start }: Passage): string =>
      isRemark(entry) ? `${at} ${entry.text.lastIndexOf('\n', start)}` : `${at}`;
    return passages.map((one) => ({
      text: one.text,
      subject: subjectOf(one.text),
      speaker,
      message: messageOf(one),
      exchange,
    }));
  });
  const hindsight = hindsightOn(statements.flat());
  let following = messages.reduce((sum, message) => sum + ageingBy(message), 0);
  let read = 0;
  let askedForPurpose = 0;
  return messages.map((message, at) => {
    const { entry, passages, text } = message;
    following -= ageingBy(message);
    const whole = subjectOf(text.slice(0, 4000));
    if (entry.speaker === 'user') askedForPurpose = Math.min(1, likeness(whole, aim) * 2);
    const settings = passages.flatMap((passage, index): Setting[] => {
      const [subject, seen] = [statements[at]?.[index]?.subject, hindsight[read++]];
      if (!subject || !seen) return [];
      const place = { entry, passage, subject, toEnd: text.length - passage.end, inLastTurns: lastTurns.has(message) };
      // The answer to a request that bears on the purpose does so too, in whatever words.
      const bearsOnPurpose = Math.max(Math.min(1, likeness(subject, aim) * 3), askedForPurpose / 2);
      const recent = fading(following, HALF_AS_RECENT);
      return [{ ...seen, ...place, recent, bearsOnWork: shareIn(subject, work), bearsOnPurpose }];
    });
    return entry.speaker === 'user' ? scoreUser(settings, passages) : scoreAgent(settings, shareIn(whole, work));
  });
}

/** The agent said it before the end of its turn. */
export function isRemark({ speaker, via }: Entry): boolean {
  return speaker === 'agent' && via !== undefined;
}

/** How much a message ages those before it. A pasted log counts as little as a remark. */
function ageingBy({ entry, text }: Divided): number {
  return entry.speaker === 'user' ? 300 : Math.min(text.length, entry.via ? 500 : 3000);
}

function total<Weights extends Record<string, number>>(weights: Weights, signs: Signs<Weights>): number {
  return Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * Number(signs[name]), 0);
}

/** 1 at no distance, and 0.5 at `half`. */
const fading = (distance: number, half: number): number => half / (half + distance);

function scoreAgent(settings: Setting[], turnBearsOnWork: number): number[] {
  return settings.map((setting, index) => {
    const { entry, passage, subject, toEnd } = setting;
    const following = settings[index + 1]?.passage.text ?? '';
    const { kind, text, start } = passage;
    if (setting.isWithdrawn || text === GAP || !/[\p{L}\p{N}]/u.test(text)) return LEFT_OUT;
    const isFinal = entry.via === undefined;
    return total(AGENT_WEIGHTS, {
      ...setting,
      base: 1,
      lastReply: entry.kind === 'last-reply',
      midTurn: entry.via === 'mid-turn',
      // Remarks are all that is known of an unfinished turn, and the later ones know more.
      atWork: entry.via === 'at-work' && 1 - fading(toEnd, 1500),
      opensReply: isFinal && fading(start, 250),
      closesReply: fading(toEnd, 150),
      turnBearsOnWork,
      concrete: CONCRETE.test(text),
      reason: REASON.test(text),
      decision: isDecision(text),
      openWork: namesOpenWork(text),
      negation: NEGATION.test(text),
      hedge: HEDGE.test(text),
      intention: isIntention(text),
      // The agent goes on to check it, and what it then finds counts instead.
      tentative: isIntention(following) && CHECKING.test(following),
      question: isQuestion(text),
      code: kind === 'code',
      table: text.startsWith('|'),
      long: text.length / 500,
      slight: subject.size < 3 || (text.length < 80 && /:\**$/.test(text)),
      repeated: setting.repeated ** 2,
    });
  });
}

function scoreUser(settings: Setting[], passages: Passage[]): number[] {
  const pasted = pastedPassages(passages);
  let errors = 0;
  const places = isDocument(passages) ? placesInDocument(passages) : [];
  return settings.map((setting, index) => {
    const { entry, passage, toEnd, inLastTurns } = setting;
    const { text, start } = passage;
    const isKey = inLastTurns || entry.request === 'task';
    if (text === GAP || (setting.repeated > 0.99 && index > 0 && !isKey)) return LEFT_OUT;
    const place = places[index];
    return total(USER_WEIGHTS, {
      ...setting,
      base: 1,
      task: entry.request === 'task',
      first: entry.request === 'first' || entry.request === 'former',
      opensMessage: fading(start, 400),
      closesMessage: !place && fading(toEnd, 150),
      answer: entry.via !== undefined,
      decision: isDecision(text),
      negation: NEGATION.test(text),
      // Of a log, the two ends and the first errors say the most.
      pasted: pasted[index] === true && passages.length > 1 && 1 - fading(Math.min(start, toEnd), 200) / 2,
      error: pasted[index] === true && ERROR_LINE.test(text) && errors++ < 3,
      step: place?.section === 'steps' && 1 - fading(place.depth, 200) / 2,
      aims: place !== undefined && place.section !== 'steps',
      assent: !isKey && entry.via === undefined && passages.length === 1 && !isRequest(text),
      repeated: !isKey && setting.repeated ** 2,
    });
  });
}
