// The commands about drift: reporting and closing signals, and recovering one step at a time.
import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { capitalized } from '../../../base/text';
import { REPORTED_KINDS, type Signal, type Strength } from '../../../health/signal-kinds';
import { orCancel } from '../commands';
import { nameOf } from '../display';
import type { Host } from '../host';
import { withModel } from '../models';
import { copyForAgent, tell, tellReport } from '../notifications';
import { askFor, pickItem, required, withSession, type SessionContext } from '../pickers';
import type { Move } from '../worker/recovery-path';
import { needsConfirming } from '../worker/sign-rows';
import { openFile } from '../workspace';

const GROUPS: Record<Strength, string> = {
  strong: 'Serious: time for a fresh session',
  weak: 'Mild: a reminder may do',
  remedy: 'Has a quick fix',
};

export function registerRecovery(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.command('recovery.move', withSession(host, 'Get Back on Track', move)),
    host.command('reportDrift', withSession(host, 'Report a Warning Sign', reportDrift)),
    host.command('confirmSignal', withSession(host, 'Confirm Warning Sign', confirmSignal)),
    host.command('dismissSignal', withSession(host, 'Dismiss Warning Sign', dismissSignal)),
    host.command('logDrift', withSession(host, 'Log Recurring Problem', logDrift)),
  );
}

async function pickSignal(context: SessionContext, none: string, fits: (signal: Signal) => boolean): Promise<string> {
  const items = (await context.inBackground('signals.list', context.view()))
    .filter(fits)
    .map(({ id, turn, label, evidence }) => ({ id, label: `Turn ${turn}: ${label}`, description: evidence }));
  return pickItem(context, items, none);
}

async function reportDrift(context: SessionContext): Promise<void> {
  const items = Object.entries(GROUPS).flatMap(([strength, group]) => [
    { label: group, kind: vscode.QuickPickItemKind.Separator, name: '' },
    ...Object.entries(REPORTED_KINDS)
      .filter(([, kind]) => kind.strength === strength)
      .map(([name, { label }]) => ({ label: capitalized(label), name })),
  ]);
  const options = {
    title: context.title,
    placeHolder: 'What do you notice? Iterating and asking about new things are normal.',
  };
  const kind = orCancel(await vscode.window.showQuickPick(items, options)).name;
  const evidence = await askFor(context, { prompt: 'What did you see?', placeHolder: 'Optional' });
  tellReport((await context.run('signal', { kind, evidence })).report, context.view());
}

async function confirmSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no warning sign that waits to be confirmed', needsConfirming);
  tellReport((await context.run('signal confirm', { id })).report, context.view());
}

async function dismissSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no open warning sign', ({ status }) => status === 'open');
  await context.run('signal dismiss', { id });
}

async function logDrift(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no warning sign to log', ({ status }) => status !== 'dismissed');
  await openFile((await context.run('signal log', { id })).data.file);
}

/** What a button of the session page's path does. The page then shows the step that follows. */
async function move(context: SessionContext): Promise<void> {
  const { view, run, inBackground } = context;
  const name = context.itemId as Move;
  if (name === 'copy') {
    const { message, isQuestion } = await inBackground('recovery.takeMessage', view());
    if (message === null) return;
    if (!isQuestion) return copyForAgent(view(), 'the message', message);
    await vscode.env.clipboard.writeText(message);
    tell({ text: `Copied the question about the ${nameOf(view())}. Paste it into a new chat, not into that session.` });
  } else if (name === 'ask-model') {
    await withModel({ title: 'Second Opinion' }, (control) => run('recover', { askModel: true }, { control }));
  } else if (name === 'paste') {
    const review = await vscode.env.clipboard.readText();
    if (review === (await inBackground('recovery.takeMessage', view())).message)
      throw new SurfError("The clipboard still holds the question. Copy the model's answer first.");
    await run('recover', { review });
  } else if (name === 'next-action') {
    const text = await askFor(context, { prompt: 'What is the agent about to do?', validateInput: required });
    await run('note', { kind: 'next-action', text });
  } else await run('recover', { outcome: name });
}
