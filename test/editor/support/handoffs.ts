import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openView } from './workbench';
import { box } from './workspace';

export const openHandoffs = () => openView('contextSurf.handoffs', 'Pending Handoffs');

/** The paths of the Markdown files in a folder's `.context-surfing`, or in one of its subfolders. */
export function surfingFiles(subfolder = '', root = box.root) {
  const folder = join(root, '.context-surfing', subfolder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.md')).map((name) => join(folder, name));
}
