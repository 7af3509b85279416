import { cued } from './cued';
import { statesNorm } from './norms';
import { opensRule } from './openings';
import { type Clause, clausesOf } from './sentences';
import { wordsOf } from './subjects';
import { wordSet } from './terms';
import { setsHabit } from './topics';

const DIRECTIONS = wordSet(`
  use run write add keep ask check make commit push update follow reply answer respond tell show put include create test
  reuse track call name prefix log read give be do don't never always only prefer start end format fix document explain verify work
  think cite clean store save`);

const soundsLasting = cued(
  ['from now', 'from here', 'forward', 'time', 'rest of', 'session', 'rule', 'circumstance', 'limits', 'whenever'],
  /\b(?:from now on|for this (?:whole )?session (?:we|you|only)|from here on|going forward|moving forward|at all times|(?:for )?the rest of (?:this|the) (?:session|task|project)|as a (?:general )?rule|rule of thumb|under (?:no|any) circumstances?|off.limits|(?:every ?time|each time|whenever|any ?time) you(?!(?:'re| are) ready))\b/,
);
const lastsWithOrder = cued(
  ['future', 'next time', 'the way', 'as you', 'where', 'whenever', 'at a time', 'before', 'this session'],
  /^(?:note )?(?:in|for) (?:the )?future|\bin (?:the )?future\W*$|\b(?:next time|along the way|as you (?:go|progress|work)|where(?:ver)? (?:possible|we can|you can)|whenever|one at a time|for this session|before (?:answer|respond|reply|mak|edit|chang|writ|start)ing)\b/,
);
const setsLimit = cued(
  ['without', 'only', 'must', 'should', 'need', 'nothing'],
  /\b(?:without (?:changing|modifying|touching|editing|committing|pushing|breaking|asking|stopping|pausing|(?:adding|introducing) (?:a |any )?new|my (?:ok|approval|permission|consent|go|say|confirm|explicit|review)\w*)|(?:report|plan|read|review|research|analysis|merge)[ -]only\W*$|^(?:read|review|plan|research|analysis)[ -]only\b|(?:must|should) (?:never|not|stay|remain) (?:be )?(?:committed|pushed|edited|modified|touched|changed?|break|unchanged)\b|^(?:all|every) (?:\w+ ){1,3}(?:must|needs?)\b|^nothing .{0,40}(?:should|must|may) )/,
);

const ordersInLatinScript = cued(
  [
    'nunca',
    'mpre',
    'jam',
    'toujours',
    'nie',
    'immer',
    'nooit',
    'altijd',
    'vit',
    'vermeide',
    'no ',
    'não',
    'non ',
    ' pas',
    'keine',
    'partir',
    'ahora',
    'ab ',
    'désormais',
    "d'ora",
    'spond',
    'répond',
    'antwort',
  ],
  /^(?:nunca|siempre|sempre|jamás|jamais|toujours|niemals|nie|immer|nooit|altijd|evita|evite|évite|vermeide|no (?:uses|toques|hagas|modifiques|cambies)|não (?:use|mexa|faça|altere|modifique)|non (?:usare|toccare|modificare))\s|^n(?:e |')\w+ (?:jamais|pas)\b|^\S+e (?:\S+ )?(?:niemals|nie|immer|toujours|keine) |a partir de (?:ahora|agora)|de ahora en adelante|ab (?:jetzt|sofort)|désormais|à partir de maintenant|d'ora in poi|(?:respond|répond|antwort|rispond)\w* (?:\w+ )?(?:en|em|auf|in) (?:espa|fran|portug|deutsch|italian)/,
);
const OTHER_ORDERS =
  /不要|禁止|必須|務必|不准|請勿|中文回|[请請]用中文|^别[改动用删加]|語で(?:答|返|話|書|お願い)|するように。?$|必须|务必|始终|一律|不许|请勿|以后都|ないで|必ず|常に|今後は|하지 ?마|항상|절대|반드시|앞으로|никогда не|всегда|не (?:трогай|используй|меняй|делай)|впредь/;

const POLITE_ORDER = /^(?:\w+,? ){0,2}(?:can|could|would) (?:you|we) /i;
const SETS_THE_SCENE = /^(?:if|when\w*|before|after|once|for|in|on|from|unless|until)\b/;

/** "If the list is empty, don't print it" and "this would help and avoid a hang" describe, and order nothing. */
function continuesAccount(before: Clause[], { start }: Clause, sentence: string): boolean {
  const lead = before.map(({ text }) => text).join(' ');
  if (/\bif\b/.test(lead)) return !/\b(?:you|unsure|doubt|tests?|needed|possible)\b/.test(lead);
  const joint = sentence.slice(0, start).slice(-6);
  const previous = before.at(-1)?.text ?? '';
  // The subject carries over in "we stage it but don't commit" and "they don't log, don't retry".
  if (/[^,] but $/.test(joint) && /\b(?:we|they|i) (?!can|should|could|need|want|think|like|agree)\w+ /.test(previous))
    return true;
  if (/\bthey don't\b/.test(previous)) return true;
  const isJoined = /\band $/i.test(joint);
  return (
    isJoined &&
    /\b(?:would|could|will|is|are|was|they|which|to \w+)\b/.test(lead) &&
    !/^(?:never|always|we|make sure)\b/i.test(sentence.slice(start))
  );
}

function lastsAsAWhole(clauses: Clause[], plain: string): boolean {
  if (soundsLasting(plain) || ordersInLatinScript(plain)) return true;
  if (setsLimit(plain) && !/^(?:i|we|it|this|that|there)\b/.test(plain)) return true;
  if (/[\u0400-\ud7af]/.test(plain) && OTHER_ORDERS.test(plain)) return true;
  const hasOrder =
    clauses.some(({ text }) => DIRECTIONS.has(wordsOf(text)[0] ?? '')) || /\b(?:we|you) should\b/.test(plain);
  return hasOrder && (lastsWithOrder(plain) || /^(?:before|after|when) (?:you|each|every|\w+ing)\b/.test(plain));
}

/** The part of a sentence that states a standing rule, in the user's words. */
export function ruleIn(sentence: string, clauses: Clause[] = clausesOf(sentence)): string | undefined {
  const isQuestion = /[?？]\W*$/.test(sentence.slice(-6));
  if (sentence.endsWith(':') || (isQuestion && !POLITE_ORDER.test(sentence))) return undefined;
  const plain = clauses.map(({ text }) => text).join(' ');
  if (lastsAsAWhole(clauses, plain)) return sentence;
  const clause = clauses.find(
    (candidate, index) =>
      (opensRule(candidate, plain) || statesNorm(candidate.text)) &&
      !continuesAccount(clauses.slice(0, index), candidate, sentence),
  );
  if (!clause) return !isQuestion && setsHabit(plain) ? sentence : undefined;
  const part = sentence.slice(clause.start).replace(/^([^(]*)\)[.,]?$/, '$1');
  const needsItsContext = SETS_THE_SCENE.test(plain) || /^(?:\S+ ){1,3}(?:it|them|that|those|this)\b/i.test(part);
  return needsItsContext ? sentence : part;
}

const PROHIBITION =
  /\b(?:never|do not|don['’]?t|avoid|must not|mustn['’]t|should not|shouldn['’]t|not allowed to|not to|no more|no|stop|without|refrain from) /i;

/** What a rule forbids: its words from the prohibition to the end of that clause. */
export function forbiddenBy(rule: string): string | undefined {
  const found = PROHIBITION.exec(rule);
  if (!found) return reservedBy(rule);
  const [forbidden = ''] = rule
    .slice(found.index + found[0].length)
    .replace(/^be (?=\w+ing )/, '')
    .split(
      /;|, (?:just|only|use|read|always|it|they|i|we)\b| - | (?:but|because|since|unless|until|instead|without|and (?:always|use|keep|run)) /i,
      1,
    );
  return /^(?:forget|hesitate)\b/i.test(forbidden) ? undefined : forbidden;
}

/** What a rule keeps from the agent without a prohibition: "leave X alone", "X is off limits", "I'll commit myself". */
function reservedBy(rule: string): string | undefined {
  if (!/alone|untouched|unchanged|limits|myself/i.test(rule)) return undefined;
  const kept = /\bleave (.+) (?:alone|untouched|unchanged)/i.exec(rule) ?? /^(.+) (?:is|are) off.limits/i.exec(rule);
  return kept ? `change ${kept[1]}` : /\bI(?:['’]ll| will) (.+) myself/i.exec(rule)?.[1];
}

/** Worded to hold for good, not only for the step at hand. */
export function isEmphatic(rule: string): boolean {
  return (
    /\b(?:never|always|must|ever)\b/i.test(rule) || /\b(?:NOT|DON'T)\b/.test(rule) || soundsLasting(rule.toLowerCase())
  );
}
