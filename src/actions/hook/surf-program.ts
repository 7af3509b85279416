import { existsSync } from 'node:fs';
import { launcherPath } from '../../install/launchers';
import { thisMachine } from '../../storage/home';
import { findProgram } from '../../workspace/programs';

/** What the agent must type to run `surf`. Someone who has only the extension has none on the PATH. */
export function surfProgram(): string {
  const launcher = launcherPath('surf', thisMachine().platform);
  if (findProgram('surf') !== undefined || !existsSync(launcher)) return 'surf';
  return /\s/.test(launcher) ? `"${launcher}"` : launcher;
}
