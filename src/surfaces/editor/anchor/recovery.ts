// The commands about drift: reporting and closing signals, and recovering one step at a time.
import * as vscode from 'vscode';
import type { Outcome } from '../../../anchor/recovery';
import { SurfError } from '../../../base/errors';
import type { Offer, Step } from '../../../health/recovery';
import { describeSignal, NOT_DRIFT, REPORTED_KINDS, type Signal, type Strength } from '../../../health/signal-kinds';
import { orCancel } from '../commands';
import type { Host } from '../host';
import { tell } from '../notifications';
import {
  askFor,
  askModel,
  copyForAgent,
  nameOf,
  offerFor,
  pickItem,
  pickModel,
  required,
  withSession,
  type SessionContext,
} from '../pickers';
import type { Button, Report } from '../report-html';
import { offerButton, type ReportPage } from '../webviews';
import type { RaisedSignal, TakenStep } from '../worker/anchor-jobs';
import { needsConfirming } from '../worker/anchor-rows';
import { openFile, openHandoff } from '../workspace';

const GROUPS: Record<Strength, string> = { strong: 'Strong', weak: 'Weak', remedy: 'With a remedy' };

const GUIDANCE: Partial<Record<Step, string>> = {
  're-anchor': 'Send the message below to the agent. It worked if the agent restates the task rightly.',
  'cold-review':
    "A model with no history judges the brief below. Send it to one of the editor's models, or paste it into a fresh subagent and copy the answer.",
  'ask-user': 'Can you bring the work back to the plan? If not, the next step is a handoff.',
};

/** The other offers are words for the agent, and are in the step's message. */
const OFFER_COMMANDS: Partial<Record<Offer, string>> = {
  checkpoint: 'checkpoint',
  recite: 'copyRecital',
  split: 'writeHandoff',
  're-anchor': 'copyAnchor',
  'fresh-session': 'handOffNow',
  'reinstall-canary': 'installCanary',
};

type RecoveryContext = SessionContext & { page: ReportPage };

export function registerSignals(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.command('reportDrift', withSession(host, 'Report Drift', reportDrift)),
    host.command('confirmSignal', withSession(host, 'Confirm Signal', confirmSignal)),
    host.command('dismissSignal', withSession(host, 'Dismiss Signal', dismissSignal)),
    host.command('logDrift', withSession(host, 'Log Recurring Drift', logDrift)),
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
  tellRaised(context, await context.inBackground('signals.report', context.view(), kind, evidence));
}

async function confirmSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no signal that waits to be confirmed', needsConfirming);
  tellRaised(context, await context.inBackground('signals.confirm', context.view(), id));
}

function tellRaised(context: SessionContext, { signal, advice, recurs }: RaisedSignal): void {
  const logging = recurs ? [offerFor(context, 'Log Recurring Drift', 'logDrift', signal.id)] : [];
  tell({
    level: signal.strength === 'strong' ? 'warning' : 'information',
    text: `Turn ${signal.turn}: ${signal.label}. ${advice}`,
    offers: [offerFor(context, 'Recover', 'recover'), ...logging],
  });
}

async function dismissSignal(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no open signal', ({ status }) => status === 'open');
  await context.inBackground('signals.dismiss', context.view(), id);
}

async function logDrift(context: SessionContext): Promise<void> {
  const id = await pickSignal(context, 'no signal to log', ({ status }) => status !== 'dismissed');
  await openFile((await context.inBackground('signals.log', context.view(), id)).file);
}

/** Takes the one next step, and shows it with the ways to go on. */
export async function recover(context: RecoveryContext): Promise<void> {
  const { host, page, view } = context;
  const step = await context.inBackground('recovery.takeStep', view());
  const { title, paragraphs, signals, history, sideBySide, message, handoff } = step;
  const guidance = GUIDANCE[step.step] ?? [];
  if (handoff !== null) await host.handoffs.reload();
  page.show({
    title,
    subject: nameOf(view()),
    paragraphs: paragraphs.concat(guidance),
    buttons: handoff === null ? buttonsOf(context, step) : exitButtons(context, handoff),
    columns: sideBySide ? columnsOf(sideBySide) : [],
    lists: [
      { title: 'Warnings', items: step.warnings },
      { title: 'Open signals', items: signals.map(describeSignal) },
      { title: 'Tried so far', items: history },
    ],
    text: message,
  });
}

