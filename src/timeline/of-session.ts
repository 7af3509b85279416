import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { displayPath, isAbsolutePath } from '../base/paths';
import type { Settings } from '../base/settings';
import { parseShell } from '../base/shell';
import { clip, plainText } from '../base/text';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY } from '../handoff/folder';
import { policyOf, type SessionView } from '../health/session-view';
import { statusLine } from '../health/status';
import { LENGTH } from '../record/clean';
import { readRecord, recordOf } from '../record/stored-record';
import type { Timeline } from './messages';
import { levelsOf, marksOf, outlookOf, turnsOf } from './timeline';

/** `settings` are those that the view was judged by. */
export function sessionTimeline(view: SessionView, settings: Settings): Timeline {
  const [session, health] = [recordOf(view), view.health];
  const journal = readJournal(sessionJournal(view.key));
  const saved = { checkpoints: entriesOf(journal, CHECKPOINT_ENTRY), handoffs: entriesOf(journal, HANDOFF_ENTRY) };
  const turns = turnsOf(session);
  const levels = levelsOf(health.context, policyOf(settings).thresholds);
  // What was read of an unreadable transcript is not its present.
  const tokens = health.state === 'unknown' ? null : health.context.tokens;
  return {
    title: plainText(view.title),
    agentName: view.agentName,
    sessionId: plainText(view.id),
    state: health.state,
    statusLine: plainText(statusLine(view)),
    notes: [...health.reasons, ...view.notices].map(plainText),
    nextStep: health.nextStep,
    tokens,
    limit: health.context.scale,
    floor: health.context.floor,
    levels,
    turns,
    marks: marksOf(session, view.signals, saved),
    largestResults: session.largestResults.map(({ tool, target, ...result }) => ({
      ...result,
      tool: plainText(tool),
      target: plainText(isAbsolutePath(target) ? displayPath(session.cwd, target) : withoutFirstCd(target)),
    })),
    outlook: outlookOf({ turns: session.activity === 'working' ? turns.slice(0, -1) : turns, tokens, levels }),
  };
}

/** Agents begin most commands so, and a row has room only for a command's start. */
function withoutFirstCd(command: string): string {
  const [first, second] = parseShell(command);
  const [name, folder] = first?.words ?? [];
  if (name?.text !== 'cd' || !folder || !second || first?.next === '||') return command;
  return command.slice(command.indexOf(folder.typed, 2) + folder.typed.length).replace(/^[\s&;]+/, '');
}

/** The timeline itself has only the start of a long prompt. */
export function wholePrompt(file: string, turn: number): string | undefined {
  const prompt = readRecord(file)?.userWords.find((said) => said.turn === turn && said.via === 'prompt');
  return prompt && clip(prompt.text, LENGTH.prompt);
}
