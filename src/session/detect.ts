import { clip, oneLine } from '../text/clip';
import { fingerprint } from '../text/fingerprint';
import { baseName } from '../text/paths';
import { KEEP, keepLatest, LENGTH } from './bounds';
import { checkSteps, hidesExitCode } from './command-kinds';
import type { ToolResult } from './events';
import { reportsFailure } from './failure-line';
import { frustratedSentence } from './frustration';
import { cleanLine, cleanPath, cleanText } from './seal';
import type { Detection } from './session';
import type { FoldState } from './state';

// Only the three detectors that measured well; docs/health.md has the figures.

const FAILURES_IN_A_TURN = 4;
const EDIT_MISSES = 3;
const EDIT_MISS_WINDOW = 10;
const COMMANDS_COUNTED = 50;
const LAST_LINES = 6;
const LAST_CHARACTERS = 600;

export function detectFailingCommand(state: FoldState, command: string, result: ToolResult, at: number | null): void {
  const outcome = result.outcome === 'ok' && failedBehindPipe(command, result.output) ? 'failed' : result.outcome;
  const failing = Object.keys(state.failures).length;
  if (outcome !== 'failed' && !(outcome === 'ok' && failing > 0)) return;
  // Redirections change what the agent sees of a run, not what runs.
  const check = checkSteps(command)
    .map((step) => step.replace(/ [\d&]?>.*/, ''))
    .join(' && ');
  if (!check) return;
  const key = fingerprint(check);
  // A pass in between is progress, as in test-first work.
  if (outcome === 'ok') return void Reflect.deleteProperty(state.failures, key);
  const count = (state.failures[key] ?? 0) + 1;
  if (count > 1 || failing < COMMANDS_COUNTED) state.failures[key] = count;
  if (count !== FAILURES_IN_A_TURN) return;
  const evidence = `${clip(oneLine(cleanText(command, LENGTH.command)), 120)} failed ${count} times in one turn`;
  record(state, { kind: 'failing-command', at, evidence }, key);
}

/** Only the last lines count, as passing tests log errors too. */
function failedBehindPipe(command: string, output = ''): boolean {
  if (!hidesExitCode(command)) return false;
  const end = output.slice(-LAST_CHARACTERS);
  return (
    /fail|error/i.test(end) &&
    end
      .trimEnd()
      .split('\n')
      .slice(-LAST_LINES)
      .some((line) => reportsFailure(line.trim()))
  );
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
  if (session.detections.some((earlier) => earlier.id === id)) return;
  keepLatest(session.detections, { id, turn: session.turns, ...found }, KEEP.detections);
}
