import { resolve } from 'node:path';
import { consumeHandoff, unconsumeHandoff } from '../../../handoff/folder';
import type { Call } from '../call';

export function consume(call: Call): void {
  const path = resolve(call.arguments[0] ?? '');
  const consumed = !call.flag('undo');
  const changed = consumed ? consumeHandoff(path) : unconsumeHandoff(path);
  const state = consumed ? 'consumed' : 'pending';
  call.answer({ path, consumed, changed }, `${path} ${changed ? 'is now' : 'was already'} ${state}.`);
}
