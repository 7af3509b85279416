import { holdsAny } from '../text/holds-any';
import { isAboutWork, isGeneral, isOrder, wordsOf } from './subjects';

// A rule need not be an order. "New code goes in v2" and "handlers must not query" state how a whole class of things is done.

const holdsModal = holdsAny([
  'should',
  'must',
  ' need',
  'has to',
  'have to',
  "can't",
  'cannot',
  ' go',
  'belong',
  'allowed',
]);
const NORM =
  /^((?:\S+ ){1,7}?)(should(?:n't)?|must(?:n't)?|(?:needs?|ha(?:s|ve)) to|can't|cannot|go(?:es)?(?= (?:in|into|under|through|next to) )|belongs?|(?:is|are)(?: not|n't| never) allowed)(?: |$)(.*)/;
/** A guess at how things are, or a proposal for once. */
const EXPECTS = /^(?:probably|maybe|also|now|already|have been|be (?:fine|ok|able|passing|working|enough))\b|\bnow\W*$/;
/** "We should not show the total" is about the product. */
const WORKS_ON =
  /^(?:be \w+ing|have any|use|rely|depend|touch|modify|edit|introduce|hard.?code|duplicate|mock|break)\b/;

/** Whether a clause, in lower case, says how things are to be from now on. */
export function statesNorm(clause: string): boolean {
  const match = holdsModal(clause) ? NORM.exec(clause) : null;
  if (!match) return false;
  const [, opening = '', modal = '', rest = ''] = match;
  if (EXPECTS.test(rest)) return false;
  const subject = wordsOf(opening.replace(/^i (?:don't )?think /, ''));
  const [first = '', last = first] = [subject[0], subject.at(-1)];
  const forbids = /n't|not|never/.test(modal) || /^(?:not|never|be no)\b/.test(rest) || opening.startsWith("i don't");
  if (/^(?:we|you)$/.test(last)) return subject.length === 1 && bindsUs(modal, rest, forbids);
  if (first === 'there') return forbids && /\bno\b|\bany\b/.test(rest);
  if (/^can/.test(modal)) return /^(?:change\W*$|be (?:changed|modified|edited|touched|broken))/.test(rest);
  if (/^(?:it|this)$/.test(last))
    return !modal.startsWith('should') && /^(?:still )?(?:work|run|support|stay|remain)\b/.test(rest);
  if (/^(?:all|any|every|each|new|nothing|everything)$/.test(first)) return subject[1] !== 'the';
  if (subject.some((word) => /^(?:i|we|you|they|it|that|th[eo]se|this|which|what|how|why|if|whether)$/.test(word)))
    return false;
  // What people are to see or do describes the product.
  if (/^(?:user|admin|customer|guest|visitor|member|client)s$/.test(last)) return false;
  const isClass = first !== 'the' && subject.length <= 3 && subject.some((word) => /[^su']s$/.test(word));
  return isClass || (/^(?:only|always|never)\b/.test(rest) && isAboutWork(clause));
}

function bindsUs(modal: string, rest: string, forbids: boolean): boolean {
  if (modal.startsWith('can')) return /^(?:touch|modify|break|change|edit) /.test(rest);
  if (!/^(?:should|must)/.test(modal)) return false;
  const verb = rest.replace(/^(?:not|never) /, '');
  return forbids ? WORKS_ON.test(verb) || (isOrder(verb) && isAboutWork(rest)) : isGeneral(rest) && isAboutWork(rest);
}
