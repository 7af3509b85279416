import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureHomeFolder, homePath } from '../../storage/home';

// An empty file for each agent. Its time of change is the record.

export function noteHookRan(agent: string): void {
  writeFileSync(join(ensureHomeFolder('hook-runs'), agent), '');
}

export function hookLastRan(agent: string): number | null {
  try {
    return Math.round(statSync(homePath('hook-runs', agent)).mtimeMs);
  } catch {
    return null;
  }
}
