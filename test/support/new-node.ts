import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installFromCondaForge } from '../editor/harness/editors';
import { testCache } from './sandbox';

const VERSION = '22.22';

/** A Node that has `node:sqlite`: this one, or one from conda-forge. Throws when there is none to be had. */
export function nodeWithSqlite() {
  if (Number.parseInt(process.versions.node) >= 22 && process.getBuiltinModule('node:sqlite')) return process.execPath;
  const prefix = testCache(`node-${VERSION}`);
  const installed = join(prefix, '.installed');
  if (!existsSync(installed)) {
    installFromCondaForge(prefix, `nodejs=${VERSION}`);
    writeFileSync(installed, '');
  }
  return join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
}
