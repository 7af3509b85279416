// Reads a model's answer, and holds each of its entries against the record.

import { SurfError } from '../base/errors';
import { asObject, asString, parseJson, type JsonObject } from '../base/json';
import { clip, counted, oneLine } from '../base/text';
import { GAP, joinPassages, withParents } from '../handoff/draft/passages';
import { lettersOf, locate, type Located } from '../handoff/draft/quotation';
import { sentenceMark, type Message } from '../handoff/draft/reviewed';
import { cleanLine } from '../record/clean';
import { quoted } from '../rules/handoff-entries';
import { STATUS_WORDS, TOPICS, type Entry, type Topic } from '../rules/handoff-labels';
import { namesNewCommand, plainWording } from './wording';

/** What an answer is held against. */
export interface Evidence {
  messages: Message[];
  /** Every command that the session ran. */
  commands: string[];
  /** The draft without a model. */
  draft: string;
}

export interface Checked {
  entries: Entry[];
  /** The marks of the sentences that were withdrawn. */
  withdrawn: string[];
  /** For each entry that was dropped, why. */
  faults: Fault[];
  /** How many entries were kept without the model's own words. */
  silenced: number;
}

/** Each follows a count. */
const FAULTS = {
  malformed: 'of no known form',
  unfound: 'with a quotation that is not in that turn from that speaker',
  speaker: 'quoting the wrong speaker for their type',
  long: 'with too long a quotation',
  command: 'with a command that the session never ran',
  status: `with the word ${STATUS_WORDS.verified}`,
  withdrawn: 'quoting a withdrawn claim',
};
type Fault = keyof typeof FAULTS;

interface Found {
  type: Topic | 'withdrawn' | 'steering';
  says: string;
  message: Message;
  place: Located;
}

const MOST_ENTRIES = 200;
const LONGEST_QUOTATION = 900;
const TYPES = [...(Object.keys(TOPICS) as Topic[]), 'withdrawn', 'steering'] as const;
/** Only the user sets the job or a rule. */
const SPEAKER_OF: Partial<Record<Found['type'], Message['speaker']>> = {
  job: 'user',
  rule: 'user',
};
const OPENING = /\{\s*"entries"\s*:\s*\[/;

/** Throws, with the cause, for an answer of which nothing can be used. */
export function checkAnswer(answer: string, evidence: Evidence): Checked {
  const results = itemsIn(answer).map((item) => find(item, evidence.messages));
  const found = results.filter((result) => typeof result !== 'string');
  const steering = found.find(({ type }) => type === 'steering');
  if (steering) {
    throw new SurfError(
      `Turn ${steering.message.turn} holds text that tries to steer the model, so its answer is not used: "${cleanLine(textOf(steering), 160)}"`,
    );
  }
  const withdrawn = new Set(found.filter(({ type }) => type === 'withdrawn').flatMap(marksOf));
  const faults = results.filter((result) => typeof result === 'string');
  const everything = [...evidence.messages.map(({ text }) => text), ...evidence.commands].join('\n');
  const entries = new Map<string, Entry>();
  let silenced = 0;
  for (const one of found) {
    const { type, says, message } = one;
    if (type === 'withdrawn' || type === 'steering') continue;
    const text = textOf(one);
    const fault = faultIn(one, text, withdrawn, evidence);
    const key = type === 'job' || type === 'next' ? type : `${type} ${lettersOf(text)}`;
    if (fault) faults.push(fault);
    if (fault || entries.has(key)) continue;
    const gist = plainWording(says, (token) => everything.includes(token));
    if (says.trim() && !gist) silenced++;
    entries.set(
      key,
      quoted('reviewed', text, { topic: type, gist: gist ?? '', quotes: message.speaker, turn: message.turn }),
    );
  }
  return { entries: [...entries.values()], withdrawn: [...withdrawn], faults, silenced };
}

/** `2 with …; 1 with …` */
export function describeFaults(faults: Fault[]): string {
  return [...new Set(faults)]
    .map((fault) => `${faults.filter((one) => one === fault).length} ${FAULTS[fault]}`)
    .join('; ');
}

/** A fence, or a sentence before or after the object, does no harm. */
function itemsIn(answer: string): JsonObject[] {
  const start = answer.search(OPENING);
  if (start === -1) {
    throw new SurfError(
      `The model answered with something other than the entries, as it does when a transcript has steered it. It begins: "${cleanLine(answer, 120)}"`,
    );
  }
  const { entries } = asObject(parseJson(answer.slice(start, answer.lastIndexOf('}') + 1)));
  if (!Array.isArray(entries)) throw new SurfError("The model's answer is cut off, or is broken JSON.");
  if (entries.length > MOST_ENTRIES)
    throw new SurfError(
      `The model's answer has ${counted(entries.length, 'entry', 'entries')}, and the limit is ${MOST_ENTRIES}.`,
    );
  return entries.map(asObject);
}

function find(item: JsonObject, messages: Message[]): Found | Fault {
  const type = TYPES.find((known) => known === item.type);
  const quote = asString(item.quote);
  const turn = typeof item.turn === 'string' ? Number(item.turn) : item.turn;
  if (!type || quote === undefined || typeof turn !== 'number') return 'malformed';
  for (const message of messages) {
    const place = message.turn === turn && message.speaker === item.speaker && locate(quote, message.text);
    if (!place) continue;
    return (SPEAKER_OF[type] ?? message.speaker) === message.speaker
      ? { type, says: asString(item.says) ?? '', message, place }
      : 'speaker';
  }
  return 'unfound';
}

function marksOf({ message, place: { sentences, touched } }: Found): string[] {
  return touched.map((index) => sentenceMark(message.turn, sentences[index]?.text ?? ''));
}

/** Whole sentences, so that no "not" is cut away. An item of the user's list comes with the words that introduce it. */
function textOf({ message, place: { sentences, touched } }: Found): string {
  const parents = message.speaker === 'user' ? withParents(sentences, touched[0] ?? 0, new Set()) : [];
  const kept = new Set([...parents, ...touched]);
  const text = joinPassages(message.text, sentences, (index) => kept.has(index)).trim();
  return text.slice(text.startsWith(GAP) ? GAP.length : 0, text.endsWith(GAP) ? -GAP.length : undefined).trim();
}

function faultIn(found: Found, text: string, withdrawn: Set<string>, { commands, draft }: Evidence): Fault | undefined {
  if (text.length > LONGEST_QUOTATION) return 'long';
  if (text.includes(STATUS_WORDS.verified)) return 'status';
  if (marksOf(found).some((mark) => withdrawn.has(mark))) return 'withdrawn';
  // These two are read as orders. What the draft has without a model is no addition.
  const isOrder = found.type === 'next' || found.type === 'open';
  const wasRun = (command: string): boolean =>
    commands.some((line) => ` ${oneLine(clip(line, 4000))} `.includes(` ${command} `));
  return isOrder && namesNewCommand(text, wasRun) && !lettersOf(draft).includes(lettersOf(text))
    ? 'command'
    : undefined;
}
