// Checking a pending action or a quotation against the anchor.
import { checkAgainstAnchor, checkQuotation, type AnchorLine, type Checked } from '../anchor/check';
import { UsageError } from '../base/errors';
import { clip } from '../base/text';
import type { SessionView } from '../health/session-view';
import { defineAction, isInEditor, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, type Item, type Report } from './report';

const LONGEST_CITATION = 1000;

const VERDICTS = {
  trips: (watches: string, rule: string) =>
    `This action would trip the tripwire on ${watches}, against the rule "${rule}".`,
  traced: 'These lines of the anchor bear on the action:',
  untraced:
    'Nothing in the anchor traces back to this action. The next step is recovery: report the drift, and run Recover.',
  quoted: 'The anchor holds this quotation:',
  misquoted: 'The anchor does not hold this quotation.',
};

const PLAIN_VERDICTS: typeof VERDICTS = {
  trips: (watches, rule) => `This would break your rule "${rule}", which is watched for ${watches}.`,
  traced: 'Your prompts, plan or rules mention it in the lines below. Read them to see whether they allow it.',
  untraced: 'Nothing in your prompts, plan or rules mentions this. Unless you want it, the agent is going off track.',
  quoted: 'These words are really there:',
  misquoted: 'These words are not in your prompts, plan, rules or instruction files.',
};

const CHECK = defineAction({
  name: 'anchor check',
  summary: 'Give the rules and lines that bear on an action; exit 1 for a tripwire, or when no line does',
  input: { action: field.argument('ACTION…'), ...SESSION },
  chat: { name: 'anchor', parse: (action) => ({ action }) },
  editor: {
    command: 'checkAnchor',
    title: 'Check an Action',
    icon: 'search',
    questions: { action: 'What is the agent about to do? It is looked up in your prompts, plan and rules.' },
  },
  async run({ action }, context) {
    const view = await context.session();
    const data = checkAgainstAnchor(view, action);
    const { trips, traced, untraced } = isInEditor(context) ? PLAIN_VERDICTS : VERDICTS;
    const warnings = data.trips.map(({ rule, watches }) => trips(watches, rule));
    const verdict = [...warnings, ...(data.tracesBack ? [traced] : [])].join(' ') || untraced;
    const rules = block.list('Rules in force', data.rules, Infinity).map((list) => ({ ...list, attached: true }));
    const passes = data.tracesBack && data.trips.length === 0;
    return { data, ...checkResult(view, { title: 'Check an Action', headline: verdict, blocks: rules }, data, passes) };
  },
});

const QUOTE = defineAction({
  name: 'anchor quote',
  summary: 'Say whether the anchor holds a quotation; exit 1 when it does not',
  input: { quotation: field.argument('TEXT…'), ...SESSION },
  editor: {
    command: 'checkQuotation',
    title: 'Check a Quotation',
    questions: { quotation: 'Which words does the agent quote? They are looked up in your prompts, plan and rules.' },
  },
  async run({ quotation }, context) {
    const view = await context.session();
    const data = checkQuotation(view, quotation);
    const closest = data.lines.length > 0 ? ' These lines come closest:' : '';
    const { quoted, misquoted } = isInEditor(context) ? PLAIN_VERDICTS : VERDICTS;
    const headline = data.holds ? quoted : misquoted + closest;
    return { data, ...checkResult(view, { title: 'Check a Quotation', headline }, data, data.holds) };
  },
});

/** Both checks in one tool, since each tool costs an agent some context. */
const CHECK_EITHER = defineAction({
  name: 'anchor check-either',
  input: { action: field.hidden<string>(), quotation: field.hidden<string>(), ...SESSION },
  tool: {
    name: 'surf_anchor_check',
    title: 'Check an Action',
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

export const ANCHOR_CHECK_ACTIONS = [CHECK, QUOTE, CHECK_EITHER];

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
    commandOffer('Report a Warning Sign', 'reportDrift', view.key),
    commandOffer('Get Back on Track', 'recover', view.key),
  ];
  const blocks = [
    ...block.lines(cited),
    ...(report.blocks ?? []),
    ...block.lines(check.problems.map((text) => ({ label: 'Note', text }))),
    ...block.offers(...(passes ? [] : remedies)),
  ];
  return { report: { ...report, blocks }, exitCode: passes ? 0 : 1 };
}
