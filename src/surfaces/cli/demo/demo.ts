import { setTimeout as pause } from 'node:timers/promises';
import { handOffDemo, playScene, setStage } from '../../../actions/demo';
import type { SessionView } from '../../../health/session-view';
import { describeStatus, statusLine } from '../../../health/status';
import { say, warn } from '../call';
import { PACKAGE_FOLDER } from '../install/package-folder';

/** Long enough to follow. Where nobody watches, there is no pause. */
const SCENE_MS = 500;
const STATUS_WIDTH = 33;

export async function runDemo(): Promise<void> {
  const stage = await setStage(PACKAGE_FOLDER);
  process.env.SURF_HOME = stage.home;
  say(`Replaying a recorded session in ${stage.folder}. Nothing outside that folder changes.\n\n`);
  let last: SessionView | undefined;
  for (let index = 0; index < stage.sceneCount; index++) {
    if (process.stdout.isTTY) await pause(SCENE_MS);
    const { view, note } = await playScene(stage, index);
    say(`  ${statusLine(view).padEnd(STATUS_WIDTH)}${note}`);
    last = view;
  }
  if (last) say(`\n${describeStatus(last)}`);
  const { handoff } = await handOffDemo(stage);
  for (const warning of handoff.warnings) warn(warning);
  say(`\nWrote the handoff, from which a fresh session can carry on:\n  ${handoff.path}`);
  say('\nFor your own sessions, run surf status in a folder where an agent has worked.');
}
