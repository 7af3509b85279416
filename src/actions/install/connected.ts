import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from '../../agents/connection';
import { connectionFor } from '../../agents/connections';
import type { HookDialect } from '../../agents/hook-dialect';
import { HOOK_DIALECTS } from '../../agents/hook-dialects';
import { parseSettings } from '../../install/entries';
import { entryState } from '../../install/file-change';
import { launcherPath } from '../../install/launchers';
import { thisMachine } from '../../storage/home';
import { readTextIfPresent } from '../../storage/read-text';
import { asObject } from '../../text/json';
import { hookLastRan } from '../hook/last-run';
import { dataFolder, placesOf } from './places';

export interface Connected {
  /** Installed, able to start, and not turned off. Only `hookLastRan` shows that the user has approved them. */
  hooks: boolean;
  mcp: boolean;
  hookLastRan: number | null;
  /** Whether a connected hook can condense a command's output. */
  replacesOutput: HookDialect['replacesOutput'];
}

/** What works for an agent, from the user's settings or those of the project at `root`. Never throws. */
export function connectedFor(agent: string, root: string | null): Connected {
  const connection = connectionFor(agent);
  const parts = connection
    ? [undefined, ...(root ? [root] : [])].flatMap((project) => partsIn(connection, project))
    : [];
  const canStart = existsSync(launcherPath('surf-hook', thisMachine().platform));
  const hooks = connection !== undefined && parts.includes('hooks') && canStart && !hooksTurnedOff(connection);
  const dialect = HOOK_DIALECTS.find((candidate) => candidate.agent === agent);
  return {
    hooks,
    mcp: parts.includes('mcp'),
    hookLastRan: hookLastRan(agent),
    replacesOutput: hooks && dialect ? dialect.replacesOutput : 'never',
  };
}

function partsIn(connection: Connection, project: string | undefined): string[] {
  return placesOf(connection, project).settings.flatMap(({ file, entries }) => {
    try {
      return entries.filter((entry) => entryState(file, entry) !== 'missing').map(({ part }) => part);
    } catch {
      // The agent cannot read that file either. The doctor names it.
      return [];
    }
  });
}

/** The file and the setting that turn all of the agent's hooks off, if one does. */
export function hooksTurnedOff(connection: Connection): { file: string; setting: string } | undefined {
  const { path, value } = connection.offSwitch;
  const file = join(dataFolder(connection).path, connection.offSwitch.file);
  try {
    const settings = parseSettings(file, readTextIfPresent(file) ?? '');
    const found = path.reduce<unknown>((parent, key) => asObject(parent)[key], settings);
    return found === value ? { file, setting: path.join('.') } : undefined;
  } catch {
    return undefined;
  }
}
