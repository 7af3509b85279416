// Having a model read a session for its handoff. Whatever goes wrong, the draft without a model stands.
import { describeError, SurfError } from '../base/errors';
import { displayPath } from '../base/paths';
import { counted, oneLine } from '../base/text';
import { loadHandoff, type LoadedHandoff } from '../handoff/load';
import type { Parts } from '../handoff/model';
import { dismissalsOf, offerRules } from '../health/pinned-rules';
import type { SessionView } from '../health/session-view';
import { CancelledError, isFailure, type Model } from '../model/model';
import { shortId } from '../record/session';
import { readSession, type Reading } from '../review/review';
import type { Entry } from '../rules/handoff-labels';
import type { SuggestedRule } from '../rules/suggest';
import { transfersOfFile } from '../transfer/journal';
import { rootFor, viewIfPresent } from '../transfer/source';
import { refuseConsumed } from '../transfer/start';
import { isUnderWay } from '../transfer/transfer';
import { bringUpToDate, changesSince, rewriteWithReview } from '../transfer/up-to-date';
import { cancellable, defineAction, type Context } from './action';
import { chooseModel, mayAsk, REVIEWER, reviewsByItself } from './choose-model';
import { field, type InputOf } from './input';
import { block, commandOffer, type Block } from './report';
import { choosePending } from './resume-choices';

export const REVIEW = {
  review: field.flag('Have a fresh model read the session for it; every quotation is checked'),
  ...REVIEWER,
};

export type ReviewInput = InputOf<typeof REVIEW>;

/** The `review` key of the JSON. */
export type ReviewOutcome = Reviewed | { outcome: 'failed' | 'cancelled'; problem: string };

export interface Reviewed {
  outcome: 'reviewed';
  by: string;
  entries: number;
  dropped: number;
  /** The sentences that were struck. */
  withdrawn: number;
  notes: string[];
  /** The rules that it found, and that are not pinned. */
  rules: Pick<SuggestedRule, 'id' | 'text' | 'turn'>[];
  sessionId: string;
  sessionKey: string;
}

export const REVIEW_HANDOFF = defineAction({
  name: 'handoff review',
  summary: 'Have a fresh model read the session for a handoff, and keep your edits',
  input: { file: field.optionalArgument('FILE'), ...REVIEWER },
  writes: true,
  async run({ file, reviewer }, context) {
    const path = file ?? (await choosePending(context, 'Review'));
    const data = await reviewFile(path, reviewer, context).catch((error: unknown) => {
      if (!isFailure(error)) throw error;
      throw new SurfError(`${error.message} The handoff stands without this review.`);
    });
    const headline = context.surface === 'cli' ? `Reviewed ${displayPath(context.cwd, path)}` : undefined;
    return { data, report: { headline, blocks: reviewBlocks(data, context) } };
  },
});

/** By a flag, or on the command line by the user's setting. The editor's commands go on to a review themselves. */
export function wantsReview({ review, reviewer }: ReviewInput, context: Context): boolean {
  return review === true || reviewer !== undefined || (context.surface === 'cli' && reviewsByItself());
}

/** For a handoff that is of use without the review. A failure is told as a warning. */
export async function orPlainDraft(reviewing: Promise<Reviewed>, context: Context): Promise<ReviewOutcome> {
  try {
    return await reviewing;
  } catch (error) {
    const problem = describeError(error);
    context.warn(`${problem} The draft without a model stands.`);
    return { outcome: error instanceof CancelledError ? 'cancelled' : 'failed', problem };
  }
}

/** For a handoff that is about to be resumed, which Ctrl+C prevents. */
export async function reviewIfWanted(
  file: string,
  input: ReviewInput,
  context: Context,
): Promise<ReviewOutcome | undefined> {
  if (!wantsReview(input, context)) return undefined;
  const review = await orPlainDraft(reviewFile(file, input.reviewer, context), context);
  if (review.outcome === 'cancelled') throw new SurfError('Nothing was started, and the handoff is pending.');
  for (const line of reviewLines(review, context)) context.warn(line);
  return review;
}

/** A script must not go on after Ctrl+C. After any other failure, it has the handoff that it asked for. */
export function exitCodeAfter(review: ReviewOutcome | undefined): number | undefined {
  return review?.outcome === 'cancelled' ? 1 : undefined;
}

