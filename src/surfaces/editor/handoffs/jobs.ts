import { existsSync } from 'node:fs';
import { describeError, SurfError } from '../../../base/errors';
import { MEGABYTE } from '../../../base/files';
import { settingsFor } from '../../../base/settings';
import { dismissStranded, handoffFromCheckpoint, strandedWork } from '../../../handoff/after-crash';
import { refreshCheckpointIfDue, writeCheckpoint } from '../../../handoff/checkpoint';
import { consumeHandoff, HANDOFF_SIZE_LIMIT, unconsumeHandoff } from '../../../handoff/folder';
import { describeHandoffs, loadHandoff, packetFor, validateHandoffFile } from '../../../handoff/load';
import { finishTightening, prepareTightening } from '../../../handoff/tighten';
import { validateHandoff, type Validation } from '../../../handoff/validate';
import { writeHandoff } from '../../../handoff/write';
import type { SessionView } from '../../../health/session-view';
import type { ListedHandoff } from '../frame/handoffs';

const CONSUMED_KEPT = 20;

function list(roots: string[]): { handoffs: ListedHandoff[]; problems: string[] } {
  const problems: string[] = [];
  const inFolder = (root: string): ListedHandoff[] => {
    try {
      return describeHandoffs(root, { all: true }).map((handoff) => ({ ...handoff, root }));
    } catch (error) {
      problems.push(describeError(error));
      return [];
    }
  };
  const all = roots.flatMap(inFolder).sort((first, second) => second.createdAt - first.createdAt);
  const older = new Set(all.filter(({ consumed }) => consumed).slice(CONSUMED_KEPT));
  return { handoffs: all.filter((handoff) => !older.has(handoff)), problems };
}

function validateText(text: string): Validation {
  if (text.length <= HANDOFF_SIZE_LIMIT) return validateHandoff(text);
  throw new SurfError(`The text is larger than a handoff's limit of ${HANDOFF_SIZE_LIMIT / MEGABYTE} MB.`);
}

function checkpointIfDue(view: SessionView): void {
  // A checkpoint that outlives its transcript is offered as crashed work, so a deleted session gets none.
  if (existsSync(view.file)) refreshCheckpointIfDue(view, settingsFor(view.root).settings);
}

export const HANDOFF_JOBS = {
  'handoffs.list': list,
  'handoffs.write': writeHandoff,
  'handoffs.consume': consumeHandoff,
  'handoffs.unconsume': unconsumeHandoff,
  'handoffs.validateFile': validateHandoffFile,
  'handoffs.validateText': validateText,
  'handoffs.wrap': (file: string): string => packetFor(loadHandoff(file)),
  'handoffs.prepareTightening': prepareTightening,
  'handoffs.finishTightening': finishTightening,
  'handoffs.checkpoint': writeCheckpoint,
  'handoffs.checkpointIfDue': checkpointIfDue,
  'handoffs.stranded': strandedWork,
  'handoffs.dismissStranded': dismissStranded,
  'handoffs.fromCheckpoint': handoffFromCheckpoint,
};
