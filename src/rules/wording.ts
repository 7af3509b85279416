// Finds the part of a sentence that states a rule, and what that rule forbids.
import { strengthOf, type Strength } from './english';
import { clausesOf, isPoliteOrder, isQuestion, type Clause } from './sentences';
import { isAboutWork, isOrder, isRuleInOtherLanguage, wordsOf, WORK_VERBS } from './words';

export interface StatedRule {
  /** The user's own words. */
  text: string;
  strength: Strength;
}

const LASTS =
  /\b(?:from (?:now|here) on(?:wards?)?|(?:going|moving) forward|at all times|for (?:the rest of )?(?:this|the) (?:whole |entire )?session|for the rest of (?:this|the) (?:task|project|work)|as a (?:general )?rule|under (?:no|any) circumstances?)\b/i;
/** These also date a guess or a plan, as in "in the future we may shard it", so they count only before an order. */
const OPENS_HABIT =
  /^(?:(?:in|for) (?:the )?future(?: reference)?|next time(?! (?:you|it|i|we)\b)|(?:whenever|(?:every|each|any) ?time) you|(?:before|after) (?:each|every|any|committing|pushing|you (?:commit|push))|when (?:writing|committing)|(?:if|when) (?:you(?:'re| are) |anything is )?(?:in doubt|unsure|unclear))\b/;
const FOR_A_WHILE = /\b(?:yet|(?:for|right) now|today|for the moment)\b|\bnow$/;
const FOR_ONCE = /\b(?:this (?:one |single )?time|this once|for this (?:one|step|run))\b|\bfor th(?:is|at)$/;
/** What follows is someone else's word. */
const REPORTS = /\b(?:says?|said|saying|states|tells me|told me|warns|complains|suggests|according to)\b/;

/** The part of a sentence that states a rule. */
export function ruleIn(sentence: string, clauses: Clause[] = clausesOf(sentence)): StatedRule | undefined {
  const rule = sentence.endsWith(':') ? undefined : wordedRuleIn(sentence, clauses);
  return rule && isQuestion(sentence) && !isPoliteOrder(sentence) ? undefined : rule;
}

function wordedRuleIn(sentence: string, clauses: Clause[]): StatedRule | undefined {
  const plain = clauses.map(({ text }) => text).join(' ');
  const lasts = lastsAsAWhole(clauses, plain) || isRuleInOtherLanguage(sentence.toLowerCase().replaceAll('’', "'"));
  const whole = lasts ? 'standing' : strengthOfRemembering(sentence, clauses);
  const found = whole === 'standing' ? [] : clauses.map((_, index) => strengthAt(index, clauses, sentence));
  const first = clauses[found.findIndex(Boolean)];
  if (!first) return whole && { text: sentence, strength: whole };
  const part = sentence.slice(first.start).replace(/^([^(]*[^(:;])\)[.,]?$/, '$1');
  const needsItsContext =
    /^(?:if|when\w*|before|after|once|for|in|on|from|unless|until)\b/.test(plain) ||
    /^(?:\S+ ){1,3}(?:it|them|that|those|this)\b/i.test(part);
  return { text: needsItsContext ? sentence : part, strength: found.includes('standing') ? 'standing' : 'tentative' };
}

/** How plainly one clause states a rule, given the clauses around it. */
function strengthAt(index: number, clauses: Clause[], sentence: string): Strength | undefined {
  const [clause, next] = [clauses[index], clauses[index + 1]];
  const strength = clause && (strengthOfChoice(clause, next) ?? strengthOf(clause.text));
  if (!clause || !strength || describes(clauses.slice(0, index), clause, sentence)) return undefined;
  const isDated = (pattern: RegExp): boolean => [clauses[0], clause].some((each) => pattern.test(each?.text ?? ''));
  if (isDated(FOR_ONCE)) return undefined;
  if (isDated(FOR_A_WHILE)) return 'tentative';
  if (!clause.text.startsWith("don't") || isEmphatic(clause.text)) return strength;
  // "Don't commit but stash" puts one step in the place of another, and "I already did" makes one needless.
  if (next && /[^,] but $/.test(sentence.slice(0, next.start)) && isOrder(next.text)) return undefined;
  if (next?.text.includes('already')) return undefined;
  // "Don't commit, just stage it" steers one step, and "No, don't commit" turns down an offer.
  if (/(?<!n['’o]t )\bjust /i.test(sentence))
    return WORK_VERBS.has(wordsOf(clause.text)[1] ?? '') ? 'tentative' : undefined;
  return /^(?:no|nope|nah|wait)[,!.]|^no do/i.test(sentence) ? 'tentative' : strength;
}

/** A comma divides "use pnpm, not npm", which is one choice. */
function strengthOfChoice({ text }: Clause, next: Clause | undefined): Strength | undefined {
  return next && /^(?:not|never) /.test(next.text) && text.includes('use ')
    ? strengthOf(`${text} ${next.text}`)
    : undefined;
}

function lastsAsAWhole(clauses: Clause[], plain: string): boolean {
  const orders = (text: string): boolean =>
    isOrder(text.replace(/^(?:please |(?:you|we) (?:should|must) |don't |never |always |only )+/, ''));
  if (REPORTS.test(plain)) return false;
  if (LASTS.test(plain)) {
    const bare = clauses.map(({ text }) => text.replace(LASTS, '').trim());
    // "From now on, answers go in the issue" needs no order, unless it says what goes wrong.
    const announces = /^(?:from now|going|as a)/.test(plain) && !/\b(?:it|i|fail\w*|error\w*|crash\w*)\b/.test(plain);
    return announces || bare.some(orders) || /\b(?:should|must|i(?: want|'d like))\b/.test(plain);
  }
  const opening = OPENS_HABIT.exec(clauses[0]?.text ?? '');
  if (!opening || /^whenever you(?:'re| are| can| get| have)/.test(plain)) return false;
  const sameClause = /future|next|doubt|unsure|unclear/.test(opening[0]) ? [plain.slice(opening[0].length).trim()] : [];
  return [...sameClause, ...clauses.slice(1).map(({ text }) => text)].some(orders);
}

const INSTRUCTION_FILE =
  /\b(?:(?:agents|claude|gemini)[. ]?md|copilot-instructions|your (?:memory|instructions|rules))\b/i;
const WRITES_DOWN = /^(?:(?:in|to) .{1,25} )?(?:add|put|save|note|record|write|mention|update)\b/;

/** "Add to AGENTS.md that we use uv", "remember that CI is slow". */
function strengthOfRemembering(sentence: string, clauses: Clause[]): Strength | undefined {
  const index = clauses.findIndex(({ text }) => /^remember(?:$| (?:that|we|you) )/.test(text));
  const reminder = clauses[index];
  if (reminder && !describes(clauses.slice(0, index), reminder, sentence)) {
    const rest = clauses.slice(index).map(({ text }) => text);
    return rest.slice(1).some((text) => strengthOf(text)) || wordsOf(rest.join(' ')).length < 4
      ? undefined
      : 'tentative';
  }
  const named = INSTRUCTION_FILE.exec(sentence);
  if (!named || !clauses.some(({ text }) => WRITES_DOWN.test(text))) return undefined;
  if (/\b(?:always|never|don['’]?t|do not|should|must|rule|that (?:we|you))\b/i.test(sentence)) return 'standing';
  const isDestination = /\b(?:to|in|into) (?:the |our |my )?[@`]?$/i.test(sentence.slice(0, named.index));
  return isDestination && /\b(?:this|that|it)\b/i.test(sentence) ? 'tentative' : undefined;
}

const HAS_SUBJECT =
  /^(?:th[eo]se|(?:(?:the|my|our|some) (?:\S+ )?)?(?!looks|sounds|works|thanks|th|yes)\w+[^su']s) (?!is |looks? )|\b(?:would|could|will|they|which|(?:i|we)(?= )(?! (?:want|need|think|like|agree|should|can)))\b/;

/** Whether a clause that looks like an order goes on with an account of how things are or how the product behaves. */
function describes(before: Clause[], { text, start }: Clause, sentence: string): boolean {
  const lead = before.map((clause) => clause.text).join(' ');
  if (REPORTS.test(lead.replace(/\bi said\b/, ''))) return true;
  // "If the list is empty, never print the header."
  const condition = /\b(?:if|when) (.*)/.exec(lead)?.[1];
  if (condition?.startsWith('i ') && !/^i (?:say|ask|tell)/.test(condition)) return true;
  if (condition !== undefined && !/\b(?:you|unsure|doubt|needed|possible)\b|^\w+ing\b/.test(condition))
    return !isAboutWork(`${condition} ${text}`);
  // The subject carries over in "the tests pass here but never run in CI" and "it would be faster and avoid a query".
  const joint = /\b(and|but|then) $/i.exec(sentence.slice(0, start))?.[1];
  const previous = before.findLast((clause) => clause.text !== '')?.text ?? '';
  if (joint === 'and' && text.startsWith('avoid')) return !(isOrder(previous) && isAboutWork(text));
  if (/^(?:we|you|i)\b/.test(text) || (joint === undefined && !/\bthey\b/.test(previous))) return false;
  return HAS_SUBJECT.test(previous);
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
  return /\b(?:never|always|must|ever)\b/i.test(rule) || /\b(?:NOT|DON'T)\b/.test(rule) || LASTS.test(rule);
}
