import { SurfError, UsageError } from '../../../base/errors';
import { handoffFromCheckpoint } from '../../../handoff/after-crash';
import {
  draftHandoff,
  FORMATS,
  redactionNotes,
  renderAs,
  saveDraft,
  saveRendering,
  type WrittenHandoff,
} from '../../../handoff/write';
import { say, warn, type Call } from '../call';
import { optionalSessionOf, rootOf } from '../session-choice';

export async function write(call: Call): Promise<void> {
  const format = call.oneOf('format', FORMATS) ?? 'file';
  const additions = {
    note: call.text('note'),
    exitReason: call.text('exit-reason'),
    nextAction: call.text('next-action'),
  };
  const checkpoint = call.text('checkpoint');
  if (checkpoint !== undefined) {
    const clash = ['session', 'transcript', 'format', 'stdout'].find(
      (name) => call.flag(name) || call.text(name) !== undefined,
    );
    if (clash) throw new UsageError(`--checkpoint cannot be used with --${clash}.`);
    return report(call, await handoffFromCheckpoint(checkpoint, additions));
  }
  const view = await optionalSessionOf(call);
  const wasNamed = (call.text('transcript') ?? call.text('session')) !== undefined;
  if (wasNamed && view?.health.state === 'unknown' && view.session.turns === 0)
    throw new SurfError(view.health.reasons.join(' '));
  const request = { view, root: rootOf(), ...additions };
  const draft = await draftHandoff(request);
  if (call.flag('stdout')) {
    const { handoff, redactions, warnings } = draft;
    const text = renderAs(format, handoff);
    for (const warning of [...warnings, ...redactionNotes(redactions)]) warn(warning);
    return call.flag('json')
      ? call.answer({ id: handoff.facts.id, format, text, redactions, warnings }, text)
      : say(text);
  }
  const written = saveDraft(draft, request);
  report(call, written, format === 'file' ? undefined : saveRendering(format, draft.handoff, written.path));
}

function report(call: Call, written: WrittenHandoff, rendering?: string): void {
  for (const warning of written.warnings) warn(warning);
  const lines = [written.path, ...(rendering ? [rendering] : [])].map((path) => `Wrote ${path}`);
  call.answer({ ...written, rendering }, [...lines, ...redactionNotes(written.redactions)].join('\n'));
}