function columnsOf({ planned, actual }: NonNullable<TakenStep['sideBySide']>): Report['columns'] {
  return [
    { title: 'Planned', items: planned },
    { title: 'Actual', items: actual.length > 0 ? actual : ['No edit or command is recorded.'] },
  ];
}

function buttonsOf(context: RecoveryContext, { step, labelledOffers, message }: TakenStep): Button[] {
  const outcome = (title: string, word: Outcome): Button => ({ title, press: () => reportOutcome(context, word) });
  const copy = (title: string): Button => ({ title, press: () => copyForAgent(context, 'the message', message ?? '') });
  switch (step) {
    case 're-anchor':
      return [copy('Copy Message'), outcome('It Worked', 'resolved'), outcome('It Did Not Work', 'failed')];
    case 'cold-review':
      return [
        { title: 'Run Cold Review', press: () => runReview(context) },
        { title: 'State the Next Action', press: () => stateNextAction(context) },
        { title: 'Copy Brief', press: () => copyBrief(message ?? '') },
        { title: 'Paste the Answer', press: () => pasteAnswer(context, message) },
        outcome('The Re-anchor Worked', 'resolved'),
        outcome('Skip the Review', 'failed'),
      ];
    case 'ask-user':
      return [
        outcome('It Is Resolved', 'resolved'),
        outcome('I Cannot Resolve It', 'failed'),
        outcome('The Goal Has Changed', 'goal-changed'),
      ];
    default:
      return [
        ...labelledOffers.map(({ offer, label }) => {
          const command = OFFER_COMMANDS[offer];
          return command ? offerButton(offerFor(context, label, command)) : copy(label);
        }),
        ...(step === 'remedy' ? [outcome('It is mended', 'resolved')] : []),
      ];
  }
}

function exitButtons({ host }: RecoveryContext, handoff: string): Button[] {
  const open = { title: 'Open Handoff', press: () => openHandoff(handoff) };
  return [...host.points.handoffWritten.itemsFor(handoff).map(offerButton), open];
}

async function reportOutcome(context: RecoveryContext, outcome: Outcome): Promise<void> {
  await context.inBackground('recovery.reportOutcome', context.view(), outcome);
  if (outcome === 'resolved') showClosed(context, [], null);
  else await recover(context);
}

function showClosed(context: RecoveryContext, paragraphs: string[], corrections: string | null): void {
  context.page.show({
    title: 'The episode is closed',
    subject: nameOf(context.view()),
    paragraphs: [...paragraphs, corrections === null ? 'Carry on.' : 'Send its corrections to the agent.'],
    buttons:
      corrections === null
        ? []
        : [{ title: 'Copy Message', press: () => copyForAgent(context, 'the message', corrections) }],
    text: corrections,
  });
}

async function stateNextAction(context: RecoveryContext): Promise<void> {
  const action = await askFor(context, { prompt: 'What is the agent about to do?', validateInput: required });
  await context.inBackground('anchor.addNote', context.view(), 'next-action', action);
  await recover(context);
}

async function copyBrief(brief: string): Promise<void> {
  await vscode.env.clipboard.writeText(brief);
  tell({ text: 'Copied the brief. Paste it into a fresh subagent, copy its answer, and choose Paste the Answer.' });
}

async function runReview(context: RecoveryContext): Promise<void> {
  const model = await pickModel('Cold Review');
  if (!model) throw new SurfError('This editor has no language model. Copy the brief into a fresh subagent instead.');
  const brief = await context.inBackground('recovery.brief', context.view());
  await submit(context, await askModel(model, `Cold review with ${model.name}`, brief));
}

async function pasteAnswer(context: RecoveryContext, brief: string | null): Promise<void> {
  const answer = await vscode.env.clipboard.readText();
  if (answer === brief) throw new SurfError("The clipboard still holds the brief. Copy the subagent's answer first.");
  await submit(context, answer);
}

async function submit(context: RecoveryContext, answer: string): Promise<void> {
  const { verdict, closed, message } = await context.inBackground('recovery.submitReview', context.view(), answer);
  if (closed) showClosed(context, [`The cold review says: ${verdict}.`], message);
  else await recover(context);
}
