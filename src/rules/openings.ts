import type { Clause } from './sentences';
import { isAboutWork, isGeneral, isOrder, namesQuality, wordsOf } from './subjects';

// How people word an instruction that is meant to last. Each pattern is small and waits behind a clause's first word,
// because the hook pays for compiling every one that runs.

type Test = (rest: string, sentence: string) => boolean;

const asksForCare: Test = (rest) =>
  isGeneral(rest) ||
  /^(?:to|you)\b(?! \w+ed\b)/.test(rest) ||
  /^(?:that )?(?:nothing|we don't)\b|\bcompatible\b/.test(rest) ||
  (isAboutWork(rest) && /\b(?:don't|not|no|all|pass\w*|before|still|ask)\b/.test(rest));
const waivesWork: Test = (rest) =>
  /\bbackwards?\b|\blegacy\b|^for .{1,30} (?:yet|for now)\b|^to (?:commit|push|ask|check (?:in|with)|confirm|wait|run|test|build|write tests|add tests|(?:keep|support) (?:the )?old)\b/.test(
    rest,
  ) ||
  (/^to (?:update|write|add|create|open|rename) /.test(rest) && isAboutWork(rest));
/** "Don't worry about the docs" waives work. "Don't worry about it" only reassures. */
const waivesCare: Test = (rest) =>
  /^(?:worry|care) about /.test(rest) && !/^\w+ about (?:it|that|this|me)\b/.test(rest);
const ordersWork: Test = (rest) =>
  /\b(?:(?:after|before|with) (?:each|every|any)|for (?:each|every|any) (?:\w+ ){1,2}you|every ?time|before (?:you|we|commit|push|mak)\w*|(?:when|once|after) (?:you(?:'re| are)? )?(?:done|finish\w*)|frequently|often|regularly)\b/.test(
    rest,
  );
const setsLanguage: Test = (rest) =>
  /^(?:\S+ ){0,3}(?:in|with|using) (?:\w+ )?(?:\w+(?:ish|ese|an)|french|dutch|hindi|bullet\w*)\b/.test(rest);

const narrowsWork: Test = (rest) =>
  /^(?:your\w*|this|it|(?:the |all )?(?:changes|edits|work|scope|pr))\b.{0,20}\bto\b/.test(rest);
const grantsLeave: Test = (rest) => isAboutWork(rest) || /\b(?:whatever|whenever|as needed|any\w*|break)\b/.test(rest);
/** "No mocks please" forbids. "No tests ran" and "no build errors" report. */
const bansThing: Test = (rest, sentence) => {
  if (/\b(?:ran|found|are|were|is|was|errors?|failures?|problems?|issues?|worries|idea|thanks|\w{3,}ed\W*$)/.test(rest))
    return false;
  const words = wordsOf(rest);
  const isCode = /^\w+\.\w+ |\bin (?:\w+ )?code\b/.test(rest);
  return (
    isCode ||
    /\banywhere\b/.test(rest) ||
    (words.length < 5 && isAboutWork(words.slice(0, 2).join(' '))) ||
    (/\bno \S+(?: \S+)?,? (?:please|yet)\W*$/.test(sentence) && /s\b/.test(rest))
  );
};
/** A tool for a kind of job, as in "use slog for logging", but not "use that for the title". */
const picksTool: Test = (rest) =>
  /^(?!th(?:at|is|[eo]se|em)\b|it\b)(?:\S+ ){1,3}for (?!the |th(?:is|at) |now)(?:\S+ )?\w+(?:ing|ion|s)\W*$/.test(rest);

/** A taste for a kind of thing, not a pick among the options at hand. */
const statesTaste: Test = (rest) =>
  (/^(?:\w+ )?prefer\b/.test(rest) && (isAboutWork(rest) || / over /.test(rest))) ||
  /^(?:generally|usually|always) (?:prefer|like)|^(?:would )?rather (?:we|you) |^(?:would )?(?:prefer|like) (?!th|it|to|us|you|option|a )(?:\w+ )?\w+s\b/.test(
    rest,
  );

/** By a clause's first word: whether the rest of it makes a rule. */
const OPENINGS: Record<string, Test> = {
  "don't": (rest, sentence) =>
    isOrder(rest) || waivesCare(rest, sentence) || /^(?:need (?:to|any)|want (?:you|any))\b/.test(rest),
  never: isOrder,
  quit: (rest) => /^\w+ing\b/.test(rest),
  limit: narrowsWork,
  restrict: narrowsWork,
  confine: narrowsWork,
  scope: narrowsWork,
  feel: (rest, sentence) => rest.startsWith('free ') && grantsLeave(rest, sentence),
  treat: (rest) => /^(?!this|that|it)\S+s as /.test(rest),
  mirror: isAboutWork,
  respect: isAboutWork,
  adhere: () => true,
  always: isOrder,
  avoid: (rest) => rest !== '',
  refrain: () => true,
  must: (rest) => isOrder(rest),
  not: (rest, sentence) =>
    /^(?:to|add|use|change|touch|commit|push|merge|introduce|modify|break|over\w+) /.test(rest) ||
    waivesCare(rest, sentence),
  hold: (rest) => rest.startsWith('off'),
  match: isAboutWork,
  reuse: (rest) => rest.includes('existing'),
  prefix: isAboutWork,
  delegate: () => true,
  track: (rest) => /\b(?:progress|work|tasks)\b/.test(rest),
  stop: (rest) => /^(?:\w+ing|and (?:ask|wait|tell)|if|when|after|before)\b/.test(rest),
  no: (rest, sentence) =>
    /^(?:more|new|extra|co.?author\w*|code\W*$|breaking|code changes|(?:changes|edits)(?! \w+ed\b| (?:were|are|in the)\b)|fixes|magic|any|mock\w*|hacks?|fallbacks?|workarounds?|hard.?cod\w*)\b/.test(
      rest,
    ) || (rest.startsWith('need ') ? waivesWork(rest.slice(5), '') : bansThing(rest, sentence)),
  only: (rest) =>
    /^(?:use|edit|change|touch|modify|stop|run|commit|push|work|focus|fix|ask|read|do|make|write|stage|update|re\w+)\b/.test(
      rest,
    ),
  focus: (rest) => /\bonly\b/.test(rest),
  use: (rest, sentence) =>
    isAboutWork(rest) ||
    isGeneral(rest) ||
    picksTool(rest, sentence) ||
    /^\S*(?:case|tabs|spaces|quotes)\b/.test(rest) ||
    /\buse (?:\S+ ){1,4}(?:instead of|rather than|not|only|for all)\b/.test(sentence),
  prefer: () => true,
  prioritize: (rest) => rest.includes(' over '),
  prioritise: (rest) => rest.includes(' over '),
  favor: () => true,
  favour: () => true,
  stick: () => true,
  stay: (rest) => /^(?:on|in|within|away|out)\b/.test(rest),
  follow: (rest) => isAboutWork(rest) || /\b(?:existing|same|rules|guide\w*|practices|principles?)\b/.test(rest),
  keep: (rest) =>
    !/^(?:going|in mind)\b/.test(rest) &&
    (isAboutWork(rest) || namesQuality(rest) || /\b(?:as (?:it )?is|that way|under \d+)\b/.test(rest)),
  leave: (rest) => /\b(?:alone|as is|as it is|as they are|untouched|unchanged|to me)\b/.test(rest),
  preserve: (rest) => namesQuality(rest),
  maintain: (rest) => isAboutWork(rest) || namesQuality(rest) || /\b(?:log|list|notes)\b/.test(rest),
  ignore: (rest) => /^(?:any\w*|all)\b|\b(?:folder|director\w+|files)\b/.test(rest),
  skip: (rest) => !rest.startsWith('to ') && isAboutWork(rest),
  be: (rest) =>
    /^(?:more |very )?(?:concise|brief|terse|careful|honest|critical|thorough|direct|consistent|less \w+|sure to)\b/.test(
      rest,
    ),
  make: (rest, sentence) =>
    rest.startsWith('sure ') ? asksForCare(rest.slice(5), sentence) : ordersWork(rest, sentence),
  ensure: asksForCare,
  remember: (rest) => /^(?:to|also|that|we|you|not|never|always|this)\b|^:?$/.test(rest),
  ask: (rest) => /\b(?:before|first|if|when\w*)\b/.test(rest),
  wait: (rest) => /^(?:for|until) (?:my|me|i)\b/.test(rest),
  work: (rest) => /^(?:only|autonomously|(?:in|on) .*(?:branch|worktree))/.test(rest),
  reply: setsLanguage,
  respond: setsLanguage,
  answer: setsLanguage,
  speak: () => true,
  talk: setsLanguage,
  write: (rest, sentence) =>
    setsLanguage(rest, sentence) || ordersWork(rest, sentence) || /\btests? first\b/.test(rest),
  run: ordersWork,
  commit: ordersWork,
  push: ordersWork,
  test: ordersWork,
  update: ordersWork,
  check: ordersWork,
  you: (rest, sentence) =>
    (/^(?:can|may) (?!see|find|check|look|read|run)/.test(rest) &&
      /\b(?:whatever|whenever|as needed|without)\b/.test(rest) &&
      grantsLeave(rest, sentence)) ||
    /^(?:(?:should|must|can|may|will|need to|have to) (?:always|never|only|not)|must|shouldn't|mustn't|(?:are )?not allowed|are (?:never|only|forbidden)|should (?:be )?us\w+|don't (?:need|have) to|have (?:my |full )?permission|only \w+)\b/.test(
      rest,
    ),
  "you're": (rest) => /^(?:(?:not|never|only) (?:allowed|supposed)|free to)\b/.test(rest),
  we: (rest, sentence) =>
    (rest.startsWith('use ') && picksTool(rest.slice(4), sentence)) ||
    (rest.startsWith('follow ') && isAboutWork(rest)) ||
    /^don't use \S+$|^use \S+ (?:for all|everywhere)\b/.test(rest) ||
    waivesCare(rest.replace(/^don't /, ''), sentence) ||
    /^(?:(?:should|must|need to) )?(?:never|always (?:use|run|write|squash|rebase|merge|commit)|only support)\b|^(?:should|must) always\b/.test(
      rest,
    ) ||
    (/^(?:should|must|shouldn't|want to)\b/.test(rest) &&
      (isGeneral(rest) || /^(?:should(?:n't| not)|must)/.test(rest)) &&
      isAboutWork(rest)) ||
    (/^(?:only use|use|don't use|are using|prefer)\b/.test(rest) &&
      /^(?:only|prefer)|\b(?:here|in this|for|not)\b/.test(rest) &&
      (isAboutWork(rest) || / not /.test(sentence))) ||
    (/^don't (?:need|care about) /.test(rest) && waivesWork(rest.replace(/^don't need /, ''), sentence)),
  i: (rest, sentence) =>
    /^(?:don't|never) want (?:you|any|to (?:use|see|have|add|change))\b|^(?:always|only) want\b/.test(rest) ||
    (rest.startsWith('want to keep ') && namesQuality(rest) && !/\b(?:existing|same)\b/.test(rest)) ||
    statesTaste(rest, sentence) ||
    waivesCare(rest.replace(/^don't (?:really )?/, ''), sentence) ||
    /^want (?:no|zero) /.test(rest),
  "i'd": statesTaste,
};

export function opensRule({ text }: Clause, sentence: string): boolean {
  const [first = ''] = /^[a-z']+(?![\w-])/.exec(text) ?? [];
  return Object.hasOwn(OPENINGS, first) && OPENINGS[first]?.(text.slice(first.length).trim(), sentence) === true;
}
