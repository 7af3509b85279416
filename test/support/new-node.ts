import { join } from 'node:path';
import { installOnce } from '../editor/harness/editors';
import { testCache } from './sandbox';

const VERSION = '22.22';

/** A Node that has `node:sqlite`: this one, or one from conda-forge. Throws when there is none to be had. */
export function nodeWithSqlite() {
  if (Number.parseInt(process.versions.node) >= 22 && process.getBuiltinModule('node:sqlite')) return process.execPath;
  const prefix = testCache(`node-${VERSION}`);
  installOnce(prefix, `nodejs=${VERSION}`);
  return join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
}
