// Recovery from drift, one step at a time. Only the words on how to go on differ between the surfaces.
import { buffer } from 'node:stream/consumers';
import { currentSignals, recordEvent } from '../anchor/drift';
import { folderOf } from '../anchor/edit';
import {
  coldReviewBrief,
  recoveryOf,
  reportOutcome,
  submitReview,
  wasBriefed,
  type Outcome,
  type Recovery,
  type ReviewResult,
} from '../anchor/recovery';
import { SurfError, UsageError } from '../base/errors';
import { decodeText, readText } from '../base/files';
import { writeHandoff } from '../handoff/write';
import { PATH_STEPS, type Offer as Remedy, type RecoveryStep } from '../health/recovery';
import type { SessionView } from '../health/session-view';
import { describeSignal } from '../health/signal-kinds';
import { ask, CancelledError, isFailure, type Model } from '../model/model';
import { cancellable, defineAction, isInEditor, type Context, type Result } from './action';
import { chooseModel, describeSending, mayAsk, REVIEWER, reviewsByItself } from './choose-model';
import { field, SESSION } from './input';
import { block, commandOffer, fileItem, type Block, type List } from './report';

const OUTCOMES = ['resolved', 'failed', 'goal-changed'] as const;
const CLOSED = 'The recovery has ended.';

const STEP_TITLES: Record<RecoveryStep, string> = {
  're-anchor': 'Step 1 of 4: re-anchor',
  'cold-review': 'Step 2 of 4: cold review',
  'ask-user': 'Step 3 of 4: your decision',
  exit: 'Step 4 of 4: exit',
  canary: 'Tripped canary',
  remedy: 'A remedy is enough',
  'red-zone': 'Red zone',
  'yellow-zone': 'Yellow zone',
  thin: 'The session is thin',
  aging: 'The session is aging',
  unknown: 'The session cannot be judged',
  none: 'Nothing to recover from',
};

/** Chat has the words of the session's page, since its reader knows none of the above. */
const PLAIN_TITLES: Partial<Record<RecoveryStep, string>> = {
  ...Object.fromEntries(
    Object.entries(PATH_STEPS).map(([step, title], index) => [step, `Step ${index + 1} of 4: ${title}`]),
  ),
  canary: 'The canary has tripped',
  remedy: 'One message should mend it',
  'red-zone': 'The session has made very many tool calls',
  'yellow-zone': 'The session has made many tool calls',
  none: 'Nothing needs mending',
};

/** A remedy without commands is words for the agent, which stand in the step's message. */
const REMEDIES: Record<Remedy, { label: string; cli?: string; editor?: string }> = {
  checkpoint: { label: 'Save a checkpoint', cli: 'surf checkpoint', editor: 'checkpoint' },
  recite: { label: 'Remind the agent of the rules', cli: 'surf rules recite', editor: 'copyRecital' },
  'targeted-reads': { label: 'Keep to targeted reads' },
  're-read-rules': { label: 'Have the agent re-read the rules' },
  're-read': { label: 'Have the agent re-read the file' },
  split: { label: 'Split the work, and hand the rest on', cli: 'surf handoff write', editor: 'writeHandoff' },
  're-anchor': { label: 'Remind the agent of the task and plan', cli: 'surf anchor message', editor: 'copyAnchor' },
  'fresh-session': { label: 'Move to a fresh session', cli: 'surf handoff write', editor: 'handOffNow' },
  'reinstall-canary': { label: 'Reinstall the canary', cli: 'surf canary install', editor: 'installCanary' },
};

