import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { fieldValue } from '../../handoff/entries';
import { EXIT_REASON, goalOf, unquoted } from '../../handoff/labels';
import { appendEntry } from '../../storage/journal';
import { describeError } from '../../text/errors';
import { sessionKey } from '../../tracking/tracked';
import { createHandoffFile } from '../../workspace/handoff-folder';
import { sessionJournal, workspaceJournal } from '../session-journal';
import { type Draft, draftHandoff, type DraftRequest } from './draft';
import { HANDOFF_ENTRY, WRITTEN_ENTRY } from './entries';
import { openSignalKinds } from './facts';

export interface WrittenHandoff {
  id: string;
  path: string;
  goal: string;
  /** How many secrets were removed. */
  redactions: number;
  isSkeleton: boolean;
  warnings: string[];
}

export async function writeHandoff(request: DraftRequest): Promise<WrittenHandoff> {
  return saveDraft(await draftHandoff(request), request);
}

/** `isOurs` is false for a draft made from a file of unknown origin, which must be shown before it is sent. */
export function saveDraft(draft: Draft, { view, root: fallback }: DraftRequest, isOurs = true): WrittenHandoff {
  const { handoff, text, redactions, isSkeleton, missingAnchorFiles } = draft;
  const { id, created, source } = handoff.facts;
  const root = view?.root ?? fallback;
  const goal = isSkeleton ? '' : goalOf(handoff.parts);
  const path = createHandoffFile(root, { task: goal, at: Date.parse(created), text });
  const warnings = [...draft.warnings];
  try {
    if (isOurs) appendEntry(workspaceJournal(realpathSync(root)), WRITTEN_ENTRY, { id, name: basename(path) });
    if (source) {
      const exitReason = unquoted(fieldValue(handoff.parts.info, EXIT_REASON) ?? '');
      const entry = {
        id,
        path,
        turn: source.turn,
        exitReason,
        signals: view ? openSignalKinds(view) : [],
        missingAnchorFiles,
      };
      appendEntry(sessionJournal(view?.key ?? sessionKey(source.agent, source.sessionId)), HANDOFF_ENTRY, entry);
    }
  } catch (error) {
    // The handoff itself is safe, and the user must still be told where.
    warnings.push(`The handoff was written but not recorded. ${describeError(error)}`);
  }
  return { id, path, goal, redactions, isSkeleton, warnings };
}
