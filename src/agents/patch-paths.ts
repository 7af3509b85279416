import type { ToolAction } from './events';

type Edit = Extract<ToolAction, { type: 'edit' }>;

const FILE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/gm;
const CHANGES: Record<string, Edit['change']> = { 'Add File': 'create', 'Delete File': 'delete' };

/** The edit that an `apply_patch` text makes. A moved file is named twice; `change` is set when all files share it. */
export function patchEdit(patch: string): Edit {
  const headers = [...patch.matchAll(FILE_HEADER)];
  const paths = [...new Set(headers.map(([, , path = '']) => path.trim()))].filter(Boolean);
  const [change, other] = new Set(headers.map(([, verb = '']) => CHANGES[verb] ?? 'update'));
  return change && !other ? { type: 'edit', paths, change } : { type: 'edit', paths };
}

/** As much of a patch as `patchEdit` reads. */
export function patchHeaders(patch: string): string {
  // The blank line makes the result a copy; one header alone would be a slice that keeps the patch in memory.
  return [...(patch.match(FILE_HEADER) ?? []), ''].join('\n');
}