/** How to go on, for someone with a shell, an agent with tools, and someone with buttons. */
const GUIDANCE: Partial<Record<RecoveryStep, { cli?: string; tool?: string; buttons?: string }>> = {
  're-anchor': {
    cli: 'Send the message below. If the agent restates the task rightly, run surf recover --resolved; if not, surf recover.',
    tool: 'Read the anchor below and restate the task. Then call surf_recover with the outcome "resolved" if your work fits it, or "failed" if not.',
    buttons: 'Send the message below to the agent. It worked if the agent restates the task rightly.',
  },
  'cold-review': {
    cli: 'If the re-anchor worked, run surf recover --resolved. If not, have a fresh model judge the brief below: surf recover --ask-model. Or paste it into a fresh subagent, and give its answer to surf recover --review FILE. To skip the review: surf recover --failed.',
    tool: 'Give the brief below to a fresh subagent, and call surf_recover with its answer as "review". Never review yourself: without a subagent, tell the user that surf recover --ask-model runs the review, or give the outcome "failed".',
    buttons:
      'A model that has not seen this session reads the question below, and says whether the work still fits the task.',
  },
  'ask-user': {
    cli: 'Can you bring the two back together? Answer with surf recover --resolved, --failed or --goal-changed.',
    tool: 'Show the user both lists, and ask whether they can be brought back together. Call surf_recover with their answer as the outcome: "resolved", "failed" or "goal-changed".',
    buttons: 'Can you bring the work back to the plan? If not, the next step is a handoff.',
  },
  exit: { cli: 'surf recover writes the handoff.' },
  remedy: {
    cli: 'Once it is mended, run surf recover --resolved.',
    tool: 'Once it is mended, call surf_recover with the outcome "resolved".',
  },
};

/** What the user can answer at each step: a button's title, and the word after `/recover`. */
const ANSWERS: Partial<Record<RecoveryStep, Record<string, Outcome | 'review' | 'next'>>> = {
  're-anchor': { 'It Worked': 'resolved', 'It Did Not Work': 'failed' },
  'cold-review': { 'Ask a Model': 'review', 'The Reminder Worked': 'resolved', Skip: 'failed' },
  'ask-user': { 'It Is Resolved': 'resolved', 'I Cannot Resolve It': 'failed', 'The Goal Has Changed': 'goal-changed' },
  exit: { 'Write the Handoff': 'next' },
  remedy: { 'It Is Mended': 'resolved' },
};

type TakenStep = Recovery & { warnings: string[] };
type RecoveryData = Recovery | (ReviewResult & { next: TakenStep | null }) | { closed: boolean };

export const RECOVER = defineAction({
  name: 'recover',
  summary: 'Take the one next step from drift to recovery or a clean exit',
  input: {
    resolved: field.flag('The step worked: end the recovery'),
    failed: field.flag('The step did not work, or is to be skipped: go on to the next'),
    goalChanged: field.flag('The goal has changed: go to the exit'),
    reviewFile: field.text('FILE', "The cold reviewer's answer; - for standard input", 'review'),
    askModel: field.flag('Have a fresh model give the cold review that is due'),
    ...REVIEWER,
    nextAction: field.text('ACTION', "The agent's next action, for the cold review and the handoff", 'next'),
    peek: field.flag('Show the step without taking it'),
    outcome: field.hidden<Outcome>(),
    review: field.hidden<string>(),
    ...SESSION,
  },
  writes: true,
  onlyReads: ({ peek }) => peek === true,
  tool: {
    name: 'surf_recover',
    title: 'Get Back on Track',
    description: 'Take the one next step after drift: re-anchor, cold review, ask the user, or exit with a handoff.',
    input: {
      outcome: { choices: OUTCOMES },
      review: { description: "The cold reviewer's answer", maxLength: 20_000 },
      nextAction: { description: 'What to do next, exactly' },
    },
    confirmation: 'Take the next step of recovery? The last step writes a handoff.',
  },
  chat: {
    name: 'recover',
    description: 'Show the next step to get the agent back on track',
    parse(words) {
      if (words === '') return { peek: true };
      if (words.toLowerCase() === 'next') return {};
      if (words.toLowerCase() === 'review') return { askModel: true };
      const outcome = OUTCOMES.find((known) => known === words.toLowerCase());
      if (!outcome) throw new SurfError(`/recover takes nothing, or one of: next, ${OUTCOMES.join(', ')}, review.`);
      return { outcome };
    },
  },
  editor: { command: 'recover', title: 'Get Back on Track', icon: 'compass' },
  async run(input, context): Promise<Result<RecoveryData>> {
    const { reviewFile, nextAction, peek } = input;
    const flags = [input.resolved, input.failed, input.goalChanged];
    const askModel = input.askModel ?? input.reviewer !== undefined;
    if ([...flags, peek, askModel, reviewFile !== undefined].filter(Boolean).length > 1) {
      throw new UsageError('Give only one of --resolved, --failed, --goal-changed, --review, --ask-model and --peek.');
    }
    if (input.outcome && input.review !== undefined) throw new UsageError('Give "outcome" or "review", not both.');
    const view = await context.session();
    if (peek) return stepResult(recoveryOf(view, nextAction), view, context);
    // Chat shows a step without taking it, so it is the answer to the step that does.
    if (context.surface === 'chat' && (input.outcome || askModel)) noteGiven(view, recoveryOf(view));

    const answer = reviewFile === undefined ? input.review : await readAnswer(reviewFile);
    if (answer !== undefined) return reviewResult(submitReview(view, answer), view, context, nextAction);
    if (askModel) {
      const brief = coldReviewBrief(view, nextAction);
      const model = await chooseModel(context, view, input.reviewer);
      if (!(await mayAsk(context, model, 'recovery'))) throw new CancelledError();
      return reviewResult(await reviewBy(model, brief, view, context), view, context, nextAction);
    }

    const outcome = input.outcome ?? OUTCOMES.find((_, index) => flags[index]);
    // Nothing is recorded before this, since a tool's call is run again with the user's answer.
    const model = await consentedModel(view, outcome, context);
    const review =
      model &&
      (await reviewBy(model, coldReviewBrief(view, nextAction), view, context).catch((error: unknown) => {
        if (!isFailure(error)) throw error;
        context.warn(error.message);
      }));
    if (review) return reviewResult(review, view, context, nextAction);
    if (outcome) reportOutcome(view, outcome);
    if (outcome === 'resolved') return { data: { closed: true }, report: { headline: CLOSED } };
    const taken = await followingStep(view, context, nextAction);
    for (const warning of taken.warnings) context.warn(warning);
    return stepResult(taken, view, context);
  },
});

