import { existsSync, rmSync } from 'node:fs';
import { ensureHomeFolder, homePath } from '../../storage/home';
import { replaceFile } from '../../storage/write-file';
import { causeOf, SurfError } from '../../text/errors';
import { fingerprint } from '../../text/fingerprint';
import { realPath } from '../../workspace/root';
import { changeTransfer, transfersOfFile } from './records';

/** The path is part of the name, as a file may claim any id. */
export function backupPath({ id, path }: { id: string; path: string }): string {
  return homePath('backups', `${id}-${fingerprint(realPath(path)).slice(0, 8)}.md`);
}

export function saveBackup(path: string, packet: string): void {
  ensureHomeFolder('backups');
  replaceFile(path, packet, { mode: 0o600 });
}

/** Returns the files that were removed. The handoff itself need not exist any more. */
export function removeBackup(root: string, file: string): string[] {
  return transfersOfFile(root, file).flatMap((transfer) => {
    const path = backupPath({ id: transfer.handoffId, path: transfer.file });
    const existed = existsSync(path);
    try {
      rmSync(path, { force: true });
    } catch (error) {
      throw new SurfError(`Cannot remove ${path}: ${causeOf(error)}.`, { cause: error });
    }
    changeTransfer(root, transfer, { backup: null });
    return existed ? [path] : [];
  });
}
