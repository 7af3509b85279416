// Showing a session's anchor, and adding to it.
import { resolve } from 'node:path';
import { changedFilesOf, NOTE_KINDS, type Anchor, type AnchorDocument, type Note } from '../anchor/anchor';
import { choosePlan, folderOf, planCandidates, setIntent } from '../anchor/edit';
import { entireOf, usesEntire, type EntireState } from '../anchor/entire';
import { whatWasLost, type LostReport } from '../anchor/lost';
import { entireText, noIntentText, PLAN_SOURCES, planProgress, reanchorMessage } from '../anchor/messages';
import { addNote, chooseTask } from '../anchor/notes';
import { readAnchor } from '../anchor/read-anchor';
import { UsageError } from '../base/errors';
import { readText } from '../base/files';
import { clip, oneLine } from '../base/text';
import { requestLine } from '../rules/requests';
import { defineAction, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, type Block, type Item } from './report';

export const SHOW_ANCHOR = defineAction({
  name: 'anchor',
  summary: "Show a session's task, intent, plan and instruction files",
  input: SESSION,
  chat: {
    name: 'anchor',
    description: 'Show the task, goal and plan, or check the action that you name against them',
    parse: (words) => (words === '' ? {} : undefined),
  },
  async run(_input, context) {
    const view = await context.session();
    const anchor = readAnchor(view);
    const isChat = context.surface === 'chat';
    // Reading Entire's state may start git, which chat must not do in an untrusted workspace.
    const entire = isChat ? undefined : await entireOf(view);
    const { headline, blocks } = anchorReport(anchor, isChat, entire);
    const data = { session: view.key, ...anchor, entire };
    if (!isChat)
      return {
        data,
        report: { headline: `${view.agentName}: ${view.title}`, blocks: [...block.lines([headline]), ...blocks] },
      };
    const lost = whatWasLost(view);
    const offers = block.offers(
      commandOffer('Set Goal', 'setIntent', view.key),
      commandOffer('Choose Plan', 'choosePlan', view.key),
      { title: 'Show the rules', slash: 'rules' },
      { title: 'Is the work finished?', slash: 'finish' },
    );
    return {
      data,
      report: { headline, blocks: [...blocks, ...(lost.summary === 'none' ? [] : lostBlocks(lost)), ...offers] },
    };
  },
});

const TASK = defineAction({
  name: 'anchor task',
  summary: 'Set the job in hand, for titles, the anchor and the handoff',
  input: {
    text: field.optionalArgument('TEXT…'),
    auto: field.flag("Go back to the session's latest real request"),
    ...SESSION,
  },
  writes: true,
  editor: { command: 'setTask', title: 'Set Task', icon: 'edit' },
  async run({ text, auto }, context) {
    if (!text === !auto) throw new UsageError('Give the task, or --auto.');
    const task = chooseTask(await context.session(), text || null);
    const headline =
      task === null
        ? "The task follows the session's latest request again."
        : `The task is now "${requestLine(task, 200)}".`;
    return { data: { task }, report: { headline } };
  },
});

const INTENT = defineAction({
  name: 'anchor intent',
  summary: "Set a session's intent frame",
  input: {
    outcome: field.optionalArgument('OUTCOME…'),
    approach: field.text('TEXT', 'How to get there'),
    constraints: field.text('TEXT', 'What must hold on the way'),
    criteria: field.text('TEXT', 'How to tell that it is done'),
    complexity: field.text('TEXT', 'Small, medium or large'),
    file: field.text('FILE', 'Take a whole frame from this file'),
    ...SESSION,
  },
  writes: true,
  editor: { command: 'setIntent', title: 'Set Goal', icon: 'edit' },
  async run({ file, ...fields }, context) {
    if ((file === undefined) === !fields.outcome)
      throw new UsageError('Give the outcome, or a whole frame with --file.');
    const view = await context.optionalSession({ mustBeLive: true });
    const root = view && context.surface === 'cli' ? folderOf(view) : context.root;
    const data = setIntent(root, file === undefined ? fields : readText(file), view?.key ?? null);
    const whose = view ? `the session "${view.title}"` : 'the next session that you prompt here within an hour';
    return { data, report: { headline: `Saved the intent frame to ${data.file}, for ${whose}.` } };
  },
});

const PLAN = defineAction({
  name: 'anchor plan',
  summary: "Choose the session's plan, or list the plans to choose from",
  input: {
    file: field.optionalArgument('FILE'),
    auto: field.flag('Go back to the plan that the session read or wrote'),
    ...SESSION,
  },
  writes: true,
  editor: { command: 'choosePlan', title: 'Choose Plan', icon: 'checklist' },
  async run({ file, auto }, context): Promise<Result<{ candidates?: string[]; path?: string | null }>> {
    const view = await context.session();
    if (file !== undefined && auto) throw new UsageError('Give a file or --auto, not both.');
    if (file === undefined && !auto) {
      const candidates = planCandidates(view);
      const none = 'No plan was found in the usual places. Name any file of the workspace.';
      return { data: { candidates }, report: { blocks: block.lines(candidates.length > 0 ? candidates : [none]) } };
    }
    const data = choosePlan(view, file === undefined ? null : resolve(context.cwd, file));
    return { data, report: { headline: `The plan is now ${data.path ?? 'the one that the session read or wrote'}.` } };
  },
});

