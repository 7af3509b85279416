// Reporting, confirming, dismissing and logging the signals of drift.
import { confirmSignal, currentSignals, dismissSignal, logLearning, reportSignal } from '../anchor/drift';
import type { SessionView } from '../health/session-view';
import { describeSignal, NOT_DRIFT, REPORTED_KINDS, reportedKind, type Signal } from '../health/signal-kinds';
import { defineAction, isInEditor, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer } from './report';

const BY_ID = { id: field.argument('ID'), ...SESSION };

const REPORT = defineAction({
  name: 'signal',
  summary: "Report drift of one kind, or list the session's signals",
  input: {
    kind: field.optionalArgument('KIND'),
    evidence: field.optionalArgument('EVIDENCE…'),
    agent: field.flag('The agent reports it, not the user'),
    ...SESSION,
  },
  writes: true,
  tool: {
    name: 'surf_report_signal',
    title: 'Report a Warning Sign',
    description: `Report a sign that this session is drifting. ${NOT_DRIFT}`,
    input: {
      kind: { choices: Object.keys(REPORTED_KINDS), required: true },
      evidence: { description: 'What happened', required: true },
    },
    confirmation: 'Record this sign that the session is going off track?',
  },
  editor: { command: 'reportDrift', title: 'Report a Warning Sign', icon: 'report' },
  async run({ kind = 'list', evidence, agent }, context): Promise<Result<Signal | { signals: Signal[] }>> {
    const view = await context.session();
    const { signals } = view;
    if (kind === 'list') {
      return {
        data: { signals },
        report: { blocks: block.lines(signals.length > 0 ? signals.map(signalLine) : ['No signals.']) },
      };
    }
    return raisedResult(
      reportSignal(view, kind, evidence, agent || context.surface === 'tool' ? 'agent' : 'user'),
      view,
      context,
    );
  },
});

const KINDS = defineAction({
  name: 'signal kinds',
  summary: 'List the kinds of drift that can be reported',
  input: SESSION,
  run() {
    const rows = Object.entries(REPORTED_KINDS).map(
      ([name, kind]) => `${name.padEnd(20)}${('remedy' in kind ? kind.remedy : kind.strength).padEnd(9)}${kind.label}`,
    );
    return { data: REPORTED_KINDS, report: { blocks: [...block.lines(rows), ...block.text(NOT_DRIFT)] } };
  },
});

const CONFIRM = defineAction({
  name: 'signal confirm',
  summary: 'Confirm detected frustration, which makes it a strong signal',
  input: BY_ID,
  writes: true,
  editor: { command: 'confirmSignal', title: 'Confirm Warning Sign', icon: 'check' },
  async run({ id }, context) {
    const view = await context.session();
    return raisedResult(confirmSignal(view, id), view, context);
  },
});

const DISMISS = defineAction({
  name: 'signal dismiss',
  summary: 'Dismiss a false alarm',
  input: BY_ID,
  writes: true,
  editor: { command: 'dismissSignal', title: 'Dismiss Warning Sign', icon: 'close' },
  async run({ id }, context) {
    const data = dismissSignal(await context.session(), id);
    return { data, report: { headline: signalLine(data) } };
  },
});

const LOG = defineAction({
  name: 'signal log',
  summary: 'Log drift that recurs to .learnings/LEARNINGS.md',
  input: BY_ID,
  writes: true,
  editor: { command: 'logDrift', title: 'Log Recurring Problem' },
  async run({ id }, context) {
    const data = logLearning(await context.session(), id);
    return { data, report: { headline: `Logged ${data.id} in ${data.file}.` } };
  },
});

const PLAIN_REMEDIES = {
  recite: 'Remind the agent of your rules.',
  're-read': 'Have the agent read the file again.',
  split: 'Split the work, and hand the rest to a fresh session.',
};

export const SIGNAL_ACTIONS = [REPORT, KINDS, CONFIRM, DISMISS, LOG];

function signalLine(signal: Signal): string {
  return `${signal.id}  ${signal.status.padEnd(9)}  ${describeSignal(signal)}`;
}

/** A signal that was just reported or confirmed, and what follows from it. */
function raisedResult(signal: Signal, view: SessionView, context: Context): Result<Signal> {
  const alike = currentSignals(view).filter(({ kind, status }) => kind === signal.kind && status !== 'dismissed');
  const blocks = [
    ...block.lines([isInEditor(context) ? plainAdviceFor(signal) : adviceFor(signal)]),
    ...block.offers(
      commandOffer('Get Back on Track', 'recover', view.key),
      alike.length > 1 && commandOffer('Log Recurring Problem', 'logDrift', view.key, signal.id),
    ),
  ];
  // Only the command line has a use for the id, and nobody needs to be told the evidence that they have just given.
  const recorded = isInEditor(context)
    ? `Recorded a warning sign in turn ${signal.turn}: ${signal.label}.`
    : `Recorded. ${describeSignal({ ...signal, evidence: '' })}.`;
  const headline = context.surface === 'cli' ? signalLine(signal) : recorded;
  return { data: signal, report: { headline, blocks, isAlarm: signal.strength === 'strong' } };
}

function adviceFor({ strength, kind }: Signal): string {
  if (strength === 'strong') return 'A strong signal: write a handoff and start afresh. Recover does it.';
  const remedy = reportedKind(kind)?.remedy;
  return remedy ? `Its remedy: ${remedy}. Recover gives it.` : 'A weak signal: Recover gives the next step.';
}

function plainAdviceFor({ strength, kind }: Signal): string {
  if (strength === 'strong') return 'That is serious: it is best to go on in a fresh session.';
  const remedy = reportedKind(kind)?.remedy;
  return remedy ? PLAIN_REMEDIES[remedy] : 'A reminder of the task may be enough.';
}
