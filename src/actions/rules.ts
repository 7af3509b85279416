// Listing, pinning, rewording and watching a session's standing rules.
import { resolve } from 'node:path';
import {
  addRule,
  dismissRule,
  editRule,
  listRules,
  pinRule,
  previewRuleSave,
  proposedTripwire,
  saveRule,
  setTripwire,
  workspaceHolder,
  type RuleHolder,
} from '../anchor/edit';
import { byStanding, rulesToShow } from '../anchor/listed-rules';
import { SurfError } from '../base/errors';
import { openRuleBook } from '../health/pinned-rules';
import { describeTripwire, isEmptyTripwire, proposeTripwire, type PinnedRule } from '../rules/rule';
import { defineAction, isInEditor, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, reportText, type Report } from './report';

const ID = { id: field.argument('ID') };
const SCOPE = { thisSession: field.flag('Pin it for this session only, not for the workspace') };
const YES = { yes: field.flag('Do not ask') };

const LIST = defineAction({
  name: 'rules',
  summary: 'List the pinned and suggested standing rules',
  input: SESSION,
  chat: { name: 'rules', description: 'Show the rules that you gave the agent' },
  async run(_input, context) {
    const view = await holderOf(context);
    const data = listRules(view);
    const { pinned, suggested, recital, problem } = data;
    if (problem) context.warn(problem);
    if (isInEditor(context)) return { data, report: plainRules(data, view.key) };
    const pins = pinned.flatMap((rule) => [
      `${describeRule(rule)}${rule.scope === 'session' ? ' [this session only]' : ''}`,
      rule.tripwire && `        tripwire on ${describeTripwire(rule.tripwire)}`,
    ]);
    const blocks = [
      ...block.text(pinned.length + suggested.length === 0 && 'No standing rules. Add one with surf rules add TEXT.'),
      ...block.lines(pins, { title: 'Pinned', indent: 2 }),
      ...block.lines(suggested.map(describeRule), { title: 'Suggested', indent: 2 }),
      ...block.verbatim(recital),
      ...block.text(
        view.file === '' && pinned.length > 0 && "For a session's suggested rules too, name it with --session ID.",
      ),
    ];
    return { data, report: { blocks } };
  },
});

const RECITE = defineAction({
  name: 'rules recite',
  summary: 'Print the recital of the rules that matter most',
  input: SESSION,
  editor: {
    command: 'copyRecital',
    title: 'Copy Reminder of the Rules',
    icon: 'copy',
    copies: 'a reminder of the rules',
  },
  async run(_input, context) {
    const { recital } = listRules(await holderOf(context));
    return {
      data: { recital },
      report: recital === null ? { headline: 'No rule is in force.' } : { blocks: block.verbatim(recital) },
    };
  },
});

const PIN = defineAction({
  name: 'rules pin',
  summary: 'Pin a suggested rule',
  input: { ...ID, ...SCOPE, ...SESSION },
  writes: true,
  editor: { command: 'pinRule', title: 'Pin Rule', icon: 'pin' },
  run: ({ id, thisSession }, context) =>
    changePin(context, { id, thisSession }, (view) => pinRule(view, id, thisSession ? 'session' : 'workspace')),
});

const ADD = defineAction({
  name: 'rules add',
  summary: 'Pin a rule in your own words',
  input: { text: field.argument('TEXT…'), ...SCOPE, ...SESSION },
  writes: true,
  editor: { command: 'addRule', title: 'Add Rule', icon: 'add' },
  run: ({ text, thisSession }, context) =>
    changePin(context, { thisSession }, (view) => addRule(view, text, thisSession ? 'session' : 'workspace')),
});

const EDIT = defineAction({
  name: 'rules edit',
  summary: 'Reword a rule, and pin it',
  input: { ...ID, text: field.argument('TEXT…'), ...SESSION },
  writes: true,
  editor: { command: 'editRule', title: 'Edit Rule', icon: 'edit' },
  run: ({ id, text }, context) => changePin(context, { id }, (view) => editRule(view, id, text)),
});

const DISMISS = defineAction({
  name: 'rules dismiss',
  summary: 'Remove a suggested or pinned rule',
  input: { ...ID, ...SESSION },
  writes: true,
  editor: { command: 'dismissRule', title: 'Dismiss Rule', icon: 'close' },
  async run({ id }, context) {
    const data = dismissRule(await holderOf(context, { id }), id);
    return { data, report: { headline: `Dismissed: ${data.text}` } };
  },
});

const SAVE = defineAction({
  name: 'rules save',
  summary: 'Save a rule into an instruction file, after a preview',
  input: {
    ...ID,
    file: field.text('FILE', "The file, if not the agent's own"),
    dryRun: field.flag('Only show the preview'),
    ...YES,
    ...SESSION,
  },
  writes: true,
  editor: { command: 'saveRule', title: 'Save Rule into an Instruction File' },
  async run({ id, file: given, dryRun, yes }, context) {
    const view = await context.session();
    const file = given === undefined ? undefined : resolve(context.cwd, given);
    const saving = previewRuleSave(view, id, file);
    const { name, creates, section, line } = saving;
    const unsaved = { ...saving, saved: false };
    if (saving.present) return { data: unsaved, report: { headline: `${name} already has this rule.` } };
    const preview = {
      headline: `${name} ${creates ? 'will be created with' : 'will have'} this section:`,
      blocks: block.verbatim(`${section}\n`),
    };
    if (dryRun) return { data: unsaved, report: preview };
    if (!yes) await requireConsent(reportText(preview), context);
    return {
      data: { ...saveRule(view, id, file), saved: true },
      report: { headline: `Added to ${name}:`, blocks: block.lines([line]) },
    };
  },
});

