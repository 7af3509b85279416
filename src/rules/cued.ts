import { holdsAny } from '../text/holds-any';

/**
 * The test of a large pattern, every match of which holds one of `cues`. V8 compiles a pattern when it first runs,
 * which would cost the hook more on each prompt than all the matching.
 */
export function cued(cues: string[], pattern: RegExp): (text: string) => boolean {
  const isCued = holdsAny(cues);
  return (text) => isCued(text) && pattern.test(text);
}
