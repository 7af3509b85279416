// Writing a session's state down: as a handoff for a fresh session, or as its checkpoint.

import { SurfError, UsageError } from '../base/errors';
import { baseName, displayPath } from '../base/paths';
import { quoteWord } from '../base/shell';
import { handoffFromCheckpoint } from '../handoff/after-crash';
import { writeCheckpoint } from '../handoff/checkpoint';
import { pendingHandoffs } from '../handoff/folder';
import {
  describeRedactions,
  draftHandoff,
  FORMATS,
  redactionNotes,
  renderAs,
  replacementNotes,
  saveDraft,
  saveRendering,
  type Draft,
  type DraftRequest,
  type Format,
  type WrittenHandoff,
} from '../handoff/write';
import type { SessionView } from '../health/session-view';
import { callingKeys } from '../output/deliver';
import { quotedName } from '../transfer/plain-words';
import { defineAction, type Context, type Result } from './action';
import { howToGoOn } from './go-on';
import {
  exitCodeAfter,
  orPlainDraft,
  outcomeOf,
  readWithModel,
  REVIEW,
  reviewerFor,
  reviewFile,
  reviewLines,
  wantsReview,
  type Reviewed,
  type ReviewOutcome,
} from './handoff-review';
import { field, SESSION } from './input';
import { block, commandOffer, fileItem } from './report';

const ADDITIONS = {
  note: field.text('TEXT', 'Add a note in your own words'),
  nextAction: field.text('TEXT', 'Set the next action'),
};
const TOOL_ADDITIONS = {
  note: { description: 'What the record does not show' },
  nextAction: { description: 'What to do next, exactly' },
};
const WROTE = 'Wrote the handoff';
const FILL_IN = 'This is a blank handoff. Replace each [TODO] with your own words.';
const EDIT_AND_RESUME = 'Nothing was started. Edit it if you like, and then resume it in any agent.';

type Printed = Pick<Draft, 'text' | 'redactions' | 'warnings'> & { id: string; format: string; review?: ReviewOutcome };

export const WRITE_HANDOFF = defineAction({
  name: 'handoff write',
  summary: 'Write a handoff from a session',
  input: {
    ...SESSION,
    checkpoint: field.text('FILE', 'Make it from a checkpoint, when the transcript is gone'),
    format: field.choice('FORMAT', 'file, packet or notes', FORMATS),
    stdout: field.flag('Print it, and write nothing'),
    task: field.text('TEXT', 'Set the job that the next session takes over'),
    ...ADDITIONS,
    exitReason: field.text('TEXT', 'Say why the session ends'),
    ...REVIEW,
  },
  writes: true,
  tool: {
    name: 'surf_write_handoff',
    title: 'Write a Handoff',
    description: "Write a handoff for a fresh session from this session's record. It starts nothing.",
    input: { ...TOOL_ADDITIONS, exitReason: { description: 'Why this session ends' } },
    confirmation: 'Write a handoff in .context-surfing?',
  },
  chat: {
    name: 'handoff',
    description: 'Write a handoff; any words become a note in it',
    parse: (words) => ({ note: words || undefined }),
  },
  editor: { command: 'writeHandoff', title: 'Write Handoff', icon: 'export' },
  async run(input, context): Promise<Result<WrittenHandoff | Printed>> {
    const { checkpoint, format = 'file', task, note, exitReason, nextAction } = input;
    const additions = { task, note, exitReason, nextAction };
    if (checkpoint !== undefined) {
      const clash = (['session', 'transcript', 'format', 'stdout', 'review', 'reviewer'] as const).find(
        (name) => input[name] !== undefined,
      );
      if (clash) throw new UsageError(`--checkpoint cannot be used with --${clash}.`);
      return writtenResult(await handoffFromCheckpoint(checkpoint, additions), context);
    }
    const view = await (context.surface === 'chat' ? context.session() : context.optionalSession());
    // The editor opens a skeleton to fill in, as the command line does when no session was named.
    if (
      context.namesSession &&
      context.surface !== 'editor' &&
      view?.health.state === 'unknown' &&
      view.session.turns === 0
    )
      throw new SurfError(view.health.reasons.join(' '));
    const request = { view, root: context.root, onProgress: context.progress, ...additions };
    const draft = await draftHandoff(request);
    // A skeleton has no session, which only someone who has asked for a review needs to be told.
    const isReviewed = draft.isSkeleton ? input.review === true : wantsReview(input, context);
    if (input.stdout) return printedResult(draft, { format, request, isReviewed, reviewer: input.reviewer }, context);
    const written = saveDraft(draft, request);
    const review = isReviewed
      ? await orPlainDraft(reviewFile(written.path, input.reviewer, context), context)
      : undefined;
    const rendering = format === 'file' ? undefined : saveRendering(format, written.path);
    return writtenResult(written, context, { view, rendering, review });
  },
});

