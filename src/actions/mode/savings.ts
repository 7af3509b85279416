import { describeBytes } from '../../mode/activation';
import { readJournal } from '../../storage/journal';
import { workspaceRoot } from '../../workspace/root';
import { bytesSaved } from '../output/savings';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { isModeOn } from './records';

export type ModeReport = { on: boolean; bytesSaved: number };

/** `contextMode` in `surf status --json`. */
export function modeReport({ key, root }: Pick<SessionView, 'key' | 'root'>): ModeReport {
  return {
    on: root !== null && isModeOn(workspaceRoot(root)),
    bytesSaved: bytesSaved(readJournal(sessionJournal(key))),
  };
}

/** The session's gauge for Context Mode. There is none while the mode is off and has saved nothing. */
export function modeGauges({ on, bytesSaved: saved }: ModeReport): [label: string, reading: string][] {
  if (!on && saved === 0) return [];
  return [['Context Mode', `${on ? 'on' : 'off'}${saved > 0 ? `, ${describeBytes(saved)} of output saved` : ''}`]];
}
