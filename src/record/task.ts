// The job in hand. Titles, the anchor, the hook's messages and the handoff all take it from here.
import { clip } from '../base/text';
import { accepts, isRequest, requestLine, withoutOurWords, wordingOf } from '../rules/requests';
import { isHandoffPacket, packetEntries, packetSection, taskIn } from '../rules/sentences';
import { statementsOf, type Statement } from '../rules/suggest';
import { LENGTH } from './clean';
import { withoutCorrections } from './corrections';
import { turnsWithEdits, type History, type Session, type SessionRecord, type UserWords } from './session';

/** Something that the user said, word for word. */
export interface Said {
  turn: number;
  text: string;
}

const BARE_COMMAND = /^\s*\/[\w:-]+\s*$/;
const TITLE_LENGTH = 80;
/** With this many tool calls, the agent took a message for work and not for talk. */
const WORK_CALLS = 3;
/** A message with this many words of its own is a request, whatever came of it. */
const WEIGHTY = 8;
/** After more remarks in a row than this, the talk is itself the job. */
const MOST_REMARKS = 3;

/** Not assent, an answer to the agent, or a message of ours that the user passed on. */
function asksForSomething({ via, text }: UserWords): boolean {
  return via !== 'answer' && isRequest(withoutOurWords(text));
}

/** The requests that can change the work, which the reason for rejecting one call seldom does. */
export function requestsIn(words: UserWords[]): UserWords[] {
  return words.filter((said) => said.via !== 'rejection' && asksForSomething(said));
}

/**
 * The prompt that set the latest real job. What came of a prompt tells a job from a remark in any
 * language, so wording decides only where nothing came of it. A session's summary and its record give the same one.
 */
export function jobAmong(words: UserWords[], session: Session): UserWords | undefined {
  const prompts = words.filter(({ via, isAside }) => via === 'prompt' && !isAside);
  const editedIn = turnsWithEdits(session);
  const remarks: { said: UserWords; weight: number }[] = [];
  let wasActedOn = false;
  for (const said of prompts.toReversed()) {
    if (isHandoffPacket(said.text)) return said;
    const text = withoutOurWords(said.text);
    const { weight, isOrder, pointsBack } = wordingOf(BARE_COMMAND.test(text) ? '' : withoutCorrections(text));
    const calls = session.turnLog.findLast(({ turn }) => turn === said.turn)?.toolCalls ?? 0;
    const hasEdits: boolean = editedIn.has(said.turn) || wasActedOn;
    const isUnanswered = said.turn === session.turns && !['done', 'closed'].includes(session.activity);
    const needed = isOrder || hasEdits || isUnanswered ? 2 : calls >= WORK_CALLS ? 3 : WEIGHTY;
    if (weight >= needed && (!pointsBack || (isOrder && weight > 2))) return said;
    // The edits after "yes" or "fix it" are what came of the prompt before.
    wasActedOn = hasEdits && weight < 2 && accepts(text);
    if (weight < 2) continue;
    remarks.push({ said, weight });
    const talk = remarks.length > MOST_REMARKS && remarks.find((remark) => remark.weight > 3);
    if (talk) return talk.said;
  }
  // A bare command such as `/init` says little, so it comes last.
  const requests = words.filter(asksForSomething);
  const heaviest = remarks.sort((one, other) => other.weight - one.weight)[0]?.said;
  return heaviest ?? requests.find(({ text }) => !BARE_COMMAND.test(text)) ?? requests[0];
}

/** The job in hand as the transcript shows it. */
export function taskOf(session: SessionRecord): Said | null {
  const job = jobAmong(session.userWords, session);
  return job ? asSaid(job) : null;
}

/** The job in hand, which the user may have chosen, and the latest request where that is another. */
export function requestsInHand(
  session: SessionRecord,
  chosen: Said | null = null,
): { task: Said | null; scopeChange: Said | null } {
  const task = chosen ?? taskOf(session);
  const latest = requestsOf({ userWords: session.userWords.filter(({ via }) => via !== 'rejection') }).at(-1);
  const isLater = latest && task && latest.turn >= task.turn + (chosen ? 1 : 0) && latest.text !== task.text;
  return { task, scopeChange: isLater ? latest : null };
}

/** The task that the user set, else the agent's own title, else the start of the job in hand. */
export function titleOf(session: Session, chosen: Said | null = null): string | null {
  const { title, prompts } = session;
  if (chosen || title !== null) return requestLine(chosen?.text ?? title ?? '', TITLE_LENGTH) || null;
  const text = (jobAmong(prompts, session) ?? prompts[0])?.text ?? '';
  const handedOver = isHandoffPacket(text) && taskIn(text);
  return requestLine(handedOver ? `Handoff: ${handedOver}` : withoutOurWords(text) || text, TITLE_LENGTH) || null;
}

/** All that the user asked for in words, oldest first. */
export function requestsOf({ userWords }: Pick<History, 'userWords'>): Said[] {
  // A message that was queued in mid-turn can come again as the next prompt.
  const isSaidAgain = ({ via, text }: UserWords, index: number): boolean =>
    via === 'mid-turn' && userWords[index + 1]?.text === text;
  return userWords
    .filter((said, index) => asksForSomething(said) && !BARE_COMMAND.test(said.text) && !isSaidAgain(said, index))
    .map(asSaid);
}

function asSaid({ turn, text }: UserWords): Said {
  return { turn, text: clip(isHandoffPacket(text) ? requestIn(text) : withoutOurWords(text), LENGTH.prompt) };
}

/** The request that a packet's task stands for, in full where the packet quotes it. */
function requestIn(packet: string): string {
  const quoted = packetEntries(packet, 'Goal').find(({ request }) => request === 'task');
  return quoted?.text ?? taskIn(packet) ?? packetSection(packet, 'Goal');
}

/** Each rule is held against each prompt, which is parsed once. */
const parsed = new WeakMap<UserWords, Statement[]>();

export function statementsIn(words: UserWords): Statement[] {
  const statements = parsed.get(words) ?? statementsOf(clip(words.text, LENGTH.prompt));
  parsed.set(words, statements);
  return statements;
}