async function printedResult(
  plain: Draft,
  {
    format,
    request,
    isReviewed,
    reviewer,
  }: { format: Format; request: DraftRequest; isReviewed: boolean; reviewer?: string },
  context: Context,
): Promise<Result<Printed>> {
  let draft = plain;
  async function reviewDraft(): Promise<Reviewed> {
    const { view } = request;
    if (!view) throw new SurfError('There is no session to read.');
    const reading = await readWithModel(view, plain.handoff.parts, await reviewerFor(view, reviewer, context), context);
    draft = await draftHandoff({ ...request, review: reading.review });
    return outcomeOf(reading, view);
  }
  const review = isReviewed ? await orPlainDraft(reviewDraft(), context) : undefined;
  const { handoff, redactions, warnings } = draft;
  const text = renderAs(format, handoff);
  for (const warning of [...warnings, ...redactionNotes(redactions), ...reviewLines(review, context)])
    context.warn(warning);
  return {
    data: { id: handoff.facts.id, format, text, redactions, warnings, review },
    report: { blocks: block.verbatim(text) },
    exitCode: exitCodeAfter(review),
  };
}

export const CHECKPOINT = defineAction({
  name: 'checkpoint',
  summary: "Refresh a session's checkpoint",
  input: { ...SESSION, ...ADDITIONS },
  writes: true,
  tool: {
    name: 'surf_checkpoint',
    title: 'Save a Checkpoint',
    description: "Save this session's state to its checkpoint file, and carry on.",
    input: TOOL_ADDITIONS,
    confirmation: 'Save a checkpoint in .context-surfing?',
  },
  editor: { command: 'checkpoint', title: 'Save a Checkpoint', icon: 'save' },
  async run({ note, nextAction }, context) {
    const view = await context.session();
    const data = writeCheckpoint(view, { note, nextAction, fallbackRoot: context.root });
    const blocks = [
      ...block.lines(context.surface === 'editor' ? redactionNotes(data.redactions) : []),
      ...block.offers(commandOffer('Open', 'openAnchorFile', data.path)),
    ];
    const headline =
      context.surface === 'editor'
        ? `Saved a checkpoint of "${view.title}": a note of where the work stands at turn ${data.turn}.`
        : `Saved turn ${data.turn} to ${data.path}`;
    return { data, report: { headline, blocks } };
  },
});

function writtenResult(
  written: WrittenHandoff,
  context: Context,
  { view, rendering, review }: { view?: SessionView; rendering?: string; review?: ReviewOutcome } = {},
): Result<WrittenHandoff & { rendering?: string; review?: ReviewOutcome }> {
  const { path, warnings, redactions, isSkeleton } = written;
  const data = { ...written, rendering, review };
  const resume = commandOffer('Resume Handoff', 'resumeHandoff', path);
  if (context.surface === 'editor' && isSkeleton) return { data, report: { headline: FILL_IN } };
  for (const warning of warnings) context.warn(warning);
  // The editor opens the file, so its notification need not name it.
  if (context.surface === 'editor') {
    const blocks = [
      ...block.lines([...replacementNotes(written), describeRedactions(redactions)]),
      ...block.offers(resume),
    ];
    return {
      data,
      report: { headline: `${WROTE} of ${view ? `"${view.title}"` : quotedName(written.goal)}.`, blocks },
    };
  }
  const files = [path, ...(rendering ? [rendering] : [])].map((file) => fileItem(`Wrote ${file}`, file));
  const blocks = [
    ...block.lines([
      ...files,
      ...replacementNotes(written),
      ...redactionNotes(redactions),
      ...reviewLines(review, context),
    ]),
    ...block.text(whatNext(context, path, view)),
    ...block.offers(resume, {
      title: 'Validate it',
      slash: 'validate',
      words: baseName(path),
    }),
  ];
  return { data, report: { title: WROTE, blocks }, exitCode: exitCodeAfter(review) };
}

/** An agent passes on to its user how to open the fresh session. */
function whatNext({ surface, root, cwd }: Context, path: string, view: SessionView | undefined): string {
  if (surface === 'chat') return EDIT_AND_RESUME;
  const isFromAgent = surface === 'tool' || (view !== undefined && callingKeys().includes(view.key));
  if (isFromAgent && view) return `Nothing was started. Tell the user: ${howToGoOn(view, path)}`;
  const pending = pendingHandoffs(root);
  const isOnly = pending.length === 1 && pending[0]?.path === path;
  return `Nothing was started. To go on: surf handoff resume${isOnly ? '' : ` ${quoteWord(displayPath(cwd, path))}`}`;
}
