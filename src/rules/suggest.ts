// Follows the rules that the user states, and the later words that set one aside.
import { fingerprint, memoized } from '../base/text';
import { withoutOurWords } from './requests';
import {
  clausesOf,
  isHandoffPacket,
  isPoliteOrder,
  isQuestion,
  listedRules,
  packetEntries,
  sentencesOf,
  type Clause,
} from './sentences';
import { forbiddenBy, isEmphatic, ruleIn, type StatedRule } from './wording';
import { bareWordsOf, coverage, exactTermsOf, isOrder, languageIn, termsOf } from './words';

/**
 * `lifts` takes the rule back. `overrides` orders the very thing that it forbids, which may be meant for once.
 * `excuses` covers this turn and no more: permission for once, or for a part of what the rule covers.
 */
export type Permission = 'lifts' | 'overrides' | 'excuses';

/** A clause that is worded as if it gave permission. */
export interface Statement {
  kind: 'withdraws' | 'releases' | 'permits' | 'orders';
  /** What it gives permission for. */
  terms: Set<string>;
  /** It holds for once, or the rest of its sentence may narrow it. */
  isLimited: boolean;
}

const OPENINGS: [kind: Statement['kind'], pattern: RegExp][] = [
  [
    'withdraws',
    /^(?:forget|ignore|drop|lift|scrap|disregard|cancel|never ?mind) (?=.*\b(?:what i said|rule|restriction|instruction))|\b(?:no longer appl\w+|(?:doesn't|does not) apply any ?more)/i,
  ],
  [
    'releases',
    /^(?:(?:you|we) )?(?:no need to|(?:don't|no longer) (?:need|have) to|can (?:stop|skip)|stop(?= \w+ing\b)) /i,
  ],
  [
    'permits',
    /^(?:from now on )?(?:(?:you|we)(?: can| may|(?: are|'re) (?:now )?(?:allowed|free) to)|feel free to|i allow you to|(?:it's|it is) (?:now )?(?:ok|okay|fine|safe) to) | (?:is|are) (?:now )?(?:ok|okay|fine|allowed|fair game)\b/i,
  ],
  // A verb with its object: "commit it", but not "commit hook".
  [
    'orders',
    /^(?=[a-z-]+(?:$| (?:it|this|that|th[eo]se|them|the|a|all|every\w+|now|to|on|with|what|your|our|changes|please)\b|\/| \S*[./]))/i,
  ],
];
const CONDITION =
  /\b(?:if|when\w*|once(?<!this once|just once)|after\w*|before|until|unless|provid(?:ed|ing)|assuming|as (?:long|soon) as|so long as|only|except|pending|subject to|in case|on condition|later|tomorrow|first|but|then)\b/;
/** A next sentence that adds a condition: "But only after I approve." */
const PROVISO =
  /^(?:but|only|just|not|once|after|provided|as long|unless|except|wait|ask|check with)\b|\b(?:first|approv\w+|beforehand)\b/i;
const AWAITS_USER = /\b(?:(?:if|when|once|after|until|soon as) (?:i|my)|(?:ask|with) me|approv\w+|later|tomorrow)\b/;
const FOR_ONCE = /\b(?:this (?:one )?time|this once|just once|for now|for th(?:is|at)|here|today)\b|:\s*$/;
const FOR_GOOD = /\b(?:now|again|any ?more)\b/;
const NEGATED = /n't\b|\b(?:never|not|cannot|no)\b/;
/** Words that neither widen nor narrow permission. */
const FILLER = exactTermsOf(`
  ahead directly freely good great looks restriction rule instruction said thanks yeah yep yourself myself time today`);

const SETS_LANGUAGE = /\b(?:reply|respond|answer|speak|talk)\b.{0,30}? (\w+)(?: from now on| please)?\W*$/i;
const REJECTS = /\b(?:instead of|rather than|not) (?:using )?(\S+)(?: from now on| please)?\W*$/i;
const PRESCRIBES = /\b(?:use|prefer|switch to) (?!th|an? )(\S+)/i;

export interface SuggestedRule {
  id: string;
  /** The user's own words. */
  text: string;
  turn: number;
  /** It may have been meant for one step, so it is not in force until the user pins it. */
  tentative?: true;
  /** The turn in which the user took it back. */
  liftedInTurn?: number;
  /** The latest turn in which the user had to say it again. */
  repeatedInTurn?: number;
}

const MOST_RULES = 100;
const MOST_FROM_ONE_PROMPT = 12;

/** The rules after one more thing that the user said, which is already redacted. */
export function followRules(rules: SuggestedRule[], message: string, turn: number): SuggestedRule[] {
  const words = withoutOurWords(message);
  if (isHandoffPacket(words)) return carriedBy(words).reduce((all, text) => withRule(all, standing(text), turn), rules);
  const listed = listedRules(words);
  const worded: StatedRule[] = [];
  const statements: Statement[] = [];
  sentencesOf(words).forEach((sentence, index, all) => {
    const clauses = clausesOf(sentence);
    const rule = ruleIn(sentence, clauses);
    if (rule && !listed.some((item) => item.includes(rule.text))) worded.push(rule);
    if (rules.length > 0) statements.push(...statementsInSentence(sentence, clauses, all[index + 1]));
  });
  const remaining = withLifts(rules, statements, turn);
  const withdrawn = remaining.filter((rule) => rule.liftedInTurn === turn);
  return [...listed.map(standing), ...worded]
    .filter(({ text }) => !withdrawn.some((rule) => permissionFor(rule.text, statementsOf(text)) === 'lifts'))
    .slice(0, MOST_FROM_ONE_PROMPT)
    .reduce((all, rule) => withRule(all, rule, turn), remaining);
}

const standing = (text: string): StatedRule => ({ text, strength: 'standing' });

/** Whether a suggestion binds without being pinned. */
export function isInForce({ tentative, liftedInTurn }: SuggestedRule): boolean {
  return !tentative && liftedInTurn === undefined;
}

/** The rules that a packet hands on. The rest of it is not this user's voice. */
function carriedBy(packet: string): string[] {
  return packetEntries(packet, 'Applicable constraints')
    .filter(({ kind, form }) => kind === 'rule' && form === 'quote')
    .flatMap(({ text }) => /^.{1,400}/.exec(text)?.[0] ?? [])
    .slice(0, MOST_RULES);
}

/** A rule is compared with each later one. */
const wordingOf = memoized(500, (rule) =>
  bareWordsOf(rule.replace(/\b(?:do not|dont)\b/gi, "don't"))
    .filter((word) => word !== 'the' && word !== 'please')
    .join(' '),
);

/** The same words in the same order. Any other word may be the one that matters: "staging" for "production". */
export function isSameRule(first: string, second: string): boolean {
  return wordingOf(first) === wordingOf(second);
}

function withLifts(rules: SuggestedRule[], statements: Statement[], turn: number): SuggestedRule[] {
  if (statements.length === 0) return rules;
  return rules.map((rule) => {
    const permission = rule.liftedInTurn === undefined ? permissionFor(rule.text, statements) : undefined;
    const isLifted = permission === 'lifts' || (permission === 'overrides' && !isEmphatic(rule.text));
    return isLifted ? { ...rule, liftedInTurn: turn } : rule;
  });
}

function withRule(before: SuggestedRule[], { text, strength }: StatedRule, turn: number): SuggestedRule[] {
  const contradicts = before.length > 0 && strength === 'standing' ? replacedBy(text) : undefined;
  const isReplaced = (rule: SuggestedRule): boolean =>
    rule.liftedInTurn === undefined && rule.turn < turn && contradicts?.(rule.text) === true;
  const rules = before.map((rule) => (isReplaced(rule) ? { ...rule, liftedInTurn: turn } : rule));
  const mark = strength === 'tentative' ? ({ tentative: true } as const) : {};
  const known = rules.find(
    (rule) => rule.liftedInTurn === undefined && (mark.tentative ?? !rule.tentative) && isSameRule(rule.text, text),
  );
  if (known)
    return rules.map((rule) => (rule === known && turn > rule.turn ? { ...rule, repeatedInTurn: turn } : rule));
  const added = [...rules, { id: fingerprint(`${turn} ${text}`).slice(0, 6), text, turn, ...mark }];
  if (added.length <= MOST_RULES) return added;
  const least = added.find((rule) => !isInForce(rule)) ?? rules.find((rule) => !isEmphatic(rule.text));
  return added.filter((rule) => rule !== (least ?? rules[0]));
}

function meaningOf(text: string): Set<string> {
  const terms = exactTermsOf(text.replace(/ (?:the|your|our|these) changes\b/i, ''));
  return new Set([...terms].filter((term) => !FILLER.has(term)));
}

/** The user's words in the form that `permissionFor` reads. */
export function statementsOf(words: string): Statement[] {
  return sentencesOf(words).flatMap((sentence, index, all) =>
    statementsInSentence(sentence, clausesOf(sentence), all[index + 1]),
  );
}

/** Empty for most sentences. A question grants nothing, unless it is a polite order. */
function statementsInSentence(sentence: string, clauses: Clause[], nextSentence = ''): Statement[] {
  const found = clauses.flatMap(({ text, start }, at) => {
    const [kind, opening] = OPENINGS.find(([, pattern]) => pattern.test(text)) ?? [];
    if (!kind || !opening || (kind === 'orders' && !isOrder(text))) return [];
    if (kind !== 'withdraws' && NEGATED.test(text.replace(opening, ''))) return [];
    // "You can edit the models and the migrations" is one statement in two clauses.
    const end = at + (clauses[at + 1]?.text.startsWith('the ') && !text.endsWith('now') ? 2 : 1);
    // The clause as it was typed still has what stood in quotation marks.
    const typed = sentence.slice(start, clauses[end]?.start).replaceAll('’', "'");
    return [{ kind, terms: meaningOf(typed.replace(opening, ' ')), at }];
  });
  if (found.length === 0 || (isQuestion(sentence) && !isPoliteOrder(sentence))) return [];
  const whole = `${sentence} ${PROVISO.test(nextSentence) ? `if ${nextSentence}` : ''}`.toLowerCase();
  const isConditional = CONDITION.test(whole);
  // With "now", the rest of the sentence gives a reason. Without it, it may as well set terms.
  const mayNarrow = ({ text }: Clause): boolean =>
    meaningOf(text).size > 0 && (!FOR_GOOD.test(whole) || /^(?:with|on|in|for|given|while) /.test(text));
  const isNarrowed = (at: number): boolean => clauses.some((clause, other) => other !== at && mayNarrow(clause));
  return (
    found
      // The agent can meet a condition such as "if the tests pass" within the turn, and then carry out an order.
      .filter(({ kind }) => !isConditional || (kind === 'orders' && !AWAITS_USER.test(whole)))
      .map(({ kind, terms, at }) => ({
        kind,
        terms,
        isLimited: isConditional || FOR_ONCE.test(whole) || (kind !== 'orders' && isNarrowed(at)),
      }))
  );
}

/** What a rule is about. Every later prompt is held against it. */
const demandOf = memoized(500, (rule) => {
  const forbidden = forbiddenBy(rule);
  const subject = meaningOf(forbidden ?? rule.replace(/\bfrom now on\b/i, ''));
  const [verb = '', ...objects] = subject;
  const acts = forbidden?.split(/,? or |, /).filter((act) => isOrder(act.toLowerCase().replace(/\W+$/, ''))) ?? [];
  return {
    forbids: forbidden !== undefined,
    subject,
    verb,
    named: new Set(objects.length > 0 ? objects : subject),
    everyTerm: meaningOf(rule),
    /** "Don't commit or push" as two rules. */
    parts: acts.length > 1 ? acts.map((act) => `never ${act}`) : [],
    makesSeveralDemands: (rule.match(/\b(?:never|always|don['’]?t|do not)\b/gi) ?? []).length > 1,
  };
});

/** Whether the user has just set a rule aside. Only permission as wide as the rule, without a condition, lifts it. */
export function permissionFor(rule: string, statements: Statement[]): Permission | undefined {
  if (statements.length === 0) return undefined;
  const { forbids, subject, verb, named, everyTerm, parts, makesSeveralDemands } = demandOf(rule);
  const permissions = statements.map(({ kind, terms, isLimited }): Permission | undefined => {
    // "You can read the migrations" is no permission to change them.
    const fits = kind === 'withdraws' || (forbids ? kind !== 'releases' && terms.has(verb) : kind === 'releases');
    if (!fits) return undefined;
    const staysWithin = coverage(terms, everyTerm) === 1;
    if (coverage(kind === 'releases' ? subject : named, terms) < 1)
      return (staysWithin && terms.size > 1) || namesPartOf(named, terms) ? 'excuses' : undefined;
    if (isLimited || !staysWithin || makesSeveralDemands) return 'excuses';
    return kind === 'orders' ? 'overrides' : 'lifts';
  });
  const permission = (['lifts', 'overrides', 'excuses'] as const).find((each) => permissions.includes(each));
  return permission ?? (parts.some((part) => permissionFor(part, statements)) ? 'excuses' : undefined);
}

/** "Edit migrations/004.sql" names a part of the migrations. */
function namesPartOf(named: Set<string>, terms: Set<string>): boolean {
  const folders = [...terms].flatMap((term) => term.split('/').slice(0, -1)).join(' ');
  return coverage(named, new Set([...terms, ...exactTermsOf(folders)])) === 1;
}

/** Whether two rules forbid the same thing, as "never push" and "don't push" do. */
export function forbidsTheSame(first: string, second: string): boolean {
  const [one, other] = [demandOf(first), demandOf(second)];
  return (
    one.forbids && other.forbids && coverage(one.subject, other.subject) + coverage(other.subject, one.subject) === 2
  );
}

function termIn(text: string, pattern: RegExp): string | undefined {
  const [term] = termsOf(pattern.exec(text)?.[1] ?? '');
  return term;
}

/** The test of whether an earlier rule makes the opposite choice, so that reciting both would contradict the user. */
function replacedBy(later: string): ((earlier: string) => boolean) | undefined {
  if (forbiddenBy(later) !== undefined || /^(?:in|for|on) /i.test(later) || CONDITION.test(later.toLowerCase()))
    return undefined;
  const languageOf = (rule: string): string | undefined =>
    languageIn(SETS_LANGUAGE.exec(rule)?.[1]?.toLowerCase() ?? '');
  const language = languageOf(later);
  if (language) return (earlier) => (languageOf(earlier) ?? language) !== language;
  const rejected = termIn(later, REJECTS);
  if (!rejected || !termIn(later, PRESCRIBES)) return undefined;
  return (earlier) => termIn(earlier, PRESCRIBES) === rejected && forbiddenBy(earlier) === undefined;
}
