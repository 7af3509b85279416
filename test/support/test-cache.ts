import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PROJECT } from './sandbox';

/** A path in the folder where tests install editors and agents' clients once: `SURF_TEST_CACHE`, else `.cache/`. */
export function testCache(...parts) {
  const folder = resolve(process.env.SURF_TEST_CACHE || join(PROJECT, '.cache'));
  mkdirSync(folder, { recursive: true });
  return join(folder, ...parts);
}
