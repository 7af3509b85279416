import { memoized } from '../text/memo';
import { cued } from './cued';
import { type Clause, clausesOf, sentencesOf } from './sentences';
import { coverage, termsOf } from './terms';
import { forbiddenBy } from './wording';

const grants = cued(
  ['can', 'may', 'allowed', 'free', 'ahead', 'ok', 'fine', 'safe', 'fair'],
  /\b(?:you (?:can|may|are (?:now )?(?:allowed|free) to)|you're (?:now )?(?:allowed|free) to|we can now|feel free to|go ahead and|(?:ok|okay|fine|safe|allowed) (?:to|now)|(?:is|are) (?:now )?(?:ok|okay|fine|allowed|fair game))\b(?!'t| not| never| only)/,
);
const takesBack = cued(
  ['forget', 'ignore', 'drop', 'lift', 'scrap', 'disregard', 'cancel', 'mind', 'no longer', 'more'],
  /\b(?:(?:forget|ignore|drop|lift|scrap|disregard|cancel)\w* (?:about )?(?:what i said|(?:the|that|my) (?:\S+ ){0,3}(?:rule|restriction|instruction))|never ?mind (?:the|about|what)|no longer (?:appl|need|ha)\w+|(?:don't|doesn't) (?:apply|need|have to) .*any ?more)/,
);
const RELEASES = /\b(?:no need to|you can (?:stop|skip)|you don't (?:need|have) to|stop \w+ing)\b/;
const STARTS_WORK = /^(?:go ahead|do it|proceed|implement|fix|apply|make the changes?)\b/;
const HOLDS_WORK =
  /^(?:\w+ (?:anything|any (?:code|changes|files)|(?:the )?code|changes)\b|(?:implement|code|start|fix)\w* (?:it )?yet)/i;
/** A verb that opens its clause: "commit it", but not "commit hook". */
const ORDER =
  /^([a-z]+)(?:\W*$| (?:it|this|that|th[eo]se|them|the|a|all|every\w+|now|to|on|with|what|your|our|changes|please)\b|\/| \S*[./])/;
const FOR_ONCE = /\b(?:this (?:one )?time|this once|just once)\b/;
const NEGATED = /\b(?:don't|never|not|can't|cannot|no)\b/;

/** `lifts` takes the rule back. `overrides` asks for the very thing that it forbids, which may be meant for once. */
export type Leave = 'lifts' | 'overrides';

/** A sentence that is worded as if it gave some leave. */
export interface Statement {
  clauses: string[];
  terms: Set<string>;
  startsWork: boolean;
  withdraws: boolean;
  releases: boolean;
  permits: boolean;
  isForOnce: boolean;
  /** The verbs that open its orders. */
  orders: string[];
}

/** The user's words in the form that `leaveFor` reads. */
export function statementsOf(words: string): Statement[] {
  return sentencesOf(words).flatMap((sentence) => statementOf(sentence, clausesOf(sentence)) ?? []);
}

/** Undefined for most sentences, which set no rule aside. A question grants nothing, unless it is a polite order. */
export function statementOf(sentence: string, parts: Clause[]): Statement | undefined {
  if (sentence.endsWith('?') && !/^(?:\w+,? )?(?:can|could) you\b/i.test(sentence)) return undefined;
  const clauses = parts.map(({ text }) => text);
  const whole = clauses.join(' ');
  const orders = clauses.map((clause) => ORDER.exec(clause)?.[1] ?? '').filter(Boolean);
  const startsWork = clauses.some((clause) => STARTS_WORK.test(clause));
  const withdraws = takesBack(whole);
  const releases = RELEASES.test(whole);
  const permits = grants(whole);
  const isForOnce = FOR_ONCE.test(whole);
  const verbs = orders.length > 0 ? [...termsOf(orders.join(' '))] : [];
  if (!(startsWork || withdraws || releases || permits || isForOnce || verbs.length > 0)) return undefined;
  return { clauses, terms: termsOf(sentence), startsWork, withdraws, releases, permits, isForOnce, orders: verbs };
}

/** What a rule is about. Every later prompt is held against it. */
const demandOf = memoized(500, (rule) => {
  const forbidden = forbiddenBy(rule);
  const subject = termsOf(forbidden ?? rule);
  const [verb = '', ...objects] = subject;
  const named = new Set(objects.length > 0 ? objects : subject);
  const holdsWork =
    forbidden !== undefined && HOLDS_WORK.test(forbidden) && /chang|fix|implement|cod|writ|mak|start/.test(verb);
  return { forbids: forbidden !== undefined, subject, verb, named, holdsWork };
});

/** Whether the user has just set a rule aside. */
export function leaveFor(rule: string, statements: Statement[]): Leave | undefined {
  if (statements.length === 0) return undefined;
  const { forbids, subject, verb, named, holdsWork } = demandOf(rule);
  let leave: Leave | undefined;
  for (const { clauses, terms, startsWork, withdraws, releases, permits, isForOnce, orders } of statements) {
    if (holdsWork && startsWork) leave = 'overrides';
    // "You can read the migrations" is no leave to change them.
    const mayApply = withdraws || (forbids ? terms.has(verb) : releases);
    if (!mayApply || (coverage(named, terms) < 0.6 && coverage(subject, terms) < 0.6)) continue;
    if (withdraws) return 'lifts';
    if (!forbids) {
      if (coverage(subject, terms) >= 0.6) return 'lifts';
      continue;
    }
    if (clauses.some((clause) => NEGATED.test(clause) && termsOf(clause).has(verb))) continue;
    if (permits && !isForOnce) return 'lifts';
    if (isForOnce || orders.includes(verb)) leave = 'overrides';
  }
  return leave;
}
