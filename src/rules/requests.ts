// What one message of the user asks for: its own words, and whether they can name a job.
import { clip, oneLine } from '../base/text';
import { clausesOf, isPoliteOrder, isQuestion, OWN_MESSAGE, sentencesOf } from './sentences';
import { isOrder, termsOf, wordSet } from './words';

const RESUME = `continue proceed resume keep going carry again retry sigue continúa continua continuar continuez weiter
  продолжай продолжи 继续 繼續 请继续 請繼續 继续吧 続けて 続けてください 계속 계속해 계속해줘`;
const RESUME_WORDS = wordSet(RESUME);
const ASSENT = wordSet(`${RESUME}
  y yes yeah yep yup no nope ok okay k sure please pls thanks thank you thx go ahead on do it that this lets let's sounds
  looks good great fine lgtm perfect nice cool done next try and the work with from where left off option both all a b c
  now right correct agreed approved just so status were hit limit crashed task working sorry hi hello hey there morning
  sí si vale dale gracias por favor hola sim pode obrigado oi olá oui merci bonjour salut ja nein mach bitte danke hallo
  да нет ок давай спасибо привет 好 好的 是 是的 可以 谢谢 你好 はい お願いします こんにちは 네 응 안녕하세요`);
const REFUSAL = wordSet('no nope nein нет');
const GO_ON =
  /\b(?:contin[uú]|resum[ei]|proceed|pick(?:ing)? (?:\w+ )?(?:back )?up|(?:carry|go|press) on|keep (?:going|on|working|at)|back to (?:it|work)|take (?:\w+ )?over|finish|where (?:were|was) |left off|sigu[ea]|segu[ie]|retom[ae]|prossig|repren|poursui|weiter|fortfahr|fortsetz|riprend)|продолж|继续|繼續|接着|続[けき]|再開|계속|이어서/i;
/** Words for the earlier session and how it ended, and the small words around them. */
const ABOUT_THE_BREAK = wordSet(`
  i i'm i've me my we we're our us your you're he she they its it's is was had has have been got can could would will what which
  whatever when here there before after in at to of out up over back as an for then since because
  pick picking press take finish continuing doing did leave stop stopped ended started interrupted died ran reached
  crash clear cleared reset restart restarted usage rate limits quota tokens credits
  into get today hour h step steps plan planned remaining rest todos tasks implementation implementing discussion
  last previous prior earlier other old latest yesterday session conversation chat thread agent context handoff job
  donde dónde lo la el con quedamos nos dejamos dejaste seguimos sigamos trabajo tarea de onde paramos parou o
  là où on s'est arrêté en était le travail s'il vous te plaît wo wir aufgehört haben da mit der arbeit aufgabe
  с того места где остановились работу пожалуйста`);
/** The same in Chinese, Japanese and Korean, where such words run together. */
const RUN_TOGETHER =
  /^(?:[请請吧的了把从從]|继续|繼續|接着|之前|刚才|上次|上一个|工作|任务|会话|做|続[けき]|再開|前回|作業|さっき|お願い|ください|から|して|します|[のをて]|계속|이어서|진행|작업|주세요|[해줘])+$/;
