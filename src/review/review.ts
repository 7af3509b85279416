// Has a model read a session, and keeps what passes our checks.

import { SurfError } from '../base/errors';
import { counted } from '../base/text';
import { spokenIn } from '../handoff/draft/draft';
import { GAP } from '../handoff/draft/passages';
import type { Review } from '../handoff/draft/reviewed';
import { purposeIn, type Parts } from '../handoff/model';
import { renderFileBody } from '../handoff/render';
import type { SessionView } from '../health/session-view';
import { ask, type Model, type Watch } from '../model/model';
import { recordOf } from '../record/stored-record';
import { isKind, renderEntries } from '../rules/handoff-entries';
import type { Entry } from '../rules/handoff-labels';
import { checkAnswer, describeFaults, type Checked } from './answer';
import { MOST_PARTS, recordParts, reviewPrompt, ROOM_BESIDE_RECORD } from './prompt';

export interface Reading {
  review: Review;
  /** What was dropped or not read, a sentence each. */
  notes: string[];
}

/** The record is read oldest first, and each part comes with the entries so far, which it can correct. */
export async function readSession(view: SessionView, draft: Parts, model: Model, watch: Watch): Promise<Reading> {
  const session = recordOf(view);
  const messages = spokenIn(session);
  if (messages.length === 0) throw new SurfError('Nothing has been said in this session, so there is nothing to read.');
  const beside = Math.min(ROOM_BESIDE_RECORD, model.longestPrompt / 2);
  const { parts, leftOut } = recordParts(session, messages, model.longestPrompt - beside);
  const commands = session.operations.flatMap(({ action }) => (action.type === 'command' ? action.command : []));
  const evidence = { messages, commands, draft: renderFileBody(draft) };
  const answers: Checked[] = [];
  for (const [index, record] of parts.entries()) {
    const briefing = { purpose: purposeOf(draft), soFar: asJson(answers.at(-1)), part: index + 1, parts: parts.length };
    const doing = parts.length > 1 ? `part ${index + 1} of ${parts.length} of the session` : 'the session';
    answers.push(checkAnswer(await ask(model, reviewPrompt(record, briefing), doing, watch), evidence));
  }
  const { entries = [], silenced = 0 } = answers.at(-1) ?? {};
  const faults = answers.flatMap((answer) => answer.faults);
  if (entries.length === 0)
    throw new SurfError(
      faults.length > 0
        ? `No entry of the model passed our checks: ${describeFaults(faults)}.`
        : 'The model gave no entry.',
    );
  const withdrawn = [...new Set(answers.flatMap((answer) => answer.withdrawn))];
  const notes = [
    faults.length > 0 && `Dropped ${counted(faults.length, 'entry', 'entries')}: ${describeFaults(faults)}.`,
    silenced > 0 &&
      `Removed its own words from ${counted(silenced, 'entry', 'entries')}, as they held a command, a claim of verification or an unknown name.`,
    leftOut > 0 &&
      `The record is longer than ${MOST_PARTS} calls can take, so ${counted(leftOut, 'older message')} went unread.`,
  ].filter((note) => note !== false);
  const review = { by: model.name, turn: session.turns, entries, withdrawn: withdrawn.join(), dropped: faults.length };
  return { review, notes };
}

/** The draft's opening, and what the user has set for the next session. */
function purposeOf(parts: Parts): string[] {
  const set = purposeIn(parts);
  return [
    renderEntries(parts.info.filter(isKind('task', 'latest-request', 'state'))),
    ...(set.length > 0 ? ['What the next session is for:', renderEntries(set).slice(0, 3000)] : []),
  ];
}

function asJson(checked: Checked | undefined): string | undefined {
  const item = ({ topic, turn, quotes, text, gist }: Entry): string =>
    JSON.stringify({ type: topic, turn, speaker: quotes, quote: text.split(GAP).at(-1), says: gist || undefined });
  return checked?.entries.slice(0, 40).map(item).join('\n');
}
