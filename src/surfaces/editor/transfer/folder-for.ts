import { dirname } from 'node:path';
import { pickFolder, rootOf } from '../frame/folders';

/** The folder that a command about this handoff runs in. A worktree's own handoffs may lie outside the window. */
export async function folderFor(file: string): Promise<string> {
  const holder = /[\\/]\.context-surfing$/.test(dirname(file)) ? dirname(dirname(file)) : undefined;
  return holder ?? rootOf(file) ?? pickFolder('Which folder is this handoff for?');
}