/**
 * Takes the one next step: a re-anchor is given once, and the exit writes its handoff once.
 * The handoff goes to `root` when the session's folder is not on this machine.
 */
export async function takeStep(
  view: SessionView,
  { nextAction, root }: { nextAction?: string; root?: string } = {},
): Promise<TakenStep> {
  const recovery = recoveryOf(view, nextAction);
  noteGiven(view, recovery);
  if (recovery.step !== 'exit' || recovery.handoff !== null) return { ...recovery, warnings: [] };
  const { path, warnings } = await writeHandoff({
    view: { ...view, signals: currentSignals(view) },
    root: root ?? folderOf(view),
    exitReason: recovery.why,
    nextAction,
  });
  recordEvent(view, 'exited', path);
  return { ...recovery, handoff: path, warnings };
}

/** Records that the user has had the step's message. */
function noteGiven(view: SessionView, { step }: Recovery): void {
  if (step === 're-anchor') recordEvent(view, 're-anchored');
  if (step === 'cold-review' && !wasBriefed(view)) recordEvent(view, 'briefed');
}

/** The session's page has a button for each step, so there an answer only leads to the next one. */
async function followingStep(view: SessionView, { surface, root }: Context, nextAction?: string): Promise<TakenStep> {
  return surface === 'editor'
    ? { ...recoveryOf(view, nextAction), warnings: [] }
    : takeStep(view, { nextAction, root });
}

/** The model for a cold review that this step would otherwise hand to its reader, if the user agrees. Buttons offer their own. */
async function consentedModel(
  view: SessionView,
  outcome: Outcome | undefined,
  context: Context,
): Promise<Model | undefined> {
  const isAutomatic = reviewsByItself();
  if (isInEditor(context) || !(isAutomatic || context.consent)) return undefined;
  if (recoveryOf(view).step !== 'cold-review' || (outcome && (outcome !== 'failed' || wasBriefed(view))))
    return undefined;
  let model: Model;
  try {
    model = await chooseModel(context, view);
  } catch (error) {
    if (!(error instanceof SurfError)) throw error;
    context.warn(`No model can give the cold review. ${error.message}`);
    return undefined;
  }
  const isAgreed = isAutomatic
    ? await mayAsk(context, model, 'recovery')
    : await context.consent?.(`Ask ${model.name} for a cold review?`, describeSending(model, 'recovery'));
  return isAgreed ? model : undefined;
}

