import * as vscode from 'vscode';
import { baseName } from '../../../base/paths';
import type { Frame } from '../frame/frame';
import { pickHandoff } from '../frame/handoffs';
import { tell } from '../frame/messages';
import { orStandIn } from '../frame/stand-in';
import { registerCheckpoints } from './checkpoints';
import { registerDiagnostics } from './diagnostics';
import { tighten, validate, wrap } from './review';
import { registerView } from './view';
import { askForAdditions, write } from './write';

export function registerHandoffs(frame: Frame): vscode.Disposable {
  const { command, displayCommand } = frame;
  const diagnostics = registerDiagnostics(frame);
  return vscode.Disposable.from(
    diagnostics,
    registerView(frame),
    registerCheckpoints(frame),
    command('writeHandoff', (argument) => orStandIn(frame, 'handoff', () => write(frame, argument))),
    command('writeHandoffWithNotes', (argument) => write(frame, argument, askForAdditions)),
    command('markConsumed', (argument) => markConsumed(frame, argument)),
    command('markPending', (argument) => markPending(frame, argument)),
    displayCommand('validateHandoff', (argument) => validate(frame, diagnostics, argument)),
    command('wrapHandoff', (argument) => wrap(frame, diagnostics, argument)),
    command('tightenHandoff', (argument) => tighten(frame, argument)),
    frame.slots.statusMenu.add(() => [
      { title: '$(export) Write Handoff', command: 'contextSurf.writeHandoff' },
      { title: '$(note) Write Handoff with Notes…', command: 'contextSurf.writeHandoffWithNotes' },
      { title: '$(save) Checkpoint', command: 'contextSurf.checkpoint' },
    ]),
  );
}

async function markConsumed({ handoffs, inBackground }: Frame, argument: unknown): Promise<void> {
  const path = await pickHandoff(handoffs.pending, argument, 'Mark Consumed');
  const isNew = await inBackground('handoffs.consume', path);
  await handoffs.reload();
  tell({
    text: isNew ? `Marked ${baseName(path)} as consumed.` : `${baseName(path)} was consumed already.`,
    offers: [{ title: 'Undo', command: 'contextSurf.markPending', arguments: [path] }],
  });
}

async function markPending({ handoffs, inBackground }: Frame, argument: unknown): Promise<void> {
  const consumed = handoffs.all.filter((handoff) => handoff.consumed);
  await inBackground('handoffs.unconsume', await pickHandoff(consumed, argument, 'Mark Pending'));
  await handoffs.reload();
}
