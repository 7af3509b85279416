import { asObject, parseJson } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import type { Machine } from '../agent';
import type { Layout } from '../files/parser';

// The variable replaces the user's home, not the `.gemini` folder.
export function homes({ home, env }: Machine): string[] {
  return [...new Set([env.GEMINI_CLI_HOME || home, home])].map((base) => resolvePath(base, '.gemini'));
}

export const LAYOUT: Layout = {
  paths: [[/^tmp$/, /^[^.]/, /^chats$/, /^session-.*\.jsonl?$/]],
  idFromPath: (file) => baseName(file).replace(/\.jsonl?$/, ''),
  foldersOf(file, readText) {
    const project = resolvePath(file, '../..');
    const root = readText(resolvePath(project, '.project_root'))?.trim();
    if (root) return [root];
    const readHomeFile = (name: string): unknown =>
      parseJson(readText(resolvePath(project, `../../${name}`))?.trim() ?? '');
    const name = baseName(project);
    const projects = asObject(asObject(readHomeFile('projects.json')).projects);
    if (!/^[0-9a-f]{64}$/.test(name)) return Object.keys(projects).filter((folder) => projects[folder] === name);
    // Old versions name the project by a hash of its path, which can only be matched against known paths.
    const known = new Set([...Object.keys(projects), ...Object.keys(asObject(readHomeFile('trustedFolders.json')))]);
    return [...known].filter((folder) => projectHash(folder) === name);
  },
};

function projectHash(folder: string): string {
  // Loaded on demand: an import would cost every hook call several milliseconds.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(folder).digest('hex');
}
