// How prompts, replies and the ends of turns change a session.
import type { EventOf } from '../agents/events';
import { handoffIdIn } from '../rules/sentences';
import { afterPrompt, afterReply, afterTurn, type Canary } from './canary';
import { cleanCanary, cleanLine, cleanText, LENGTH } from './clean';
import { detectFrustration } from './detect';
import { noteInput, noteOpened, noteRequest, updateTurn, type FoldState } from './fold-state';
import { addReply, addWords, continueReply } from './history';
import { KEEP, keepLatest, type Session, type UserWords } from './session';
import { usageLimitIn } from './usage-limit';

export function foldPrompt(state: FoldState, { text, aside = false, at: time }: EventOf<'prompt'>): void {
  const { session } = state;
  // Old formats record no end of turn. One that stopped at a call was cut short.
  if (session.activity === 'working' || session.isEndAssumed) endTurn(state, !state.replied);
  const [turn, at] = [++session.turns, time ?? null];
  keepLatest(state.undo, { turn, canary: session.canary, todos: session.todos }, KEEP.undo);
  Object.assign(state, { aside, replied: false, isReplyOpen: false, failures: {} });
  Object.assign(session, { activity: 'working', isEndAssumed: false, error: null });
  if (!aside) noteInput(state, text.length);
  if (turn === 1 && handoffIdIn(text)) session.resumedHandoffId = handoffIdIn(cleanText(text, LENGTH.prompt)) ?? null;
  if (!aside) noteOpened(session, text);
  const logged = { turn, at, tokens: null, toolCalls: 0, hasReply: false, canary: session.canary.state };
  keepLatest(session.turnLog, logged, KEEP.turnLog);
  hear(state, { turn, at, via: 'prompt', text });
}

export function foldUserWords(state: FoldState, { at, via, text, question }: EventOf<'user-words'>): void {
  hear(state, { turn: state.session.turns, at: at ?? null, via, text, ...(question && { question }) });
}

function hear(state: FoldState, said: UserWords): void {
  const { session, history, aside } = state;
  const { prompts } = session;
  if (said.via === 'prompt' || prompts.length < KEEP.firstPrompts)
    prompts.push({ turn: said.turn, at: said.at, via: said.via, text: said.text });
  if (prompts.length > KEEP.prompts) prompts.splice(KEEP.firstPrompts, 1);
  if (history) addWords(history, aside ? { ...said, isAside: true } : said);
  if (aside) return;
  setCanary(session, afterPrompt(session.canary, said.text.slice(0, LENGTH.prompt)));
  detectFrustration(state, said);
}

export function foldReply(state: FoldState, reply: EventOf<'reply'>): void {
  const { text, mayBeLast } = reply;
  const { session, history } = state;
  if (text.trim() === '') return;
  if (history && state.isReplyOpen) continueReply(history);
  if (history) addReply(history, session.turns, reply);
  state.isReplyOpen = !reply.isClosing;
  if (state.aside) return;
  state.replied = true;
  session.usageLimit = null;
  noteRequest(state);
  updateTurn(session, { hasReply: true });
  session.isEndAssumed = mayBeLast === true && session.running.every(({ background }) => background);
  session.activity = session.isEndAssumed ? 'done' : 'working';
  setCanary(session, afterReply(session.canary, text, session.turns));
}

export function foldTurnEnd(state: FoldState, end: EventOf<'turn-end'>): void {
  const { outcome, error } = end;
  if (outcome === 'failed' && !state.aside) noteUsageLimit(state.session, end);
  endTurn(state, outcome !== 'done');
  state.isReplyOpen = false;
  state.session.activity = outcome;
  state.session.isEndAssumed = false;
  state.session.error = error ? cleanLine(error) : null;
}

/** Another failure ends a limit only in a later turn: a client may follow the limit with a vaguer error. */
function noteUsageLimit(session: Session, end: EventOf<'turn-end'>): void {
  const limit = usageLimitIn(end);
  if (limit) session.usageLimit = { turn: session.turns, ...limit };
  else if (session.usageLimit?.turn !== session.turns) session.usageLimit = null;
}

function endTurn(state: FoldState, cutShort: boolean): void {
  const { session } = state;
  setCanary(session, afterTurn(session.canary, session.turns, cutShort || state.aside));
  session.running = session.running.filter((call) => call.background);
}

function setCanary(session: Session, canary: Canary): void {
  if (canary.state !== session.canary.state) updateTurn(session, { canary: canary.state });
  session.canary = cleanCanary(canary, session.canary);
}
