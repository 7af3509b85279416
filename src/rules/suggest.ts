import { fingerprint, memoized } from '../base/text';
import { leaveFor, replacedBy, statementsInSentence, statementsOf, type Statement } from './lift';
import { clausesOf, isHandoffPacket, listedRules, OWN_MESSAGE, packetSection, sentencesOf } from './sentences';
import { bareWordsOf } from './terms';
import { isEmphatic, ruleIn, type StatedRule } from './wording';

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
export function followRules(rules: SuggestedRule[], words: string, turn: number): SuggestedRule[] {
  if (OWN_MESSAGE.test(words.slice(0, 100))) return rules;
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
    .filter(({ text }) => !withdrawn.some((rule) => leaveFor(rule.text, statementsOf(text)) === 'lifts'))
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
  const carried = packetSection(packet, 'Applicable constraints').matchAll(
    /^- Rule in force.{0,60}\n {0,3}> (.{1,400})/gm,
  );
  return [...carried].slice(0, MOST_RULES).flatMap(([, text]) => text ?? []);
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
    const leave = rule.liftedInTurn === undefined ? leaveFor(rule.text, statements) : undefined;
    const isLifted = leave === 'lifts' || (leave === 'overrides' && !isEmphatic(rule.text));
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