const SCOPE = defineAction({
  name: 'anchor scope',
  summary: 'Add a scope note',
  input: { text: field.argument('TEXT…'), ...SESSION },
  writes: true,
  editor: {
    command: 'addScopeNote',
    title: 'Add Scope Note',
    questions: { text: 'What is now in scope, or out of it? The note goes into reminders and handoffs.' },
  },
  run: async ({ text }, context) => noteResult(addNote(await context.session(), 'scope', text)),
});

const LOST = defineAction({
  name: 'anchor lost',
  summary: 'Show what the latest compaction dropped, as a message to send back',
  input: SESSION,
  editor: { command: 'whatWasLost', title: 'What Was Lost?' },
  async run(_input, context) {
    const data = whatWasLost(await context.session());
    return { data, report: { title: 'What Was Lost?', blocks: lostBlocks(data) } };
  },
});

const MESSAGE = defineAction({
  name: 'anchor message',
  summary: 'Print the whole anchor as a message to send',
  input: SESSION,
  editor: { command: 'copyAnchor', title: 'Copy Task and Rules', copies: 'a message with the task, plan and rules' },
  async run(_input, context) {
    const message = reanchorMessage(readAnchor(await context.session()));
    return { data: { message }, report: { blocks: block.verbatim(message) } };
  },
});

const NOTE = defineAction({
  name: 'note',
  summary: 'Record a decision, dead-end, scope or next-action note for the anchor and the handoff',
  input: { kind: field.choiceArgument('KIND', NOTE_KINDS), text: field.argument('TEXT…'), ...SESSION },
  writes: true,
  tool: {
    name: 'surf_add_note',
    title: 'Add a Note',
    description: 'Record a decision, dead end, change of scope or next action, so that it outlives this context.',
    input: {
      kind: { choices: NOTE_KINDS, required: true },
      text: { description: 'The note, with its reason', required: true },
    },
    confirmation: "Keep this note with the session's task and rules, and put it into later handoffs?",
  },
  run: async ({ kind, text }, context) => noteResult(addNote(await context.session(), kind, text)),
});

export const ANCHOR_ACTIONS = [TASK, INTENT, PLAN, SCOPE, LOST, MESSAGE, NOTE];

function noteResult(note: Note): Result<Note> {
  return { data: note, report: { headline: `Recorded a ${note.kind} note in turn ${note.turn}.` } };
}

export function lostBlocks({ summary, turn, message }: LostReport): Block[] {
  if (summary === 'none') return block.text('No compaction of this session is recorded.');
  const subject = `The summary of the compaction in turn ${turn}`;
  if (message === null) return block.text(`${subject} mentions all that was open or in force, and every edited file.`);
  const finding =
    summary === 'unreadable'
      ? 'is encrypted or was not recorded, so what it lost cannot be known. Send the task, plan and rules again.'
      : 'left some things out. Send this message to bring them back.';
  return [
    ...block.text(`${subject} ${finding}`),
    ...block.verbatim(message),
    ...block.offers({ title: 'Copy Message', copy: message }),
  ];
}

/** An overview, which with `isPlain` leaves out what is absent. `reanchorMessage` gives the texts in full. */
export function anchorReport(
  anchor: Anchor,
  isPlain: boolean,
  entire?: EntireState,
): { headline: string; blocks: Block[] } {
  const { task, scopeChange, intent, plan, handoff, instructions } = anchor;
  const short = (text: string): string => clip(oneLine(text.slice(0, 1000)), 200);
  const row = (label: string, text: string, document?: AnchorDocument | null): Item => ({
    label,
    text,
    file: document?.path ? { name: document.name, path: document.path } : undefined,
  });
  const absent = (label: string, text = 'none'): Item | false => !isPlain && row(label, text);
  const blocks = [
    ...block.lines([
      task ? row('Task', requestLine(task.text, 200)) : absent('Task', 'none recorded'),
      scopeChange && row(`Latest request (turn ${scopeChange.turn})`, requestLine(scopeChange.text, 200)),
      intent
        ? row(isPlain ? 'Goal' : 'Intent', `${short(intent.fields.outcome ?? intent.text)} (${intent.name})`, intent)
        : absent('Intent', noIntentText(anchor)),
      intent?.check ? row('Its scope is in question', short(intent.check)) : null,
      plan ? row('Plan', `${plan.name}${PLAN_SOURCES[plan.from]}; ${planProgress(plan)}`, plan) : absent('Plan'),
      handoff && row('Resumed from', handoff.name, handoff),
      instructions.length > 0
        ? row('Instruction files', instructions.map(({ name }) => name).join(', '), instructions[0])
        : absent('Instruction files'),
      entire && usesEntire(entire) && row('Entire', entireText(entire)),
    ]),
    ...block.list(
      'Open work',
      anchor.openItems.map(({ text }) => short(text)),
    ),
    ...block.list('Open questions', plan?.openQuestions.map(({ text }) => short(text)) ?? []),
    ...block.list(
      'Rules in force',
      anchor.rules.map(({ text, pinned }) => (pinned ? `${text} (pinned)` : text)),
    ),
    ...block.list(
      'Notes',
      anchor.notes.map(({ kind, text }) => `${kind}: ${text}`),
    ),
    ...block.list('Changed since the agent read them', changedFilesOf(anchor)),
    ...block.list('Missing', anchor.missing),
    ...block.list('Problems', anchor.problems),
  ];
  return { headline: isPlain ? 'Task and rules' : `Anchor: ${anchor.strength}`, blocks };
}
