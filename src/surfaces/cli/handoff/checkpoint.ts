import { writeCheckpoint } from '../../../handoff/checkpoint';
import type { Call } from '../call';
import { rootOf, sessionOf } from '../session-choice';

export async function checkpoint(call: Call): Promise<void> {
  const additions = { note: call.text('note'), nextAction: call.text('next-action') };
  const written = writeCheckpoint(await sessionOf(call), { ...additions, fallbackRoot: rootOf() });
  call.answer(written, `Saved turn ${written.turn} to ${written.path}`);
}