export async function reviewFile(file: string, reviewer: string | undefined, context: Context): Promise<Reviewed> {
  const written = loadHandoff(file);
  const root = rootFor(written, context.cwd);
  refuseUnfit(written, root);
  const { moved, lost } = await changesSince(written, root);
  if (lost.length > 0)
    throw new SurfError(`${lost.join(' ')} Restore the work, or run surf handoff update --accept-loss first.`);
  const model = await reviewerFor(await sourceOf(written), reviewer, context);
  const handoff = moved.length > 0 ? await bringUpToDate(written, root) : written;
  const told = context.surface === 'editor' ? [] : moved;
  if (moved.length > 0) context.warn(['Brought the handoff up to date first.', ...told].join(' '));
  const view = await sourceOf(handoff);
  const reading = await readWithModel(view, handoff.parts, model, context);
  await context.editor?.saveEdits(handoff.path);
  const edited = loadHandoff(file);
  refuseUnfit(edited, root);
  if (edited.id !== handoff.id || edited.created !== handoff.created)
    throw new SurfError('The handoff was rewritten while the model was reading.');
  await rewriteWithReview(edited, view, root, reading.review);
  const rules = reading.review.entries.filter(({ topic }) => topic === 'rule').map(asRule);
  return { ...outcomeOf(reading, view), rules: offerRules(view, rules) };
}

async function sourceOf({ source }: LoadedHandoff): Promise<SessionView> {
  const view = await viewIfPresent(source);
  if (!view) throw new SurfError("The handoff's transcript is gone, so there is no record to read.");
  return view;
}

/** A file from elsewhere could name any transcript on this machine. */
function refuseUnfit(handoff: LoadedHandoff, root: string): void {
  refuseConsumed(handoff);
  if (!handoff.writtenHere || !handoff.source)
    throw new SurfError('Only a handoff that Context Surf wrote here, from a session, can be reviewed.');
  if (transfersOfFile(root, handoff.path).some(isUnderWay))
    throw new SurfError('The handoff is on its way to a fresh session.');
}

export async function reviewerFor(view: SessionView, named: string | undefined, context: Context): Promise<Model> {
  const model = await chooseModel(context, view, named);
  if (!(await mayAsk(context, model, 'handoff'))) throw new CancelledError();
  return model;
}

export async function readWithModel(view: SessionView, draft: Parts, model: Model, context: Context): Promise<Reading> {
  const { review, notes } = await cancellable(context, (signal) =>
    readSession(view, draft, model, { signal, progress: context.progress }),
  );
  const isDismissed = dismissalsOf(view);
  const entries = review.entries.filter((entry) => entry.topic !== 'rule' || !isDismissed(asRule(entry)));
  return { review: { ...review, entries }, notes };
}

function asRule({ text, turn }: Entry): { text: string; turn: number } {
  return { text: oneLine(text), turn: Number(turn) };
}

export function outcomeOf({ review, notes }: Reading, view: SessionView): Reviewed {
  const { by, entries, dropped, withdrawn } = review;
  const counts = { entries: entries.length, dropped, withdrawn: withdrawn.split(',').filter(Boolean).length };
  return { outcome: 'reviewed', by, ...counts, notes, rules: [], sessionId: view.id, sessionKey: view.key };
}

export function reviewLines(review: ReviewOutcome | undefined, { surface }: Context): string[] {
  if (review?.outcome !== 'reviewed') return [];
  const { by, entries, withdrawn, notes, rules, sessionId } = review;
  const struck = withdrawn > 0 ? `, and struck ${counted(withdrawn, 'withdrawn sentence')}` : '';
  const pinning =
    surface === 'cli'
      ? [
          `It found ${counted(rules.length, 'standing rule')}. To pin one: surf rules pin ID --session ${shortId(sessionId)}`,
          ...rules.map(({ id, text, turn }) => `  ${id}  ${text} (turn ${turn})`),
        ]
      : [`It found ${counted(rules.length, 'standing rule')} that you can pin.`];
  return [
    `${by} chose ${counted(entries, 'entry', 'entries')}${struck}.`,
    ...notes,
    ...(rules.length > 0 ? pinning : []),
  ];
}

function reviewBlocks(review: Reviewed, context: Context): Block[] {
  return [
    ...block.lines(reviewLines(review, context)),
    ...block.offers(review.rules.length > 0 && commandOffer('Pin a Rule', 'pinRule', review.sessionKey)),
  ];
}
