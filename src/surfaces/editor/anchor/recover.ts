import * as vscode from 'vscode';
import type { Outcome } from '../../../anchor/recovery';
import { SurfError } from '../../../base/errors';
import type { Offer, Step } from '../../../health/recovery';
import { describeSignal } from '../../../health/signal-kinds';
import { openHandoff } from '../frame/handoffs';
import { askModel, pickModel } from '../frame/language-model';
import { tell } from '../frame/messages';
import { askFor, copyForAgent, nameOf, offerFor, required, type Errand } from './errand';
import type { TakenStep } from './jobs';
import type { Button, Report } from './report/html';
import { offerButton, type Page } from './report/page';

type Recovering = Errand & { page: Page };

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

/** Takes the one next step, and shows it with the ways to go on. */
export async function recover(errand: Recovering): Promise<void> {
  const { frame, page, view } = errand;
  const step = await errand.inBackground('recovery.takeStep', view());
  const { title, paragraphs, signals, history, sideBySide, message, handoff } = step;
  const guidance = GUIDANCE[step.step] ?? [];
  if (handoff !== null) await frame.handoffs.reload();
  page.show({
    title,
    subject: nameOf(view()),
    paragraphs: paragraphs.concat(guidance),
    buttons: handoff === null ? buttonsOf(errand, step) : exitButtons(errand, handoff),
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

function buttonsOf(errand: Recovering, { step, labelledOffers, message }: TakenStep): Button[] {
  const outcome = (title: string, word: Outcome): Button => ({ title, press: () => report(errand, word) });
  const copy = (title: string): Button => ({ title, press: () => copyForAgent(errand, 'the message', message ?? '') });
  switch (step) {
    case 're-anchor':
      return [copy('Copy Message'), outcome('It Worked', 'resolved'), outcome('It Did Not Work', 'failed')];
    case 'cold-review':
      return [
        { title: 'Run Cold Review', press: () => runReview(errand) },
        { title: 'State the Next Action', press: () => stateNextAction(errand) },
        { title: 'Copy Brief', press: () => copyBrief(message ?? '') },
        { title: 'Paste the Answer', press: () => pasteAnswer(errand, message) },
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
          return command ? offerButton(offerFor(errand, label, command)) : copy(label);
        }),
        ...(step === 'remedy' ? [outcome('It is mended', 'resolved')] : []),
      ];
  }
}

function exitButtons({ frame }: Recovering, handoff: string): Button[] {
  const open = { title: 'Open Handoff', press: () => openHandoff(handoff) };
  return [...frame.slots.handoffWritten.itemsFor(handoff).map(offerButton), open];
}

async function report(errand: Recovering, outcome: Outcome): Promise<void> {
  await errand.inBackground('recovery.reportOutcome', errand.view(), outcome);
  if (outcome === 'resolved') showClosed(errand, [], null);
  else await recover(errand);
}

function showClosed(errand: Recovering, paragraphs: string[], corrections: string | null): void {
  errand.page.show({
    title: 'The episode is closed',
    subject: nameOf(errand.view()),
    paragraphs: [...paragraphs, corrections === null ? 'Carry on.' : 'Send its corrections to the agent.'],
    buttons:
      corrections === null
        ? []
        : [{ title: 'Copy Message', press: () => copyForAgent(errand, 'the message', corrections) }],
    text: corrections,
  });
}

async function stateNextAction(errand: Recovering): Promise<void> {
  const action = await askFor(errand, { prompt: 'What is the agent about to do?', validateInput: required });
  await errand.inBackground('anchor.addNote', errand.view(), 'next-action', action);
  await recover(errand);
}

async function copyBrief(brief: string): Promise<void> {
  await vscode.env.clipboard.writeText(brief);
  tell({ text: 'Copied the brief. Paste it into a fresh subagent, copy its answer, and choose Paste the Answer.' });
}

async function runReview(errand: Recovering): Promise<void> {
  const model = await pickModel('Cold Review');
  if (!model) throw new SurfError('This editor has no language model. Copy the brief into a fresh subagent instead.');
  const brief = await errand.inBackground('recovery.brief', errand.view());
  await submit(errand, await askModel(model, `Cold review with ${model.name}`, brief));
}

async function pasteAnswer(errand: Recovering, brief: string | null): Promise<void> {
  const answer = await vscode.env.clipboard.readText();
  if (answer === brief) throw new SurfError("The clipboard still holds the brief. Copy the subagent's answer first.");
  await submit(errand, answer);
}

async function submit(errand: Recovering, answer: string): Promise<void> {
  const { verdict, closed, message } = await errand.inBackground('recovery.submitReview', errand.view(), answer);
  if (closed) showClosed(errand, [`The cold review says: ${verdict}.`], message);
  else await recover(errand);
}
