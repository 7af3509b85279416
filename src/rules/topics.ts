import { holdsAny } from '../text/holds-any';
import { cued } from './cued';

// What standing rules are usually about. Wording varies more than subject does, so these catch a rule that no
// opening word announces. A pattern runs only on a sentence that holds one of its cues.

const TOPICS: { cues: string[]; pattern: RegExp }[] = [
  {
    cues: ['compat'],
    pattern:
      /\b(?:must|needs? to|ha(?:s|ve) to|should|keep|no|without|don't (?:need|care|want|worry))\b.{0,30}\bcompat|\bcompat\w* (?:is not|isn't|doesn't matter)/,
  },
  {
    cues: ['break'],
    pattern:
      /breaking changes? (?:is|are) (?:fine|ok|not|allowed|acceptable)|\b(?:we can|(?:fine|ok|okay|free) to(?: make)?) break(?:ing)?\b|^breaking .{0,40} is (?:fine|ok)/,
  },
  {
    cues: ['commit', 'git', 'push'],
    pattern:
      /^i(?:'ll| will) (?:(?:commit|push)\b.{0,20}(?:myself|manually|later)|(?:handle|do|take care of) )|\b(?:small|atomic|separate|logical|conventional|signed) commits\b|\bone commit (?:per|for each)|^commit messages? (?:should|must)/,
  },
  {
    cues: ['myself', 'manually', "i'll tell", 'until i', 'by me', 'approval', 'sign-off'],
    pattern:
      /\bi(?:'ll| will) (?!try|check|look|see)\w+ .{0,40}\b(?:myself|manually)\b|\bi'll tell you when|\buntil i (?:say|tell|approve|confirm|ask|give)|\b(?:run|pass) .{1,20} by me\b|\b(?:get|needs?|requires?) my (?:approval|sign-off)/,
  },
  {
    cues: ["didn't", 'did not', 'never', 'asked', 'you keep', 'again'],
    pattern:
      /\bi (?:didn't|did not|never) (?:ask(?:ed)? (?:you|for)|(?:tell|told) you|sa(?:y|id) (?:to|you could|commit|push))|\b(?:nobody|no one|who) asked\b|\byou keep \w+ing\b|\byou (?:forgot|skipped) .{1,40} again\b/,
  },
  {
    cues: ['scope', 'matter', 'no users', 'nobody', 'no one'],
    pattern:
      /^(?:\S+ ){1,5}(?:is|are) (?:out of|not in) scope\b|^(?!it|th(?:at|is))(?:\S+ ){1,3}(?:doesn't|don't) matter\b|\b(?:no users|(?:nobody|no one) (?:uses|is using) \w+) yet\b/,
  },
  {
    cues: ['answers', 'replies', 'responses', 'verbose', 'wordy', 'please', "like i'm"],
    pattern:
      /^(?:give me )?(?:short|brief)\w* (?:answers|replies|responses)|^less (?:verbose|wordy)|^in \w+(?:ish|ese|an|ch) please|^explain (?:things|everything) like/,
  },
  {
    cues: ['guess', 'assum', 'root cause', 'first'],
    pattern:
      /\b(?:instead of|rather than) (?:guess|assum)|^fix the root cause\b.{0,5}(?:rather|instead|not)|^(?:tests?|plan|analysis) first\b/,
  },
  {
    cues: ['doubt', 'unclear', 'unsure', 'stuck', 'not sure'],
    pattern: /^(?:if|when) .{0,30}\b(?:doubt|unclear|unsure|stuck|not sure)\b.{0,30}\b(?:ask|tell me|let me know)\b/,
  },
  {
    cues: ['before', 'prior to'],
    pattern:
      /\b(?:me|test\w*|lint\w*|fmt|build|confirm|verify|read)\b.{0,25}\b(?:before|prior to) (?:you|any|commit|push|apply|mak|chang|implement|proceed|\w+ing\b)/,
  },
  {
    cues: ['tdd', 'test'],
    pattern:
      /\b(?:do|using|with|follow) (?:\w+ ){0,2}(?:tdd|test.driven)\b|\btests? (?:should|must) (?:always|never|all|still)\b/,
  },
  {
    cues: ['minimal', 'smallest', 'as possible'],
    pattern:
      /^minimal (?:changes?|diffs?)|\b(?:make|with) (?:the )?(?:minimal|smallest) |\bas (?:simple|small|little|few) .{0,20}as possible/,
  },
  {
    cues: [' one ', 'step by step'],
    pattern: /^(?:go|do|work|take|fix|address|walk)\b.{0,40}(?:one (?:\w+ )?at a time|one by one|step by step)/,
  },
  {
    cues: ['everywhere', 'we call', 'in all', 'any new', 'all new', 'all commits', 'commit messages', 'not supporting'],
    pattern:
      /^(?:put|place|write|add) (?:all|any) new |^write commit messages|^we're not supporting |^(?:call|say|write|spell) .{1,40}\b(?:everywhere|in all)\b|^we call .{1,40} not\b|\bany new \w+ you\b|^(?:sign|prefix|tag) (?:\w+ )?all commits/,
  },
  {
    cues: ['for now', 'report back'],
    pattern: /^(?:(?:a )?plan|investigate|research|analy[sz]e|discuss|review|explain)\b.{0,40}(?:for now|report back)/,
  },
  {
    cues: ['this repo', 'this project', 'this codebase', 'convention', 'policy'],
    pattern:
      /\b(?:don't want|no) .{1,30} in this (?:repo|project|codebase)|\bin this \w+ we (?:use|don't|prefer|keep|write)|\bwe (?:use|don't use|prefer) .{0,30}in this \w+|\b(?:our|the) (?:convention|policy) is\b/,
  },
  {
    cues: ['hate', 'a fan', 'rather', "don't like", "don't want"],
    pattern:
      /^i(?:'d| would) rather not (?:use|add|have)|^i(?: hate| don't like|'m not a fan of) (?:\w+ \w+s\b|\w+ing |mock|comment|emoji|global|magic|class)|^we don't want (?:any|to (?:use|add|support|maintain))/,
  },
  {
    cues: ['worktree', 'branch'],
    pattern: /^(?:do|make) (?:\w+ ){1,3}[io]n (?:a|the) (?:\w+ )?(?:worktree|branch)|\bbranch is protected\b/,
  },
  {
    cues: ['should', 'must', 'like every', 'want every'],
    pattern:
      /^(?:(?:all|any) new \w+|(?:every|each|all) (?:pr|commit)s?|code comments|secrets|credentials) (?:should|must)\b|^i(?:'d like| want) every (?:pr|commit)\b/,
  },
  {
    cues: ['stay', 'remain'],
    pattern: /\b(?:ha(?:s|ve) to|needs? to|must) (?:stay|remain) (?:the same|unchanged|as is|green)/,
  },
];

const holdsAnyCue = holdsAny(TOPICS.flatMap(({ cues }) => cues));
const TESTS = TOPICS.map(({ cues, pattern }) => cued(cues, pattern));

/** `sentence` is in lower case. */
export function setsHabit(sentence: string): boolean {
  return holdsAnyCue(sentence) && TESTS.some((test) => test(sentence));
}
