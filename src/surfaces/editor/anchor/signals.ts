import * as vscode from 'vscode';
import { NOT_DRIFT, REPORTED_KINDS, type Signal, type Strength } from '../../../health/signal-kinds';
import { orCancel } from '../frame/commands';
import { openFile } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import { aboutSession, askFor, offerFor, pickItem, type Errand } from './errand';
import type { RaisedSignal } from './jobs';
import { needsConfirming } from './view/signal-rows';

const GROUPS: Record<Strength, string> = { strong: 'Strong', weak: 'Weak', remedy: 'With a remedy' };

export function registerSignals(frame: Frame): vscode.Disposable {
  return vscode.Disposable.from(
    frame.command('reportDrift', aboutSession(frame, 'Report Drift', report)),
    frame.command('confirmSignal', aboutSession(frame, 'Confirm Signal', confirm)),
    frame.command('dismissSignal', aboutSession(frame, 'Dismiss Signal', dismiss)),
    frame.command('logDrift', aboutSession(frame, 'Log Recurring Drift', log)),
  );
}

async function pickSignal(errand: Errand, none: string, fits: (signal: Signal) => boolean): Promise<string> {
  const items = (await errand.inBackground('signals.list', errand.view()))
    .filter(fits)
    .map(({ id, turn, label, evidence }) => ({ id, label: `Turn ${turn}: ${label}`, description: evidence }));
  return pickItem(errand, items, none);
}

async function report(errand: Errand): Promise<void> {
  const items = Object.entries(GROUPS).flatMap(([strength, group]) => [
    { label: group, kind: vscode.QuickPickItemKind.Separator, description: '' },
    ...Object.entries(REPORTED_KINDS)
      .filter(([, kind]) => kind.strength === strength)
      .map(([name, { label }]) => ({ label, description: name })),
  ]);
  const options = { title: errand.title, placeHolder: NOT_DRIFT, matchOnDescription: true };
  const kind = orCancel(await vscode.window.showQuickPick(items, options)).description;
  const evidence = await askFor(errand, { prompt: 'What did you see?', placeHolder: 'Optional' });
  tellRaised(errand, await errand.inBackground('signals.report', errand.view(), kind, evidence));
}

async function confirm(errand: Errand): Promise<void> {
  const id = await pickSignal(errand, 'no signal that waits to be confirmed', needsConfirming);
  tellRaised(errand, await errand.inBackground('signals.confirm', errand.view(), id));
}

function tellRaised(errand: Errand, { signal, advice, recurs }: RaisedSignal): void {
  const logging = recurs ? [offerFor(errand, 'Log Recurring Drift', 'logDrift', signal.id)] : [];
  tell({
    level: signal.strength === 'strong' ? 'warning' : 'information',
    text: `Turn ${signal.turn}: ${signal.label}. ${advice}`,
    offers: [offerFor(errand, 'Recover', 'recover'), ...logging],
  });
}

async function dismiss(errand: Errand): Promise<void> {
  const id = await pickSignal(errand, 'no open signal', ({ status }) => status === 'open');
  await errand.inBackground('signals.dismiss', errand.view(), id);
}

async function log(errand: Errand): Promise<void> {
  const id = await pickSignal(errand, 'no signal to log', ({ status }) => status !== 'dismissed');
  await openFile((await errand.inBackground('signals.log', errand.view(), id)).file);
}
