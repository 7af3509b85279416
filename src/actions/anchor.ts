// Showing a session's anchor, checking something against it, and adding to it.
import { resolve } from 'node:path';
import { changedFilesOf, NOTE_KINDS, type Anchor, type AnchorDocument, type Note } from '../anchor/anchor';
import { checkAgainstAnchor, checkQuotation, type AnchorLine, type Checked } from '../anchor/check';
import { choosePlan, folderOf, planCandidates, setIntent } from '../anchor/edit-anchor';
import { entireOf, type EntireState } from '../anchor/entire';
import { whatWasLost, type LostReport } from '../anchor/lost';
import { entireText, noIntentText, PLAN_SOURCES, planProgress, reanchorMessage } from '../anchor/messages';
import { addNote } from '../anchor/notes';
import { readAnchor } from '../anchor/read-anchor';
import { UsageError } from '../base/errors';
import { readText } from '../base/files';
import { clip, oneLine } from '../base/text';
import type { SessionView } from '../health/session-view';
import { defineAction, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, type Block, type Item, type Report } from './report';

const LONGEST_CITATION = 1000;

const SHOW = defineAction({
  name: 'anchor',
  summary: "Show a session's task, intent, plan and instruction files",
  input: SESSION,
  chat: {
    name: 'anchor',
    description: 'Show the task, intent and plan, or check the action that you name against them',
    parse: (words) => (words === '' ? {} : undefined),
  },
  async run(_input, context) {
    const view = await context.session();
    const anchor = readAnchor(view);
    const isChat = context.surface === 'chat';
    // Reading Entire's state may start git, which chat must not do in an untrusted workspace.
    const entire = isChat ? undefined : await entireOf(view);
    const { headline, blocks } = anchorReport(anchor, entire);
    const data = { session: view.key, ...anchor, entire };
    if (!isChat)
      return {
        data,
        report: { headline: `${view.agentName}: ${view.title}`, blocks: [...block.lines([headline]), ...blocks] },
      };
    const lost = whatWasLost(view);
    const offers = block.offers(
      commandOffer('Set Intent', 'setIntent', view.key),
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

const CHECK = defineAction({
  name: 'anchor check',
  summary: 'Give the rules and lines that bear on an action; exit 1 for a tripwire, or when no line does',
  input: { action: field.argument('ACTION…'), ...SESSION },
  chat: { name: 'anchor', parse: (action) => ({ action }) },
  editor: {
    command: 'checkAnchor',
    title: 'Anchor Check',
    icon: 'search',
    questions: { action: 'What is the agent about to do?' },
  },
  async run({ action }, context) {
    const view = await context.session();
    const data = checkAgainstAnchor(view, action);
    const warnings = data.trips.map(
      ({ rule, watches }) => `This action would trip the tripwire on ${watches}, against the rule "${rule}".`,
    );
    const verdict =
      [...warnings, ...(data.tracesBack ? ['These lines of the anchor bear on the action:'] : [])].join(' ') ||
      'Nothing in the anchor traces back to this action. The next step is recovery: report the drift, and run Recover.';
    const rules = block.list('Rules in force', data.rules, Infinity).map((list) => ({ ...list, attached: true }));
    const passes = data.tracesBack && data.trips.length === 0;
    return { data, ...checkResult(view, { title: 'Anchor Check', headline: verdict, blocks: rules }, data, passes) };
  },
});

const QUOTE = defineAction({
  name: 'anchor quote',
  summary: 'Say whether the anchor holds a quotation; exit 1 when it does not',
  input: { quotation: field.argument('TEXT…'), ...SESSION },
  editor: {
    command: 'checkQuotation',
    title: 'Check a Quotation against the Anchor',
    questions: { quotation: 'Which words does the agent say that the anchor holds?' },
  },
  async run({ quotation }, context) {
    const view = await context.session();
    const data = checkQuotation(view, quotation);
    const closest = data.lines.length > 0 ? ' These lines come closest:' : '';
    const headline = data.holds
      ? 'The anchor holds this quotation:'
      : `The anchor does not hold this quotation.${closest}`;
    return { data, ...checkResult(view, { title: 'Check a Quotation', headline }, data, data.holds) };
  },
});

/** Both checks in one tool, since each tool costs an agent some context. */
const CHECK_EITHER = defineAction({
  name: 'anchor check-either',
  input: { action: field.hidden<string>(), quotation: field.hidden<string>(), ...SESSION },
  tool: {
    name: 'surf_anchor_check',
    title: 'Anchor Check',
    description:
      "Give an action to get the lines of the user's task, rules and plan that bear on it, or a quotation to learn whether they hold it. In long work, once per unit of work, before side effects.",
    input: {
      action: { description: 'What you are about to do' },
      quotation: { description: 'What you believe the anchor says' },
    },
  },
  async run({ action, quotation }, context) {
    if ((action ?? quotation) === undefined) throw new UsageError('Give "action" or "quotation".');
    const results = [
      ...(action === undefined ? [] : [await CHECK.run({ action }, context)]),
      ...(quotation === undefined ? [] : [await QUOTE.run({ quotation }, context)]),
    ];
    const blocks = results.flatMap(({ report }) => [...block.text(report.headline), ...(report.blocks ?? [])]);
    return { data: results.map(({ data }) => data), report: { blocks } };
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
  editor: { command: 'setIntent', title: 'Set Intent', icon: 'edit' },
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
    questions: { text: 'What is now in scope, or out of it?' },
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
  editor: { command: 'copyAnchor', title: 'Copy Anchor', copies: 'the anchor' },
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
    confirmation: 'Add this note to the anchor and to later handoffs?',
  },
  run: async ({ kind, text }, context) => noteResult(addNote(await context.session(), kind, text)),
});

export const ANCHOR_ACTIONS = [SHOW, CHECK, QUOTE, CHECK_EITHER, INTENT, PLAN, SCOPE, LOST, MESSAGE, NOTE];

function noteResult(note: Note): Result<Note> {
  return { data: note, report: { headline: `Recorded a ${note.kind} note in turn ${note.turn}.` } };
}

/** Adds the cited lines and the problems to a check's report, and what to do when it fails. */
function checkResult(
  view: SessionView,
  report: Report,
  check: Checked<{ lines: AnchorLine[] }>,
  passes: boolean,
): Omit<Result, 'data'> {
  const cited = check.lines.map(({ source, path, line, text }): Item => {
    if (path === null) return { text: `${source}: ${clip(text, LONGEST_CITATION)}` };
    const name = `${source}:${line}`;
    return { text: `${name}: ${clip(text, LONGEST_CITATION)}`, file: { name, path, line } };
  });
  const remedies = [
    commandOffer('Report Drift', 'reportDrift', view.key),
    commandOffer('Recover', 'recover', view.key),
  ];
  const blocks = [
    ...block.lines(cited),
    ...(report.blocks ?? []),
    ...block.lines(check.problems.map((text) => ({ label: 'Note', text }))),
    ...block.offers(...(passes ? [] : remedies)),
  ];
  return { report: { ...report, blocks }, exitCode: passes ? 0 : 1 };
}

export function lostBlocks({ summary, turn, message }: LostReport): Block[] {
  if (summary === 'none') return block.text('This session has not been compacted.');
  const subject = `The summary of the compaction in turn ${turn}`;
  if (message === null) return block.text(`${subject} mentions every rule, request, open item and edited file.`);
  const finding =
    summary === 'unreadable'
      ? 'is encrypted or was not recorded, so what it lost cannot be known. Send the whole anchor.'
      : 'left some things out. Send this message to bring them back.';
  return [
    ...block.text(`${subject} ${finding}`),
    ...block.verbatim(message),
    ...block.offers({ title: 'Copy Message', copy: message }),
  ];
}

/** An overview. `reanchorMessage` gives the texts in full. */
export function anchorReport(anchor: Anchor, entire?: EntireState): { headline: string; blocks: Block[] } {
  const { task, scopeChange, intent, plan, handoff } = anchor;
  const short = (text: string): string => clip(oneLine(text.slice(0, 1000)), 200);
  const row = (label: string, text: string, document?: AnchorDocument | null): Item => ({
    label,
    text,
    file: document?.path ? { name: document.name, path: document.path } : undefined,
  });
  const blocks = [
    ...block.lines([
      row('Task', task ? short(task.text) : 'none recorded'),
      scopeChange && row(`Latest change of scope (turn ${scopeChange.turn})`, short(scopeChange.text)),
      row(
        'Intent',
        intent ? `${short(intent.fields.outcome ?? intent.text)} (${intent.name})` : noIntentText(anchor),
        intent,
      ),
      intent?.check ? row('Its scope is in question', short(intent.check)) : null,
      row('Plan', plan ? `${plan.name}${PLAN_SOURCES[plan.from]}; ${planProgress(plan)}` : 'none', plan),
      handoff && row('Resumed from', handoff.name, handoff),
      row(
        'Instruction files',
        anchor.instructions.map(({ name }) => name).join(', ') || 'none',
        anchor.instructions[0],
      ),
      entire && row('Entire', entireText(entire)),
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
  return { headline: `Anchor: ${anchor.strength}`, blocks };
}
