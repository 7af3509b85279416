import * as vscode from 'vscode';
import type { Route } from '../../../transfer/clients';
import { STATE_WORDS } from '../../../transfer/describe';
import { leadingTransfer } from '../../../transfer/transfer';
import type { Frame } from '../frame/frame';
import { pickHandoff } from '../frame/handoffs';
import { pickSession } from '../frame/pick-session';
import { problemRow } from '../frame/tree';
import { archive, cancel, removeBackup, showThread } from './aftercare';
import { Monitor } from './monitor';
import { handOff, handOffIfDue } from './now';
import { resumeFile } from './resume';
import { COPY, pickRoute } from './routes';
import { chainRows, transferRows } from './rows';
import { verify } from './verify';

export function registerTransfer(frame: Frame): vscode.Disposable {
  const { command, handoffs, sessions, slots } = frame;
  const monitor = new Monitor(frame);

  async function resume(argument: unknown, title: string, chosen?: Route): Promise<void> {
    const file = await pickHandoff(handoffs.pending, argument, title);
    const usual = handoffs.all.find(({ path }) => path === file)?.agent;
    await resumeFile({ frame, monitor, route: chosen ?? (await pickRoute(frame, usual, title)) }, file);
  }

  async function handOffNow(argument: unknown): Promise<void> {
    const view = await pickSession(sessions, argument, 'Hand Off Now');
    await handOff({ frame, monitor, route: await pickRoute(frame, view.agent, 'Hand Off Now') }, view);
  }

  return vscode.Disposable.from(
    monitor,
    command('resumeHandoff', (argument) => resume(argument, 'Resume Handoff')),
    command('copyHandoffPrompt', (argument) => resume(argument, 'Copy Handoff Prompt', COPY)),
    command('handOffNow', handOffNow),
    command('verifyHandoff', async (argument) =>
      verify(frame, await pickHandoff(handoffs.all, argument, 'Verify Handoff')),
    ),
    command('cancelTransfer', (argument) => cancel(frame, monitor, argument)),
    command('archiveSource', (argument) => archive(frame, monitor, argument)),
    command('removeBackup', (argument) => removeBackup(frame, monitor, argument)),
    command('showThread', (key) => showThread(monitor, key)),
    sessions.onDidAdvance(({ after }) => {
      if (vscode.workspace.isTrusted) frame.quietly(() => handOffIfDue(frame, monitor, after));
    }),
    slots.statusMenu.add(() => [{ title: '$(arrow-right) Hand Off Now', command: 'contextSurf.handOffNow' }]),
    slots.handoffWritten.add((path) => [
      { title: 'Resume Handoff', command: 'contextSurf.resumeHandoff', arguments: [path] },
    ]),
    slots.handoffState.add(({ path }) => {
      const transfer = leadingTransfer(monitor.transfersOf(path));
      return transfer ? [STATE_WORDS[transfer.state]] : [];
    }),
    slots.handoffRows.add(({ path, consumed }) => [
      ...transferRows(monitor.transfersOf(path), monitor.transfers),
      ...(consumed ? [] : monitor.problems.map(problemRow)),
    ]),
    slots.sessionRows.add(({ key }) => chainRows(monitor.transfers, key)),
  );
}
