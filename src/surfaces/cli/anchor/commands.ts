import { JSON_OPTION, SESSION_OPTIONS, type Command, type Option } from '../command';

const COMMON = { ...SESSION_OPTIONS, ...JSON_OPTION };
const SCOPE: Record<string, Option> = {
  'this-session': { help: 'Pin it for this session only, not for the workspace' },
};
const YES: Record<string, Option> = { yes: { help: 'Do not ask' } };

const anchor = (): Promise<typeof import('./anchor')> => import('./anchor');
const rules = (): Promise<typeof import('./rules')> => import('./rules');
const signal = (): Promise<typeof import('./signal')> => import('./signal');

const COMMANDS: Command[] = [
  {
    name: 'anchor',
    summary: "Show a session's task, intent, plan and instruction files",
    load: async () => (await anchor()).runShow,
  },
  {
    name: 'anchor check',
    summary: 'Give the rules and lines that bear on an action; exit 1 for a tripwire, or when no line does',
    arguments: ['ACTION…'],
    load: async () => (await anchor()).runCheck,
  },
  {
    name: 'anchor quote',
    summary: 'Say whether the anchor holds a quotation; exit 1 when it does not',
    arguments: ['TEXT…'],
    load: async () => (await anchor()).runQuote,
  },
  {
    name: 'anchor intent',
    summary: "Set a session's intent frame",
    arguments: ['[OUTCOME…]'],
    options: {
      approach: { value: 'TEXT', help: 'How to get there' },
      constraints: { value: 'TEXT', help: 'What must hold on the way' },
      criteria: { value: 'TEXT', help: 'How to tell that it is done' },
      complexity: { value: 'TEXT', help: 'Small, medium or large' },
      file: { value: 'FILE', help: 'Take a whole frame from this file' },
    },
    load: async () => (await anchor()).runIntent,
  },
  {
    name: 'anchor plan',
    summary: "Choose the session's plan, or list the plans to choose from",
    arguments: ['[FILE]'],
    options: { auto: { help: 'Go back to the plan that the session read or wrote' } },
    load: async () => (await anchor()).runPlan,
  },
  {
    name: 'anchor scope',
    summary: 'Add a scope note',
    arguments: ['TEXT…'],
    load: async () => (await anchor()).runScope,
  },
  {
    name: 'anchor lost',
    summary: 'Show what the latest compaction dropped, as a message to send back',
    load: async () => (await anchor()).runLost,
  },
  {
    name: 'anchor message',
    summary: 'Print the whole anchor as a message to send',
    load: async () => (await anchor()).runMessage,
  },
  {
    name: 'note',
    summary: 'Record a decision, dead-end, scope or next-action note for the anchor and the handoff',
    arguments: ['KIND', 'TEXT…'],
    load: async () => (await anchor()).runNote,
  },
  { name: 'rules', summary: 'List the pinned and suggested standing rules', load: async () => (await rules()).runList },
  {
    name: 'rules recite',
    summary: 'Print the recital of the rules that matter most',
    load: async () => (await rules()).runRecite,
  },
  {
    name: 'rules pin',
    summary: 'Pin a suggested rule',
    arguments: ['ID'],
    options: SCOPE,
    load: async () => (await rules()).runPin,
  },
  {
    name: 'rules add',
    summary: 'Pin a rule in your own words',
    arguments: ['TEXT…'],
    options: SCOPE,
    load: async () => (await rules()).runAdd,
  },
  {
    name: 'rules edit',
    summary: 'Reword a rule, and pin it',
    arguments: ['ID', 'TEXT…'],
    load: async () => (await rules()).runEdit,
  },
  {
    name: 'rules dismiss',
    summary: 'Remove a suggested or pinned rule',
    arguments: ['ID'],
    load: async () => (await rules()).runDismiss,
  },
  {
    name: 'rules save',
    summary: 'Save a rule into an instruction file, after a preview',
    arguments: ['ID'],
    options: {
      file: { value: 'FILE', help: "The file, if not the agent's own" },
      'dry-run': { help: 'Only show the preview' },
      ...YES,
    },
    load: async () => (await rules()).runSave,
  },
  {
    name: 'rules tripwire',
    summary: 'Watch paths or commands for a rule: those given, or those that its words suggest',
    arguments: ['ID'],
    options: {
      path: { value: 'PATTERN', repeats: true, help: 'Files that must not be edited, as in .gitignore' },
      command: { value: 'WORDS', repeats: true, help: 'A command that must not run, such as "git push"' },
      remove: { help: 'Remove the tripwire' },
      ...YES,
    },
    load: async () => (await rules()).runTripwire,
  },
  {
    name: 'signal',
    summary: "Report drift of one kind, or list the session's signals",
    arguments: ['[KIND]', '[EVIDENCE…]'],
    options: { agent: { help: 'The agent reports it, not the user' } },
    load: async () => (await signal()).runSignal,
  },
  {
    name: 'signal kinds',
    summary: 'List the kinds of drift that can be reported',
    load: async () => (await signal()).runKinds,
  },
  {
    name: 'signal confirm',
    summary: 'Confirm detected frustration, which makes it a strong signal',
    arguments: ['ID'],
    load: async () => (await signal()).runConfirm,
  },
  {
    name: 'signal dismiss',
    summary: 'Dismiss a false alarm',
    arguments: ['ID'],
    load: async () => (await signal()).runDismiss,
  },
  {
    name: 'signal log',
    summary: 'Log drift that recurs to .learnings/LEARNINGS.md',
    arguments: ['ID'],
    load: async () => (await signal()).runLog,
  },
  {
    name: 'recover',
    summary: 'Take the one next step from drift to recovery or a clean exit',
    options: {
      resolved: { help: 'The step worked: close the episode' },
      failed: { help: 'The step did not work, or is to be skipped: go on to the next' },
      'goal-changed': { help: 'The goal has changed: go to the exit' },
      review: { value: 'FILE', help: "The cold reviewer's answer; - for standard input" },
      next: { value: 'ACTION', help: "The agent's next action, for the cold review and the handoff" },
      peek: { help: 'Show the step without taking it' },
    },
    load: async () => (await import('./recover')).runRecover,
  },
  {
    name: 'finish',
    summary: 'List open plan items and stale checks; exit 0 when the work is ready for review',
    load: async () => (await import('./recover')).runFinish,
  },
];

export const ANCHOR_COMMANDS: Command[] = COMMANDS.map((command) => ({
  ...command,
  options: { ...command.options, ...COMMON },
}));
