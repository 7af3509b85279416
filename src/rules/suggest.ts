import { fingerprint } from '../text/fingerprint';
import { leaveFor, type Statement, statementOf, statementsOf } from './lift';
import { isHandoffPacket, packetSection } from './packet-prompt';
import { replacedBy } from './replace';
import { clausesOf, listedRules, OWN_MESSAGE, sentencesOf } from './sentences';
import { saysTheSame } from './terms';
import { forbiddenBy, isEmphatic, ruleIn } from './wording';

export interface SuggestedRule {
  id: string;
  /** The user's own words. */
  text: string;
  turn: number;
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
  if (isHandoffPacket(words)) return carriedBy(words).reduce((all, text) => withRule(all, text, turn), rules);
  const listed = listedRules(words);
  const stated = [...listed];
  const statements: Statement[] = [];
  for (const sentence of sentencesOf(words)) {
    const clauses = clausesOf(sentence);
    const rule = ruleIn(sentence, clauses);
    const statement = rules.length > 0 && statementOf(sentence, clauses);
    if (rule !== undefined && !listed.some((item) => item.includes(rule))) stated.push(rule);
    if (statement) statements.push(statement);
  }
  const standing = withLifts(rules, statements, turn);
  const withdrawn = standing.filter((rule) => rule.liftedInTurn === turn);
  return stated
    .slice(0, MOST_FROM_ONE_PROMPT)
    .filter((text) => !withdrawn.some((rule) => leaveFor(rule.text, statementsOf(text)) === 'lifts'))
    .reduce((all, text) => withRule(all, text, turn), standing);
}

/** The rules that a packet hands on. The rest of it is not this user's voice. */
function carriedBy(packet: string): string[] {
  const carried = packetSection(packet, 'Applicable constraints').matchAll(
    /^- Rule in force.{0,60}\n {0,3}> (.{1,400})/gm,
  );
  return [...carried].slice(0, MOST_RULES).flatMap(([, text]) => text ?? []);
}

/** The same demand, so not a prohibition and its opposite. */
export function isSameRule(first: string, second: string): boolean {
  return saysTheSame(first, second) && (forbiddenBy(first) === undefined) === (forbiddenBy(second) === undefined);
}

function withLifts(rules: SuggestedRule[], statements: Statement[], turn: number): SuggestedRule[] {
  if (statements.length === 0) return rules;
  return rules.map((rule) => {
    const leave = rule.liftedInTurn === undefined ? leaveFor(rule.text, statements) : undefined;
    const isLifted = leave === 'lifts' || (leave === 'overrides' && !isEmphatic(rule.text));
    return isLifted ? { ...rule, liftedInTurn: turn } : rule;
  });
}

function withRule(before: SuggestedRule[], text: string, turn: number): SuggestedRule[] {
  const contradicts = before.length > 0 ? replacedBy(text) : undefined;
  const isReplaced = (rule: SuggestedRule): boolean =>
    rule.liftedInTurn === undefined && rule.turn < turn && contradicts?.(rule.text) === true;
  const rules = before.map((rule) => (isReplaced(rule) ? { ...rule, liftedInTurn: turn } : rule));
  const known = rules.find((rule) => rule.liftedInTurn === undefined && isSameRule(rule.text, text));
  if (known)
    return rules.map((rule) => (rule === known && turn > rule.turn ? { ...rule, repeatedInTurn: turn } : rule));
  const added = [...rules, { id: fingerprint(`${turn} ${text}`).slice(0, 6), text, turn }];
  if (added.length <= MOST_RULES) return added;
  const least = rules.find((rule) => rule.liftedInTurn !== undefined) ?? rules.find((rule) => !isEmphatic(rule.text));
  return added.filter((rule) => rule !== (least ?? rules[0]));
}
