import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { sandbox } from '../support/sandbox';

// Journals are named after the paths that they describe, so a sample opens only where it was made.
const PLACE = '/tmp/context-surf-stored-sample';
const REBUILT = /\/(?:cache|app|bin)\/|\.calls$/;

export function emptyPlace() {
  removePlace();
  return sandbox(PLACE);
}

export function removePlace() {
  rmSync(PLACE, { recursive: true, force: true });
}

/** Every file of the home and the workspace that cannot be rebuilt, by its path. */
export function collect() {
  const files = readdirSync(PLACE, { recursive: true }).filter(
    (file) => statSync(join(PLACE, file)).isFile() && !REBUILT.test(file),
  );
  const host = new RegExp(`\\b${hostname()}\\b`, 'g');
  return Object.fromEntries(
    files.sort().map((file) => [file, readFileSync(join(PLACE, file), 'utf8').replace(host, 'example-host')]),
  );
}

export function restore(sample) {
  const box = emptyPlace();
  for (const [file, text] of Object.entries(sample)) {
    mkdirSync(dirname(join(PLACE, file)), { recursive: true });
    writeFileSync(join(PLACE, file), text);
  }
  return box;
}
