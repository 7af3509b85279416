import { resolve } from 'node:path';
import { NOTE_KINDS, type Note } from '../../../anchor/anchor';
import { actionCheckText, checkAgainstAnchor, checkQuotation, mayGoAhead, quoteCheckText } from '../../../anchor/check';
import { choosePlan, folderOf, planCandidates, setIntent } from '../../../anchor/edit-anchor';
import { entireOf } from '../../../anchor/entire';
import { lostText, whatWasLost } from '../../../anchor/lost';
import { anchorText, reanchorMessage } from '../../../anchor/messages';
import { addNote } from '../../../anchor/notes';
import { readAnchor } from '../../../anchor/read-anchor';
import { UsageError } from '../../../base/errors';
import { readText } from '../../../base/files';
import type { Call } from '../call';
import { rootOf, sessionAtWork, sessionOf } from '../session-choice';

export async function runShow(call: Call): Promise<void> {
  const view = await sessionOf(call);
  const [anchor, entire] = [readAnchor(view), await entireOf(view)];
  call.answer(
    { session: view.key, ...anchor, entire },
    `${view.agentName}: ${view.title}\n${anchorText(anchor, entire)}`,
  );
}

export async function runCheck(call: Call): Promise<number> {
  const check = checkAgainstAnchor(await sessionOf(call), call.arguments.join(' '));
  call.answer(check, actionCheckText(check));
  return mayGoAhead(check) ? 0 : 1;
}

export async function runQuote(call: Call): Promise<number> {
  const check = checkQuotation(await sessionOf(call), call.arguments.join(' '));
  call.answer(check, quoteCheckText(check));
  return check.holds ? 0 : 1;
}

export async function runIntent(call: Call): Promise<void> {
  const [file, outcome] = [call.text('file'), call.arguments.join(' ')];
  if ((file === undefined) === (outcome === ''))
    throw new UsageError('Give the outcome, or a whole frame with --file.');
  const fields = {
    outcome,
    approach: call.text('approach'),
    constraints: call.text('constraints'),
    criteria: call.text('criteria'),
    complexity: call.text('complexity'),
  };
  const view = await sessionAtWork(call);
  const saved = setIntent(
    view ? folderOf(view) : rootOf(),
    file === undefined ? fields : readText(file),
    view?.key ?? null,
  );
  const whose = view ? `the session "${view.title}"` : 'the next session that you prompt here within an hour';
  call.answer(saved, `Saved the intent frame to ${saved.file}, for ${whose}.`);
}

export async function runPlan(call: Call): Promise<void> {
  const view = await sessionOf(call);
  const [file] = call.arguments;
  if (file !== undefined && call.flag('auto')) throw new UsageError('Give a file or --auto, not both.');
  if (file === undefined && !call.flag('auto')) {
    const candidates = planCandidates(view);
    return call.answer(
      { candidates },
      candidates.join('\n') || 'No plan was found in the usual places. Name any file of the workspace.',
    );
  }
  const chosen = choosePlan(view, file === undefined ? null : resolve(file));
  call.answer(chosen, `The plan is now ${chosen.path ?? 'the one that the session read or wrote'}.`);
}

async function record(call: Call, kind: Note['kind'], words: string[]): Promise<void> {
  const note = addNote(await sessionOf(call), kind, words.join(' '));
  call.answer(note, `Recorded a ${kind} note in turn ${note.turn}.`);
}

export function runScope(call: Call): Promise<void> {
  return record(call, 'scope', call.arguments);
}

export function runNote(call: Call): Promise<void> {
  const [given, ...words] = call.arguments;
  const kind = NOTE_KINDS.find((known) => known === given);
  if (!kind) throw new UsageError(`KIND is one of ${NOTE_KINDS.join(', ')}, not "${given}".`);
  return record(call, kind, words);
}

export async function runLost(call: Call): Promise<void> {
  const report = whatWasLost(await sessionOf(call));
  call.answer(report, lostText(report));
}

export async function runMessage(call: Call): Promise<void> {
  const message = reanchorMessage(readAnchor(await sessionOf(call)));
  call.answer({ message }, message);
}
