import { existsSync } from 'node:fs';
import { settingsFor } from '../../../base/settings';
import { workspaceRoot } from '../../../base/workspace';
import type { SessionView } from '../../../health/session-view';
import { modeGauges, modeReport } from '../../../mode/journal';
import { resumeOfWorkspace, type Resume } from '../../../mode/resume';
import { addModeInstructions, removeModeInstructions, switchMode, type ModeState } from '../../../mode/switch';
import { refreshLog } from '../../../mode/write-log';
import { editorHomes } from '../worker/editor-homes';

export interface ModeReading {
  key: string;
  on: boolean;
  gauges: [string, string][];
}

function toggle(folder: string, on: boolean | undefined, editorHome: string): Promise<ModeState> {
  const { settings } = settingsFor(workspaceRoot(folder));
  return switchMode(folder, on, { settings, homes: editorHomes(editorHome) });
}

function resume(folder: string): Promise<Resume> {
  const root = workspaceRoot(folder);
  return resumeOfWorkspace(root, settingsFor(root).settings);
}

function keepLog(view: SessionView): void {
  if (view.root === null || !existsSync(view.file)) return;
  // The window may be open on a subfolder, while the hook and the command line go by the checkout.
  const root = workspaceRoot(view.root);
  refreshLog(root, view, settingsFor(root).settings);
}

function readings(sessions: Pick<SessionView, 'key' | 'root'>[]): ModeReading[] {
  return sessions.map((session) => {
    const report = modeReport(session);
    return { key: session.key, on: report.on, gauges: modeGauges(report) };
  });
}

export const MODE_JOBS = {
  'mode.toggle': toggle,
  'mode.resume': resume,
  'mode.keepLog': keepLog,
  'mode.readings': readings,
  'mode.addInstructions': addModeInstructions,
  'mode.removeInstructions': removeModeInstructions,
};