const TRIPWIRE = defineAction({
  name: 'rules tripwire',
  summary: 'Watch paths or commands for a rule: those given, or those that its words suggest',
  input: {
    ...ID,
    path: field.list('PATTERN', 'Files that must not be edited, as in .gitignore'),
    command: field.list('WORDS', 'A command that must not run, such as "git push"'),
    remove: field.flag('Remove the tripwire'),
    ...YES,
    ...SESSION,
  },
  writes: true,
  editor: { command: 'setTripwire', title: 'Warn Me If Broken', icon: 'shield' },
  run: ({ id, path: paths = [], command: commands = [], remove, yes }, context) =>
    changePin(context, { id }, async (view) => {
      if (remove) return setTripwire(view, id, null);
      // The editor has shown the proposal already, so what it gives is final.
      if (!isEmptyTripwire({ paths, commands }) || context.surface === 'editor')
        return setTripwire(view, id, { paths, commands });
      const proposal = proposedTripwire(view, id);
      if (isEmptyTripwire(proposal))
        throw new SurfError("The rule's words suggest nothing to watch. Give --path or --command.");
      if (!yes) await requireConsent(`The tripwire would watch ${describeTripwire(proposal)}.`, context);
      return setTripwire(view, id, proposal);
    }),
});

export const RULE_ACTIONS = [LIST, RECITE, PIN, ADD, EDIT, DISMISS, SAVE, TRIPWIRE];

interface About {
  id?: string;
  thisSession?: boolean;
}

/** The session where it is clear which is meant. On the command line, a workspace's own rules need none. */
async function holderOf(context: Context, { id, thisSession }: About = {}): Promise<RuleHolder> {
  if (context.namesSession || thisSession) return context.session();
  const view = await context.optionalSession({ mustBeClear: true });
  const workspace = workspaceHolder(context.root);
  // A session in a nested repository has that repository's rules.
  if (view && openRuleBook(view).id.key === openRuleBook(workspace).id.key) return view;
  if (id === undefined || listRules(workspace).pinned.some((rule) => rule.id === id)) return workspace;
  // It may be a session's suggested rule.
  const chosen = await context.optionalSession();
  if (!chosen) throw new SurfError(`This workspace has no rule "${id}". See surf rules.`);
  return chosen;
}

/** Makes a change that leaves a rule pinned, and reports the rule with its tripwire. */
async function changePin(
  context: Context,
  about: About,
  change: (view: RuleHolder) => PinnedRule | Promise<PinnedRule>,
): Promise<Result<PinnedRule>> {
  const view = await holderOf(context, about);
  const rule = await change(view);
  const proposal = proposeTripwire(rule.text);
  const isOffered = !rule.tripwire && !isEmptyTripwire(proposal);
  if (isInEditor(context)) {
    const blocks = [
      ...block.lines([
        rule.tripwire && `You will be warned of ${describeTripwire(rule.tripwire)}.`,
        isOffered && `Context Surf can warn you of ${describeTripwire(proposal)}.`,
      ]),
      ...block.offers(isOffered && commandOffer('Warn Me If Broken', 'setTripwire', view.key, rule.id)),
    ];
    return { data: rule, report: { headline: `The rule "${rule.text}" is pinned for this ${rule.scope}.`, blocks } };
  }
  const blocks = block.lines([
    rule.tripwire && `Its tripwire watches ${describeTripwire(rule.tripwire)}.`,
    isOffered && `It has no tripwire. To watch ${describeTripwire(proposal)}: surf rules tripwire ${rule.id}`,
  ]);
  return { data: rule, report: { headline: `Pinned for this ${rule.scope}: ${describeRule(rule)}`, blocks } };
}

function plainRules(rules: ReturnType<typeof listRules>, key: string): Report {
  const { recital } = rules;
  const groups = byStanding(rulesToShow(rules));
  const blocks = [
    ...block.text(groups.length === 0 && 'No rule was found in your prompts, and none is pinned.'),
    ...groups.flatMap(({ title, rules: alike }) =>
      block.lines(
        alike.map(({ text, marks }) => `${text} (${marks})`),
        { title },
      ),
    ),
    ...block.offers(
      recital !== null && { title: 'Copy Reminder of the Rules', copy: recital },
      commandOffer('Add Rule', 'addRule', key),
      { title: 'Show the task and plan', slash: 'anchor' },
    ),
  ];
  return { title: 'Rules', blocks };
}

/** Without a terminal the error carries the preview, so that it is seen before `--yes` is given. */
async function requireConsent(preview: string, { terminal }: Context): Promise<void> {
  if (await terminal?.confirm(`${preview}\nGo ahead?`)) return;
  throw new SurfError(`${preview}\nNothing was changed. Confirm with --yes.`);
}

function describeRule(rule: Pick<PinnedRule, 'id' | 'text' | 'turn' | 'liftedInTurn'> & { tentative?: true }): string {
  const { id, text, turn, liftedInTurn, tentative } = rule;
  const marks = [
    turn !== null && `turn ${turn}`,
    liftedInTurn === undefined ? tentative && 'not in force unless pinned' : `lifted in turn ${liftedInTurn}`,
  ].filter(Boolean);
  return `${id}  ${text}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}
