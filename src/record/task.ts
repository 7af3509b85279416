// What the user asked for. The title, the anchor and the handoff all take a session's task from here.
import { clip, oneLine } from '../base/text';
import { isHandoffPacket, OWN_MESSAGE, packetEntries, packetSection, taskIn } from '../rules/sentences';
import { termsOf } from '../rules/words';
import { LENGTH } from './clean';
import type { History, Session, UserWords } from './session';

/** Something that the user said, word for word. */
export interface Said {
  turn: number;
  text: string;
}

const ASSENT = new Set(
  (
    'y yes yeah yep yup no nope ok okay k sure please pls thanks thank you thx continue proceed resume go ahead on keep going carry do it ' +
    "that this lets let's sounds looks good great fine lgtm perfect nice cool done next again try retry and the work with from where " +
    'left off option both all a b c hi hello hey now right correct agreed approved just so status you were hit limit crashed task working sorry ' +
    'sí si vale dale sigue continúa continua continuar gracias por favor sim pode obrigado oui continuez merci ja nein weiter mach ' +
    'bitte danke да нет ок давай продолжай продолжи спасибо 继续 繼續 请继续 請繼續 继续吧 好 好的 是 是的 可以 谢谢 はい 続けて 続けてください ' +
    'お願いします 네 응 계속 계속해 계속해줘'
  ).split(' '),
);
export const SHORT_ANSWER = 100;
const BARE_COMMAND = /^\s*\/[\w:-]+\s*$/;
const POLITE_REQUEST = /\b(?:(?:can|could|would) (?:you|we)|please|let's)\b/i;

/** False for "continue", "yes, do it" and the like. */
export function isRequest(text: string): boolean {
  if (text.length > SHORT_ANSWER) return true;
  return (text.toLowerCase().match(/[\p{L}'’]+/gu) ?? []).some((word) => !ASSENT.has(word.replace('’', "'")));
}

/** Not assent, an answer to the agent, or a message of ours that the user passed on. */
function asksForSomething({ via, text }: UserWords): boolean {
  return via !== 'answer' && !OWN_MESSAGE.test(text.slice(0, 300)) && isRequest(text);
}

/** The request that is the session's task. A bare command such as `/init` says little, so it comes last. */
export function firstRequest(words: UserWords[]): UserWords | undefined {
  return words.find((said) => asksForSomething(said) && !BARE_COMMAND.test(said.text)) ?? words.find(asksForSomething);
}

/** The requests that can change the work, which the reason for rejecting one call seldom does. */
export function requestsIn(words: UserWords[]): UserWords[] {
  return words.filter((said) => said.via !== 'rejection' && asksForSomething(said));
}

export function taskOf({ userWords }: History): Said | null {
  const first = firstRequest(userWords);
  return first ? asSaid(first) : null;
}

/** The agent's own title, or else the start of the task. */
export function titleOf({ title, prompts, resumedHandoffId }: Session): string | null {
  const task = title === null ? (firstRequest(prompts) ?? prompts[0])?.text : undefined;
  const handedOver = resumedHandoffId && task && taskIn(task);
  const name = title ?? (handedOver ? `Handoff: ${handedOver}` : task);
  return name ? clip(oneLine(name.slice(0, 400)), 80) : null;
}

/** All that the user asked for in words, oldest first. */
export function requestsOf({ userWords }: History): Said[] {
  // A message that was queued in mid-turn can come again as the next prompt.
  const isSaidAgain = ({ via, text }: UserWords, index: number): boolean =>
    via === 'mid-turn' && userWords[index + 1]?.text === text;
  return userWords
    .filter((said, index) => asksForSomething(said) && !BARE_COMMAND.test(said.text) && !isSaidAgain(said, index))
    .map(asSaid);
}

function asSaid({ turn, text }: UserWords): Said {
  return { turn, text: clip(isHandoffPacket(text) ? requestIn(text) : text, LENGTH.prompt) };
}

/** The user's words that a packet's goal quotes, without its labels. */
function requestIn(packet: string): string {
  const quoted = packetEntries(packet, 'Goal').filter(({ speaker, form }) => speaker === 'user' && form === 'quote');
  return quoted.length > 0 ? quoted.map(({ text }) => text).join('\n') : packetSection(packet, 'Goal');
}

/** A request for work, as opposed to a question or a word or two. */
export function asksForWork({ text }: Said): boolean {
  const isQuestion = text.length < 300 && text.trimEnd().endsWith('?') && !POLITE_REQUEST.test(text);
  return !isQuestion && termsOf(text.slice(0, 300)).size >= 3;
}

/** The latest request for work after the task. */
export function scopeChangeOf(session: History): Said | null {
  return requestsOf(session).slice(1).findLast(asksForWork) ?? null;
}
