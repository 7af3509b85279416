import { appendFileSync, renameSync, statSync } from 'node:fs';
import { redact } from '../secrets/redact';
import { clip, oneLine } from '../text/clip';
import { plainText } from '../text/plain';
import { isoSeconds } from '../text/time';
import { ensureHomeFolder, homePath } from './home';

const ROTATE_AT = 256 * 1024;

export function faultLogPath(): string {
  return homePath('surf.log');
}

/** Records a fault where nobody is there to be told, as in a hook. Never throws. */
export function logFault(source: string, message: string): void {
  const path = faultLogPath();
  try {
    ensureHomeFolder();
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT) renameSync(path, `${path}.1`);
    const text = clip(oneLine(redact(plainText(message))), 2000);
    appendFileSync(path, `${isoSeconds(Date.now())} ${source}: ${text}\n`, { mode: 0o600 });
  } catch {
    // The log is the last resort, so a failure to write it has nowhere to go.
  }
}
