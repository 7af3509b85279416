import { termsOf } from './terms';

const SETS_LANGUAGE =
  /\b(?:reply|respond|answer|speak|talk)\b(?: \w+){0,3}? (?:in )?(\w+(?:ish|ese|an)|french|dutch|hindi)\b/i;
const FORBIDS = /\b(?:never|don['’]?t|do not|avoid)\b/i;
const REJECTS = /\b(?:instead of|rather than|not) (?:using )?(\S+)/i;
const PRESCRIBES = /\b(?:use|prefer|switch to) (?!th|an? )(\S+)/i;

const CUES = ['in ', 'speak', 'instead', 'rather', 'not '];

function termIn(text: string, pattern: RegExp): string | undefined {
  const [term] = termsOf(pattern.exec(text)?.[1] ?? '');
  return term;
}

/** The test of whether an earlier rule makes the opposite choice, so that reciting both would contradict the user. */
export function replacedBy(later: string): ((earlier: string) => boolean) | undefined {
  if (!CUES.some((cue) => later.includes(cue))) return undefined;
  const language = termIn(later, SETS_LANGUAGE);
  if (language) return (earlier) => (termIn(earlier, SETS_LANGUAGE) ?? language) !== language;
  const rejected = termIn(later, REJECTS);
  if (!rejected || !termIn(later, PRESCRIBES) || FORBIDS.test(later)) return undefined;
  return (earlier) => termIn(earlier, PRESCRIBES) === rejected && !FORBIDS.test(earlier);
}
