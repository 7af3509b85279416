// The commands about drift: reporting and closing signals, and recovering one step at a time.
import * as vscode from 'vscode';
import type { Offer } from '../../../actions/report';
import type { ActionInput } from '../../../actions/table';
import { SurfError } from '../../../base/errors';
import { NOT_DRIFT, REPORTED_KINDS, type Signal, type Strength } from '../../../health/signal-kinds';
import { orCancel } from '../commands';
import type { Host } from '../host';
import { withModel } from '../models';
import { tell, tellReport } from '../notifications';
import { askFor, pickItem, required, withSession, type SessionContext } from '../pickers';
import type { Button } from '../report-html';
import { createReportPage, type ReportPage } from '../webviews';
import { needsConfirming } from '../worker/anchor-rows';
import { openFile, openHandoff } from '../workspace';

const GROUPS: Record<Strength, string> = { strong: 'Strong', weak: 'Weak', remedy: 'With a remedy' };

export function registerRecovery(host: Host): vscode.Disposable {
  // Recovery has a page of its own, so that a check made on the way does not replace its step.
  const page = createReportPage(host, 'recovery');
  return vscode.Disposable.from(
    page,
    host.command(
      'recover',
      withSession(host, 'Get Back on Track', (context) => recover(context, page)),
    ),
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
    { label: group, kind: vscode.QuickPickItemKind.Separator, description: '' },
    ...Object.entries(REPORTED_KINDS)
      .filter(([, kind]) => kind.strength === strength)
      .map(([name, { label }]) => ({ label, description: name })),
  ]);
  const options = { title: context.title, placeHolder: NOT_DRIFT, matchOnDescription: true };
  const kind = orCancel(await vscode.window.showQuickPick(items, options)).description;
  const evidence = await askFor(context, { prompt: 'What did you see?', placeHolder: 'Optional' });
  tellReport((await context.run('signal', { kind, evidence })).report);
}

async function confirmSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no signal that waits to be confirmed', needsConfirming);
  tellReport((await context.run('signal confirm', { id })).report);
}

async function dismissSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no open signal', ({ status }) => status === 'open');
  await context.run('signal dismiss', { id });
}

async function logDrift(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no signal to log', ({ status }) => status !== 'dismissed');
  await openFile((await context.run('signal log', { id })).data.file);
}

/** Takes the one next step, and shows it with the ways to go on. */
async function recover(context: SessionContext, page: ReportPage, input: ActionInput<'recover'> = {}): Promise<void> {
  const { host, view, run, inBackground } = context;
  const again = (next?: typeof input): Promise<void> => recover(context, page, next);
  const { data, report } = await (input.askModel
    ? withModel({ title: 'Cold Review' }, (control) => run('recover', input, { control }))
    : run('recover', input));
  const { step, handoff = null, message = null } = 'step' in data ? data : {};

  async function answer(slash: string, words = ''): Promise<void> {
    await again((await inBackground('action.ofSlashCommand', slash, words, vscode.workspace.isTrusted)).input);
  }
  async function stateNextAction(): Promise<void> {
    const text = await askFor(context, { prompt: 'What is the agent about to do?', validateInput: required });
    await run('note', { kind: 'next-action', text });
    await again();
  }
  async function pasteAnswer(): Promise<void> {
    const review = await vscode.env.clipboard.readText();
    if (review === message)
      throw new SurfError("The clipboard still holds the brief. Copy the subagent's answer first.");
    await again({ review });
  }
  function buttonFor(offer: Offer): Button | undefined {
    if ('slash' in offer) return { title: offer.title, press: () => answer(offer.slash, offer.words) };
    return step === 'cold-review' && 'copy' in offer
      ? { title: offer.title, press: () => copyBrief(offer.copy) }
      : undefined;
  }

  const reviewButtons = [
    { title: 'Paste the Answer', press: pasteAnswer },
    { title: 'State the Next Action', press: stateNextAction },
  ];
  const exitButtons = handoff === null ? [] : [{ title: 'Open Handoff', press: () => openHandoff(handoff) }];
  if (handoff !== null) await host.handoffs.reload();
  page.show(report, { view: view(), buttonFor, buttons: step === 'cold-review' ? reviewButtons : exitButtons });
}

async function copyBrief(brief: string): Promise<void> {
  await vscode.env.clipboard.writeText(brief);
  tell({ text: 'Copied the brief. Paste it into a fresh subagent, copy its answer, and choose Paste the Answer.' });
}