/** No answer is no verdict, so every failure leaves the episode open. */
async function reviewBy(model: Model, brief: string, view: SessionView, context: Context): Promise<ReviewResult> {
  const answer = await cancellable(context, (signal) =>
    ask(model, brief, 'the brief', { signal, progress: context.progress }),
  ).catch((error: unknown) => {
    throw isFailure(error) ? new SurfError(`${error.message} The recovery stays open.`) : error;
  });
  return submitReview(view, answer);
}

async function readAnswer(file: string): Promise<string> {
  return file === '-' ? decodeText(await buffer(process.stdin)) : readText(file);
}

async function reviewResult(
  review: ReviewResult,
  view: SessionView,
  context: Context,
  nextAction?: string,
): Promise<Result<RecoveryData>> {
  const { verdict, closed, message } = review;
  if (closed) {
    const advice = message !== null && context.surface !== 'tool' ? ' Send the corrections to the agent.' : '';
    const blocks = [
      ...block.verbatim(message, true),
      ...block.offers(message !== null && { title: 'Copy Message', copy: message }),
    ];
    return {
      data: { ...review, next: null },
      report: { title: 'Second opinion', headline: `${verdict}. ${CLOSED}${advice}`, blocks },
    };
  }
  const next = await followingStep(view, context, nextAction);
  const { report } = stepResult(next, view, context);
  return { data: { ...review, next }, report: { ...report, lead: `${verdict}. The next step is your decision.` } };
}

function stepResult(recovery: Recovery, view: SessionView, { surface }: Context): Result<Recovery> {
  const { step, why, signals, message, sideBySide, history, handoff } = recovery;
  const reader = surface === 'cli' || surface === 'tool' ? surface : 'buttons';
  const title = (reader === 'buttons' ? PLAIN_TITLES[step] : undefined) ?? STEP_TITLES[step];
  if (handoff !== null) {
    const lines = [
      fileItem(`The handoff is at ${handoff}`, handoff),
      `It was written because of this: ${why}.`,
      surface === 'tool' && 'Tell the user both, and stop.',
    ];
    const offers = block.offers(commandOffer('Resume Handoff', 'resumeHandoff', handoff));
    return { data: recovery, report: { title, blocks: [...block.lines(lines), ...offers] } };
  }
  const remedies = recovery.offers.map((name) => REMEDIES[name]);
  const advised = remedies.map(({ label, cli }) => (reader === 'cli' && cli ? `${label}: ${cli}` : label));
  const blocks = [
    ...block.list(reader === 'buttons' ? 'Warning signs' : 'Open signals', signals.map(describeSignal)),
    ...block.list('Tried so far', step === 'ask-user' ? history : []),
    ...block.list('You can', reader === 'buttons' ? [] : advised),
    ...(sideBySide ? [columnsOf(sideBySide)] : []),
    ...block.text(GUIDANCE[step]?.[reader]),
    ...block.verbatim(message, true),
    ...block.offers(
      step === 're-anchor' && { title: 'Copy Message', copy: message ?? '' },
      ...remedies.map(({ label, editor }) =>
        editor ? commandOffer(label, editor, view.key) : { title: label, copy: message ?? '' },
      ),
      ...Object.entries(ANSWERS[step] ?? {}).map(([title, words]) => ({ title, slash: 'recover', words })),
      step === 'cold-review' && { title: 'Copy the Question', copy: message ?? '' },
    ),
  ];
  return { data: recovery, report: { headline: title, reason: why, blocks } };
}

function columnsOf({ planned, actual }: NonNullable<Recovery['sideBySide']>): Block {
  const column = (title: string, texts: string[]): List => ({ title, items: texts.map((text) => ({ text })) });
  return { kind: 'columns', left: column('Planned', planned), right: column('Actual', actual) };
}
