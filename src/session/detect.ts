import { clip, oneLine } from '../text/clip';
import { fingerprint } from '../text/fingerprint';
import { baseName } from '../text/paths';
import { KEEP, keepLatest, LENGTH } from './bounds';
import { checksIn, covers } from '../record/checks';
import { judge } from '../record/verdict';
import type { ToolResult } from '../record/events';
import { frustratedSentence } from './frustration';
import { cleanLine, cleanPath, cleanText } from './seal';
import type { Detection } from './session';
import type { FoldState } from './state';

// Only the three detectors that measured well; docs/health.md has the figures.

const FAILURES_IN_A_TURN = 4;
const EDIT_MISSES = 3;
const EDIT_MISS_WINDOW = 10;
const COMMANDS_COUNTED = 50;
const LAST_CHARACTERS = 2000;

/** Counts a check's failures in a turn, and closes the signal once the check passes. */
export function detectFailingCommand(state: FoldState, command: string, result: ToolResult, at: number | null): void {
  const { session, failures } = state;
  const isWatching = Object.keys(failures).length > 0 || session.detections.some(({ awaits }) => awaits?.length);
  const mayHaveFailed = result.outcome === 'failed' || /fail|error/i.test(result.output?.slice(-LAST_CHARACTERS) ?? '');
  const checks = isWatching || mayHaveFailed ? checksIn(command).map(({ step }) => step.text) : [];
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

/** `words` are already redacted. Before the agent has done anything, there is nothing to be frustrated with. */
export function detectFrustration(state: FoldState, words: string, at: number | null): void {
  const { replies, toolCalls } = state.session;
  const sentence = replies.length > 0 || toolCalls > 0 ? frustratedSentence(words) : undefined;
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
