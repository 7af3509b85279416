// The signs of drift that the fold finds by itself.
import type { ToolResult } from '../agents/events';
import { baseName } from '../base/paths';
import { clip, fingerprint, oneLine } from '../base/text';
import { checksIn, covers } from '../commands/classify';
import { judge } from '../commands/verdict';
import { handoffIdIn } from '../rules/sentences';
import { cleanLine, cleanPath, cleanText, LENGTH } from './clean';
import type { FoldState } from './fold-state';
import { KEEP, keepLatest, type Detection, type UserWords } from './session';

// Only the three detectors that measured well; docs/measurements.md has the figures.

const FAILURES_IN_A_TURN = 4;
const EDIT_MISSES = 3;
const EDIT_MISS_WINDOW = 10;
const COMMANDS_COUNTED = 50;
const LAST_CHARACTERS = 2000;

/** Counts a check's failures in a turn, and closes the signal once the check passes. */
export function detectFailingCommand(state: FoldState, command: string, result: ToolResult, at: number | null): void {
  const { session, failures } = state;
  const checks = isWatchingChecks(state) || mayHaveFailed(result) ? checksIn(command).map(({ step }) => step.text) : [];
  if (checks.length === 0) return;
  const { verdict } = judge(command, result);
  const key = fingerprint(checks.join(' && '));
  if (verdict === 'passed') {
    // A pass in between is progress, as in test-first work.
    Reflect.deleteProperty(failures, key);
    session.detections = session.detections.map((detection) => afterPass(detection, checks));
  }
  if (verdict !== 'failed') return;
  const count = (failures[key] ?? 0) + 1;
  if (count > 1 || Object.keys(failures).length < COMMANDS_COUNTED) failures[key] = count;
  if (count !== FAILURES_IN_A_TURN) return;
  const evidence = `${clip(oneLine(cleanText(command, LENGTH.command)), 120)} failed ${count} times in one turn`;
  record(state, { kind: 'failing-command', at, evidence, awaits: checks.map((check) => cleanLine(check)) }, key);
}

export function isWatchingChecks({ session, failures }: FoldState): boolean {
  return Object.keys(failures).length > 0 || session.detections.some(({ awaits }) => awaits?.length);
}

export function mayHaveFailed({ outcome, output = '' }: ToolResult): boolean {
  return outcome === 'failed' || /fail|error/i.test(output.slice(-LAST_CHARACTERS));
}

/** How many more failed checks, and edits that miss their text, surely raise no signal. */
export function failuresLeft({ failures, editMisses }: FoldState): { commands: number; edits: number } {
  return {
    commands: FAILURES_IN_A_TURN - 1 - Math.max(0, ...Object.values(failures)),
    edits: EDIT_MISSES - 1 - editMisses.length,
  };
}

function afterPass(detection: Detection, passed: string[]): Detection {
  if (!detection.awaits?.length) return detection;
  const awaits = detection.awaits.filter((check) => !passed.some((whole) => covers(cleanLine(whole), check)));
  return { ...detection, awaits };
}

export function detectEditMisses(state: FoldState, paths: string[], at: number | null): void {
  const call = state.session.toolCalls;
  state.editMisses = [...state.editMisses.filter((earlier) => call - earlier < EDIT_MISS_WINDOW), call];
  if (state.editMisses.length < EDIT_MISSES) return;
  state.editMisses = [];
  const files = paths.map((path) => baseName(cleanPath(path))).join(', ');
  const evidence = `${EDIT_MISSES} edits within ${EDIT_MISS_WINDOW} calls did not find their text${files && `, the last in ${files}`}`;
  record(state, { kind: 'edit-misses', at, evidence: clip(evidence, LENGTH.line) });
}

/** Before the agent has done anything, there is nothing to be frustrated with. A packet is not this user's voice. */
export function detectFrustration(state: FoldState, { text, at }: UserWords): void {
  const { turnLog, toolCalls } = state.session;
  const hasActed = toolCalls > 0 || turnLog.some(({ hasReply }) => hasReply);
  if (!hasActed || !frustratedSentence(text) || handoffIdIn(text)) return;
  // Redacted whole, as a secret may be known only by the sentence before it.
  const sentence = frustratedSentence(cleanText(text, LENGTH.prompt));
  if (sentence) record(state, { kind: 'frustration', at, evidence: cleanLine(sentence) });
}

/** One detection of a kind and subject in a turn. */
function record({ session }: FoldState, found: Omit<Detection, 'id' | 'turn'>, subject = ''): void {
  const id = fingerprint(`${found.kind} ${session.turns} ${subject}`).slice(0, 6);
  const detection = { id, turn: session.turns, ...found };
  const earlier = session.detections.findIndex((other) => other.id === id);
  if (earlier === -1) keepLatest(session.detections, detection, KEEP.detections);
  else if (found.awaits) session.detections[earlier] = detection;
}

/** Longer messages are mostly pasted material, whose voice is not the user's. */
const LONGEST_TYPED = 1500;

const FRUSTRATED = new RegExp(
  [
    String.raw`\bi(?:'ve| have)? (?:already |just |literally |explicitly |specifically )?told you\b`,
    String.raw`\bi(?:'ve| have)? (?:already|literally|explicitly|specifically) (?:said|asked)\b`,
    String.raw`\bi (?:didn'?t|did not|never) (?:ask|tell) (?:you|for th)`,
    // "Why did you choose…" is curiosity.
    String.raw`\bwhy (?:did|would|on earth did|the hell did) you (?!choose|pick|decide|prefer|go |use |opt|think|say|recommend|suggest|want|need)`,
    String.raw`\bwhy (?:do you keep|are you still|didn'?t you (?:listen|follow|read))\b`,
    String.raw`\bhow many times (?:do|have|must) i\b`,
    String.raw`\b(?:not|isn'?t) what i (?:asked|said|told)\b`,
    String.raw`\byou(?:'re| are) not listening\b|\bare you (?:even )?listening\b`,
    String.raw`\byou keep (?:on )?(?:doing|making|breaking|ignoring|forgetting|changing|repeating)\b`,
    String.raw`\bwhat the (?:fuck|hell) (?:are|did|have) you\b`,
  ].join('|'),
  'i',
);

/** The sentence in which the user is frustrated with the agent. Quotations and code are someone else's words. */
export function frustratedSentence(words: string): string | undefined {
  if (words.length > LONGEST_TYPED || !/\b(?:you|asked|said|times|told|ask)\b/i.test(words)) return undefined;
  return words
    .replaceAll('’', "'")
    .replace(/```[^]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^ *>.*/gm, ' ')
    .split(/(?<=[.!?])\s+|\n/)
    .find(
      (sentence) =>
        FRUSTRATED.test(sentence) &&
        !/\b(?:sorry|my (?:bad|mistake|fault)|i was wrong|if i|when i|as i)\b/i.test(sentence),
    )
    ?.trim();
}