/** A path, some code or a number, unless it is the length of a limit. */
const NAMES_A_THING = /[\\/`]|\w\.\w|\d(?![\d ]*-?h)/;
const POINTS_TO_A_FILE = wordSet(
  'read open load follow see use start begin get to in handoff file pending latest first then',
);
const INTERJECTIONS = /^(?:(?:h+m+|u+h+|u+m+|a+h+|o+h+|wow|huh|lol|wait|nice|cool|great|thanks|well)\b\W*)+/i;
/** Every job ends in these, so they name none. */
const ROUTINE = termsOf('commit push pull pr merge open draft status work thanks thank');
const POINTS_BACK = /\b(?:it|that|this|those|these|them|same)\b/i;
const WISH =
  /\b(?:(?:can|could|shall) we|(?:we|you) (?:need|should|have to)|I(?: want| need| would like|['’]d like))\b/i;

export const SHORT_ANSWER = 100;
/** Only this much of a message is judged, as a session's summary keeps no more of an older prompt. */
const JUDGED = 1400;
const READ = 20_000;

/** It bound the session that it was sent to. A successor gets its own, with the next generation. */
const CANARY_CONTRACT = /\bContext canary\. [^]{0,900}?"CANARY TRIPPED"\.\s*/;
const ATTACHMENT = /^(?:\s*(?:@"[^"\n]{1,1000}"|@\S*[\\/.]\S*|#file:\S+|\[(?:Image|Pasted|Attach)[^\]\n]{0,200}\]))+/i;
const HEADING = /^(?:#{1,6} +(.{1,60})|\*\*(.{1,40}?):?\*\*:?|<([a-z_]{1,30})>|(\p{L}[\p{L} ]{0,24}):(?= |$))/u;
const NAMES_THE_TASK =
  /^(?:(?:your|the|current|new) )?(?:task|goal|objective|request|job|mission|tarea|tarefa|aufgabe|tâche)\W*$/i;
const NAMES_A_ROLE = /^(?:your )?(?:role|persona|system|rol|rolle|rôle|papel)\W*$/i;
const GIVES_A_ROLE =
  /^(?:you(?: are|['’]re) (?:an?|the|my|our|now)|(?:act|acting) as|pretend|imagine you|eres un|actúa como|você é um|atue como|tu es un|du bist (?:ein|der|die))\S* |^(?:你是|あなたは)/i;

/** False for "continue", "yes, do it", a greeting and the like. */
export function isRequest(text: string): boolean {
  return text.length > SHORT_ANSWER || plainWordsOf(text).some((word) => !ASSENT.has(word));
}

/** Whether a message says to go on, whatever else it says. */
function mentionsGoingOn(text: string): boolean {
  return GO_ON.test(text.slice(0, JUDGED));
}

/** "Please continue where we left off" names no work, and so can only mean what went before. */
export function asksOnlyToContinue(text: string, agentNames: string[]): boolean {
  if (text.length > 2 * SHORT_ANSWER || !mentionsGoingOn(text) || NAMES_A_THING.test(text)) return false;
  const names = new Set(agentNames.flatMap(plainWordsOf));
  return plainWordsOf(text).every(
    (word) =>
      (ASSENT.has(word) && !REFUSAL.has(word)) ||
      ABOUT_THE_BREAK.has(word) ||
      names.has(word) ||
      RUN_TOGETHER.test(word) ||
      (/^[\p{sc=Latin}\p{sc=Cyrillic}]+$/u.test(word) && mentionsGoingOn(word)),
  );
}

/** Whether a prompt beside a handoff asks for its work to be done, rather than for something about the file. */
export function asksToTakeOver(prompt: string): boolean {
  if (/^\s*[/$]surf[:-]resume\b/.test(prompt)) return true;
  const said = prompt.slice(0, JUDGED).replace(/\S*\.context-surfing\S*|\S+\.md\b/gi, '');
  const isWish = (sentence: string): boolean => !isQuestion(sentence) || isPoliteOrder(sentence);
  const goesOn = (sentence: string): boolean =>
    isWish(sentence) &&
    clausesOf(sentence).some(({ text }) => mentionsGoingOn(text) && !/n't\b|\bn(?:ot|ever)\b/.test(text));
  const onlyPoints = plainWordsOf(said).every((word) => ASSENT.has(word) || POINTS_TO_A_FILE.has(word));
  return (onlyPoints && /\.md\b|hand.?off/i.test(prompt)) || said.split(/(?<=[.!?]) |\n/).some(goesOn);
}

/** "Yes" accepts what was just proposed, while "ok, continue" goes back to the work. */
export function accepts(text: string): boolean {
  return !plainWordsOf(text.slice(0, SHORT_ANSWER)).some((word) => RESUME_WORDS.has(word));
}

function plainWordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replaceAll('’', "'")
      .match(/[\p{L}']+/gu) ?? []
  );
}

/** A message without what Context Surf gave the user to send. */
export function withoutOurWords(text: string): string {
  const own = text.replace(CANARY_CONTRACT, '');
  return OWN_MESSAGE.test(own.slice(0, 300)) ? '' : own;
}

/** A message from where its request starts: after an attachment, a greeting or a role, or under a heading like "Task". */
function askedIn(message: string): string {
  const lines = message.slice(0, READ).replace(ATTACHMENT, '').trim().split('\n');
  const headings = lines.map((line) => HEADING.exec(line.trim())?.slice(1).find(Boolean));
  const named = headings.findIndex((title) => NAMES_THE_TASK.test(title ?? ''));
  if (named !== -1) {
    const end = headings.findIndex((title, at) => at > named && title !== undefined);
    const opening = (lines[named] ?? '').trim().replace(HEADING, '');
    const section = [opening, ...lines.slice(named + 1, end === -1 ? undefined : end)].join('\n').trim();
    if (section) return section;
  }
  const endOfRole = NAMES_A_ROLE.test(headings[0] ?? '') ? lines.findIndex((line, at) => at > 1 && !line.trim()) : 0;
  let rest = lines.slice(Math.max(0, endOfRole)).join('\n').trim();
  for (let opening; (opening = /^.{1,400}?(?:[.!?](?=\s|$)|[。！？]|\n|$)/.exec(rest)?.[0]);) {
    // "Go with option 2" is part of the request.
    if ((isRequest(opening) || /\d/.test(opening)) && !GIVES_A_ROLE.test(opening)) break;
    rest = rest.slice(opening.length).trimStart().replace(ATTACHMENT, '').trimStart();
  }
  return rest;
}

function asksForAction(sentence: string): boolean {
  // No list has every verb, but after these words a bare one is an order.
  const verb = /^(?:also|now|next|please),? ([a-z]+)(?<!ed|ing|ly|[^s]s) /i.exec(sentence)?.[1];
  if (verb && termsOf(verb).size > 0 && !POINTS_BACK.test(verb)) return true;
  return WISH.test(sentence) || clausesOf(sentence.replace(INTERJECTIONS, '')).some(({ text }) => isOrder(text));
}

/** A request in one line of at most `length`. Of a long one: how it opens, and the sentences that ask. */
export function requestLine(message: string, length: number): string {
  const asked = askedIn(message) || message.slice(0, READ);
  const whole = oneLine(asked);
  if (whole.length <= length) return whole;
  const [first = whole, ...others] = sentencesOf(asked);
  const asking = others.filter((sentence) => isQuestion(sentence) || asksForAction(sentence));
  const chosen = new Set<string>();
  let left = length - first.length;
  for (const sentence of [...asking, ...others]) {
    if (chosen.has(sentence) || left < 40) continue;
    chosen.add(sentence);
    left -= sentence.length + 3;
  }
  const rest = others.flatMap((sentence, at) =>
    chosen.has(sentence) ? [at === 0 || chosen.has(others[at - 1] ?? '') ? sentence : `… ${sentence}`] : [],
  );
  return clipAtWord([first, ...rest].join(' '), length);
}

export function clipAtWord(line: string, length: number): string {
  return line.length <= length ? line : clip(line, length).replace(/ \S{0,30}$/, '…');
}

export interface Wording {
  /** How many words of its own subject it has. */
  weight: number;
  /** It is worded as an order or a wish. Only English shows this. */
  isOrder: boolean;
  /** It is short, and its subject is something said before. */
  pointsBack: boolean;
}

export function wordingOf(message: string): Wording {
  const asked = askedIn(message.slice(0, JUDGED)).replace(INTERJECTIONS, '');
  const terms = [...termsOf(asked)].filter((term) => !ROUTINE.has(term));
  // A script without spaces gives a term for each character, and a word has about two.
  const weight = terms.reduce((sum, term) => sum + (term.length === 1 ? 0.5 : 1), 0);
  return {
    weight,
    isOrder: sentencesOf(asked).some(asksForAction),
    pointsBack: weight < 6 && POINTS_BACK.test(asked),
  };
}
