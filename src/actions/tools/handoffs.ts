import { dirname } from 'node:path';
import { folderOf } from '../../anchor/edit-anchor';
import { listed } from '../../anchor/messages';
import { SurfError, UsageError } from '../../base/errors';
import { isInside } from '../../base/paths';
import { counted } from '../../base/text';
import { validateHandoffFile } from '../../handoff/load';
import { validateHandoff } from '../../handoff/validate';
import { redactionNotes, writeHandoff } from '../../handoff/write';
import type { SessionView } from '../../health/session-view';
import { verifyHandoff } from '../../transfer/verify';
import type { ToolInput } from './definitions';
import { handoffNamed } from './handoff-file';

const MOST_LISTED = 10;

export async function write(view: SessionView, input: ToolInput<'surf_write_handoff'>): Promise<string> {
  if (view.health.state === 'unknown' && view.session.turns === 0) throw new SurfError(view.health.reasons.join(' '));
  const { note, nextAction, exitReason } = input;
  const { path, redactions, warnings } = await writeHandoff({
    view,
    root: folderOf(view),
    note,
    nextAction,
    exitReason,
  });
  return [
    `Wrote ${path}`,
    ...redactionNotes(redactions),
    ...warnings,
    'Nothing was started. Tell the user where it is and why; they resume it with "Resume Handoff" or surf handoff resume.',
  ].join('\n');
}

export function validate(roots: string[], { file, text }: ToolInput<'surf_validate_handoff'>): string {
  if (file !== undefined && text !== undefined) throw new UsageError('Give "file" or "text", not both.');
  const path = text === undefined ? handoffNamed(roots, file) : undefined;
  const { valid, errors, warnings } = path === undefined ? validateHandoff(text ?? '') : validateHandoffFile(path);
  const faults = [...errors, ...warnings].map(({ line, severity, message }) => `line ${line}: ${severity}: ${message}`);
  const counts = `${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}`;
  return [
    `${path ?? 'The packet'} is ${valid ? 'valid' : 'not valid'}: ${counts}.`,
    ...faults.slice(0, MOST_LISTED),
  ].join('\n');
}

/** No approval is passed on, so no sentinel command can run: the agent runs them under its own permissions. */
export async function verify(roots: string[], { file }: ToolInput<'surf_verify_handoff'>): Promise<string> {
  const path = handoffNamed(roots, file);
  const cwd =
    roots
      .filter((root) => isInside(root, path))
      .sort()
      .at(-1) ?? dirname(path);
  const { verified, verdict, notes, sentinel } = await verifyHandoff({ file: path, cwd });
  const toRun = listed(
    'The handoff names this sentinel. Judge it, and run it yourself before your verdict',
    sentinel.commands,
  );
  return [
    `${verdict} for ${path}`,
    ...notes,
    ...(verified ? toRun : ['Change nothing. Tell the user, and stop.']),
  ].join('\n');
}
