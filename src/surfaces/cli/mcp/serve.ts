import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PACKAGE_FOLDER } from '../install/package-folder';

/** The server is a bundle of its own, so that no other command has to load its libraries. It ends with its input. */
export function serve(): void {
  createRequire(__filename)(join(PACKAGE_FOLDER, 'dist', 'mcp', 'main.js'));
}
