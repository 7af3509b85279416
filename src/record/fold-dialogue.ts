import type { EventOf } from '../agents/events';
import { clip, oneLine } from '../base/text';
import { handoffIdIn, intentFrameIn } from '../rules/sentences';
import { followRules } from '../rules/suggest';
import { afterPrompt, afterReply, afterTurn, type Canary } from './canary';
import { detectFrustration } from './detect';
import { cleanLine, cleanText, noteInput, noteRequest, updateTurn, type FoldState } from './fold-state';
import { KEEP, keepLatest, LENGTH, type Session, type UserWords } from './session';

export function foldPrompt(state: FoldState, event: EventOf<'prompt'>): void {
  const { session } = state;
  // Old formats record no end of turn. One that stopped at a call was cut short.
  if (session.activity === 'working' || session.isEndAssumed) endTurn(state, !state.replied);
  const at = event.at ?? null;
  const text = cleanText(event.text, LENGTH.latestPrompt);
  session.turns += 1;
  keepLatest(state.undo, { turn: session.turns, canary: session.canary, todos: session.todos }, KEEP.undo);
  Object.assign(state, { aside: event.aside === true, replied: false, failures: {} });
  Object.assign(session, { activity: 'working', isEndAssumed: false, error: null });
  if (!event.aside) noteInput(state, event.text.length);
  if (session.turns === 1) session.resumedHandoffId = handoffIdIn(text) ?? null;
  const prompt = clip(oneLine(text.slice(0, LENGTH.turnPrompt * 2)), LENGTH.turnPrompt);
  const record = { turn: session.turns, at, prompt, tokens: null, toolCalls: 0, canary: session.canary.state };
  keepLatest(session.turnLog, record, KEEP.turnLog);
  hear(state, { turn: session.turns, at, via: 'prompt', text });
}

export function foldUserWords(state: FoldState, { at, via, text, question }: EventOf<'user-words'>): void {
  const asked = question ? { question: cleanText(question, LENGTH.question) } : {};
  hear(state, { turn: state.session.turns, at: at ?? null, via, text: cleanText(text, LENGTH.firstPrompts), ...asked });
}

export function foldReply(state: FoldState, { text, mayBeLast }: EventOf<'reply'>): void {
  const { session } = state;
  if (state.aside || text.trim() === '') return;
  state.replied = true;
  noteRequest(state);
  session.isEndAssumed = mayBeLast === true && session.running.every(({ background }) => background);
  session.activity = session.isEndAssumed ? 'done' : 'working';
  setCanary(session, afterReply(session.canary, text, session.turns));
  noteIntentBlocks(session, text);
  const reply = { turn: session.turns, text };
  if (session.replies.at(-1)?.turn === reply.turn) session.replies.pop();
  keepLatest(session.replies, reply, KEEP.replies);
}

export function foldTurnEnd(state: FoldState, { outcome, error }: EventOf<'turn-end'>): void {
  endTurn(state, outcome !== 'done');
  state.session.activity = outcome;
  state.session.isEndAssumed = false;
  state.session.error = error ? cleanLine(error) : null;
}

function endTurn(state: FoldState, cutShort: boolean): void {
  const { session } = state;
  setCanary(session, afterTurn(session.canary, session.turns, cutShort || state.aside));
  session.running = session.running.filter((call) => call.background);
}

function setCanary(session: Session, canary: Canary): void {
  if (canary.state !== session.canary.state) updateTurn(session, { canary: canary.state });
  const isNewName = canary.name !== null && canary.name !== session.canary.name;
  session.canary = isNewName ? { ...canary, name: cleanLine(canary.name ?? '') } : canary;
}

function hear(state: FoldState, words: UserWords): void {
  const { session } = state;
  keepWords(session.userWords, words);
  if (state.aside) return;
  session.canary = afterPrompt(session.canary, words.text);
  session.rules = followRules(session.rules, words.text, words.turn);
  // A packet quotes an earlier session and adds our own instructions. Neither is this user's voice.
  if (handoffIdIn(words.text)) return noteHandedFrame(session, words);
  detectFrustration(state, words.text, words.at);
  noteIntentBlocks(session, words.text);
}

function keepWords(list: UserWords[], words: UserWords): void {
  const index = words.via === 'prompt' ? list.findLastIndex((earlier) => earlier.via === 'prompt') : -1;
  const previous = list[index];
  const length = index < KEEP.firstUserWords ? LENGTH.firstPrompts : LENGTH.earlierWords;
  if (previous) list[index] = { ...previous, text: clip(previous.text, length) };
  // A message that was queued in mid-turn can come again as the next prompt.
  const last = list.at(-1);
  if (words.via === 'prompt' && last?.via === 'mid-turn' && last.text === words.text) list.pop();
  list.push(words);
  if (list.length > KEEP.userWords) list.splice(KEEP.firstUserWords, 1);
}

function noteHandedFrame(session: Session, { turn, text }: UserWords): void {
  const frame = intentFrameIn(text);
  if (frame) keepLatest(session.intentBlocks, { turn, text: frame, handed: true }, KEEP.intentBlocks);
}

const INTENT_HEADING = /^#{1,6} *intent (?:frame|check|resolution)\b/i;

function noteIntentBlocks(session: Session, text: string): void {
  if (!/# *intent /i.test(text)) return;
  for (const part of cleanText(text, LENGTH.latestPrompt).split(/^(?=#{1,2} |#{1,6} *intent |```)/im)) {
    // A numbered heading or a labelled field tells a block from mere talk of one.
    if (!INTENT_HEADING.test(part) || !/^.*#\d|outcome/i.test(part)) continue;
    const block = { turn: session.turns, text: clip(part.trim(), LENGTH.intentBlock) };
    keepLatest(session.intentBlocks, block, KEEP.intentBlocks);
  }
}
