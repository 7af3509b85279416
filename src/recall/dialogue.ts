// A session's record as turns of messages: what was said and what was run, in order.
import { outcomeWords } from '../agents/events';
import {
  byPlace,
  LAST_PLACE,
  type Operation,
  type Placed,
  type SessionRecord,
  type UserWords,
} from '../record/session';
import { titleOf } from '../record/task';
import { isHandoffPacket } from '../rules/sentences';

/** `handoff` is a packet that was given as a prompt, and `summary` is what an agent wrote at a compaction. */
export type Speaker = 'user' | 'agent' | 'plan' | 'summary' | 'handoff' | 'command' | 'edit' | 'subagent';

export interface Message extends Placed {
  at: number | null;
  speaker: Speaker;
  text: string;
  /** The agent went on after saying it. */
  isInterim?: boolean;
}

export interface NamedSession {
  id: string;
  /** The start of the id, long enough for `--session`. */
  shortId: string;
  agent: string;
  title: string;
}

export interface Turn {
  session: NamedSession;
  number: number;
  at: number | null;
  messages: Message[];
}

/** A call of recall itself, which only repeats a question and its answer. */
const RECALL_CALL = /\bsurf(?:\.cmd)?["']? recall\b|surf_recall$/;

export const SHORT_ID = 8;

/** `key` is `<agent>:<id>`. */
export function idOf({ key }: { key: string }): string {
  return key.slice(key.indexOf(':') + 1);
}

export function namedSession(key: string, record: SessionRecord): NamedSession {
  const id = idOf({ key });
  return { id, shortId: id.slice(0, SHORT_ID), agent: key.slice(0, key.indexOf(':')), title: titleOf(record) ?? id };
}

/** Said at the time, and neither run nor retold. */
export function isSaid({ speaker }: Message): boolean {
  return speaker === 'user' || speaker === 'agent' || speaker === 'plan';
}

export function isProse({ speaker }: Message): boolean {
  return speaker !== 'command' && speaker !== 'edit' && speaker !== 'subagent';
}

/** Oldest first. A turn in which nothing was said or run is left out. */
export function turnsOf(record: SessionRecord, session: NamedSession): Turn[] {
  const outputs = new Map(record.lastOutputs.map(({ id, text }) => [id, text]));
  const started = new Map(record.turnLog.map(({ turn, at }) => [turn, at]));
  const turns = new Map<number, Turn>();
  function add(number: number, message: Message | undefined): void {
    if (!message?.text) return;
    const turn = turns.get(number) ?? { session, number, at: started.get(number) ?? message.at, messages: [] };
    turns.set(number, turn);
    turn.messages.push(message);
  }
  for (const said of record.userWords) for (const message of fromUser(said)) add(said.turn, message);
  for (const done of record.operations) add(done.turn, fromOperation(done, outputs.get(done.id)));
  for (const { turn, at = null, place, text, isFinal } of record.replies)
    add(turn, { at, place, speaker: 'agent', text, isInterim: !isFinal });
  for (const { turn, text } of record.plans) add(turn, { at: null, place: LAST_PLACE, speaker: 'plan', text });
  const latest = record.compactions.at(-1);
  const summaries = latest ? [{ ...latest, text: record.compactionSummary ?? '' }] : [];
  for (const { turn, at, text } of [...record.earlierSummaries, ...summaries])
    add(turn, { at, place: LAST_PLACE, speaker: 'summary', text });
  for (const { messages } of turns.values()) messages.sort(byTime);
  return [...turns.values()].sort((one, other) => one.number - other.number);
}

/** What has no time follows the rest of its turn. Equal times keep the transcript's order. */
function byTime(one: Message, other: Message): number {
  return (one.at ?? Number.MAX_SAFE_INTEGER) - (other.at ?? Number.MAX_SAFE_INTEGER) || byPlace(one, other);
}

function fromUser({ at, place, text, question, isAside }: UserWords): Message[] {
  if (isAside) return [];
  const said: Message = { at, place, speaker: isHandoffPacket(text) ? 'handoff' : 'user', text };
  return question ? [{ at, place, speaker: 'agent', text: question }, said] : [said];
}

function fromOperation(operation: Operation, lastOutput: string | undefined): Message | undefined {
  const { at, place, action, outcome, exitCode, reason, judgement, errors, output } = operation;
  if (action.type === 'command' && RECALL_CALL.test(action.command)) return undefined;
  let text =
    action.type === 'command' ? action.command : action.type === 'edit' ? action.paths.join('\n') : action.task;
  const printed = (output ?? lastOutput ?? errors ?? '').trim();
  const told = reason || judgement?.quote || '';
  if (outcome !== 'ok') text += `\n[${exitCode ? `exit code ${exitCode}` : outcomeWords(outcome)}]`;
  if (!printed.includes(told)) text += `\n${told}`;
  return { at, place, speaker: action.type, text: printed ? `${text}\n${printed}` : text };
}

/** The turn in which the agent is calling recall, if it still has all of that turn before it. */
export function askingTurnOf({ running, turns, compactions }: SessionRecord): number | undefined {
  const isAsking = running.some(
    ({ name, action, turn }) => turn === turns && RECALL_CALL.test(action.type === 'command' ? action.command : name),
  );
  return isAsking && compactions.at(-1)?.turn !== turns ? turns : undefined;
}

export function isLater(turn: Turn, other: Turn): boolean {
  return turn.session === other.session ? turn.number > other.number : (turn.at ?? 0) > (other.at ?? Infinity);
}
