// The health of one session or of a workspace's sessions, once or on each change.
import { setTimeout as sleep } from 'node:timers/promises';
import { recitalOf } from '../anchor/reminder';
import { describeError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { describeAge, isoSeconds } from '../base/time';
import { removeExpired } from '../handoff/expiry';
import { adviceOn } from '../health/advice';
import { isAtWork } from '../health/meant';
import type { SessionView } from '../health/session-view';
import { viewOfFile, workspaceSessions, type WorkspaceSessions } from '../health/sessions';
import { activeAt, gauges, statusLine } from '../health/status';
import { modeGauges, modeReport } from '../mode/journal';
import type { ReadMemory } from '../record/read-session';
import { isEndUnknown, lacks, lastPromptOf } from '../record/session';
import { defineAction, terminalOf, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, reportText, type Block, type Item, type Report } from './report';
import { branchOf, briefReportOf, noSessionReport } from './status-brief';

const COMMANDS_SHOWN = 20;
const LABEL_WIDTH = 14;
const POLL_MS = 200;
const UNKNOWN_FROM_TAIL = {
  turns: null,
  toolCalls: null,
  toolCallsSinceCompaction: null,
  zone: null,
  compactions: null,
  filesEdited: null,
  commands: null,
  canary: null,
};

export const STATUS = defineAction({
  name: 'status',
  summary: "Show the health of this workspace's sessions",
  input: {
    brief: field.flag('One line for each session, as surf alone prints'),
    watch: field.flag('Keep running, and print again on each change; with --json, one line each time'),
    quick: field.flag('Of a long transcript that was never read, give only the context figure, from its end'),
    ...SESSION,
  },
  needsOnlySummary: true,
  tool: {
    name: 'surf_status',
    title: 'Session Status',
    description:
      "This session's measured health (context use, compactions, zone, canary, signals) and the next step. For long work, or when asked about context.",
  },
  chat: { name: 'status', description: "Show a session's health" },
  async run({ brief, watch, quick }, context) {
    const tailFirst = quick === true || watch === true;
    const named = context.namesSession ? await context.session({ tailFirst }) : undefined;
    const reportOn = (views: SessionView[]): Report =>
      brief ? briefReportOf(views, context) : sessionsReport(views, context.root);
    if (watch) return watchStatus(context, named, reportOn);
    const found = named ? { views: [named], problems: [] } : await workspaceSessions([context.root], { tailFirst });
    if (!named && !quick) removeExpired();
    for (const problem of found.problems) context.warn(problem);
    return {
      data: statusData(found),
      report: named && !brief ? namedReport(named, context) : reportOn(found.views),
      exitCode: named?.health.state === 'unknown' && !named.isTailOnly ? 1 : 0,
    };
  },
});

/** One session's status line, gauges, reasons and next step. */
export function statusReport(view: SessionView): { headline: string; blocks: Block[] } {
  const { health, session } = view;
  const labelled = (label: string, texts: string[]): Item[] => texts.map((text) => ({ label, text }));
  const rows = [
    `${view.agentName} ${view.id}: ${view.title}`,
    ...[...gauges(view), ...modeGauges(modeReport(view))].map(([label, text]) => ({ label, text })),
    ...labelled('Why', health.reasons),
    ...labelled('Busy', health.assessment.unsafeReasons),
    ...labelled('Last turn', session.error ? [`failed: ${session.error}`] : []),
    ...labelled('Last turn', isEndUnknown(session) ? ['answered; whether it has ended is unknown'] : []),
    ...labelled('Note', view.notices),
    { label: 'Next', text: health.nextStep },
  ];
  return { headline: statusLine(view), blocks: block.lines(rows, { indent: 2, labelWidth: LABEL_WIDTH }) };
}

function namedReport(view: SessionView, { surface }: Context): Report {
  if (surface === 'chat') return chatReport(view);
  const { headline, blocks } = statusReport(view);
  const recital = surface === 'tool' && view.health.contextState !== 'ok' && recitalOf(view);
  return { headline, blocks: [...blocks, ...block.lines([recital])] };
}

/** As the editor's other screens put it. Chat names the session itself. */
function chatReport(view: SessionView): Report {
  const { headline, reasons, todo, action } = adviceOn(view);
  const { title, command } = action ?? { title: 'Show Session', command: 'showTimeline' };
  const figures = [...gauges(view).filter(([label]) => label === 'Context'), ...modeGauges(modeReport(view))];
  const needsRecovery = view.health.contextState !== 'ok' || view.signals.some(({ status }) => status === 'open');
  const blocks = [
    ...block.lines(reasons, { title: headline }),
    ...block.lines([
      ...figures.map(([label, text]) => ({ label, text })),
      ...view.notices.map((text) => ({ label: 'Note', text })),
      { label: 'What to do', text: todo },
    ]),
    ...block.offers(
      commandOffer(title, command, view.key),
      needsRecovery && command !== 'recover' && { title: 'Get Back on Track', slash: 'recover' },
      { title: 'Write a handoff', slash: 'handoff' },
      { title: 'Show the task and rules', slash: 'anchor' },
    ),
  ];
  return { headline: statusLine(view), blocks };
}

/** Sessions at work in full, or else the latest; the rest in a line each. */
function sessionsReport(views: SessionView[], root: string): Report {
  if (views.length === 0) return noSessionReport(root);
  const live = views.filter((view) => isAtWork(view) || view.health.state === 'unknown');
  const detailed = views.some(isAtWork) ? live : [...new Set([...views.slice(0, 1), ...live])];
  const earlier = views.filter((view) => !detailed.includes(view)).map(summaryLine);
  return {
    blocks: [
      ...detailed
        .map((view) => statusReport(view))
        .flatMap(({ headline, blocks }) => [...block.text(headline), ...blocks]),
      ...block.lines(earlier, { title: 'Earlier sessions', indent: 2, attached: false }),
    ],
  };
}

function summaryLine(view: SessionView): string {
  const age = describeAge(activeAt(view), Date.now());
  return `${statusLine(view, view.continuedIn && 'handed off')}  ${view.agentName} ${view.id}, ${age}: ${view.title}`;
}

function statusData({ views, problems }: WorkspaceSessions): JsonObject {
  return { sessions: views.map(sessionData), problems };
}

/** A session as `surf status --json` prints it. These keys are public. */
function sessionData(view: SessionView): JsonObject {
  const { session, health } = view;
  const { tokens, limit, limitSource, scale, ratio, compactsAt } = health.context;
  const { state, name, counter, generation, selfCheck, reason } = session.canary;
  return {
    agent: view.agent,
    sessionId: view.id,
    title: view.title,
    cwd: session.cwd,
    branch: branchOf(view),
    transcript: view.file,
    model: session.model,
    live: view.live,
    lastActivity: session.lastActivityAt === null ? null : isoSeconds(session.lastActivityAt),
    turns: session.turns,
    lastPrompt: lastPromptOf(session),
    toolCalls: session.toolCalls,
    toolCallsSinceCompaction: session.toolCallsSinceCompaction,
    zone: health.zone,
    compactions: lacks(session, 'compactions') ? null : session.compactionCount,
    context: { tokens, limit, limitSource, scale, ratio: ratio === null ? null : Number(ratio.toFixed(4)), compactsAt },
    filesEdited: session.filesEdited.map((file) => file.path),
    commands: session.actions
      .flatMap(({ action, exitCode }) => (action.type === 'command' ? [{ command: action.command, exitCode }] : []))
      .slice(-COMMANDS_SHOWN),
    canary: { state, name, turn: counter, generation, selfCheck, reason },
    state: health.state,
    contextState: health.contextState,
    limitResetsAt: session.usageLimit?.resetsAt ? isoSeconds(session.usageLimit.resetsAt) : null,
    decision: health.state === 'unknown' ? null : health.assessment.decision,
    reasons: health.reasons,
    unsafe: health.assessment.unsafeReasons,
    signals: view.signals.filter((signal) => signal.status === 'open'),
    contextMode: modeReport(view),
    nextStep: health.nextStep,
    notices: view.notices,
    unrecorded: session.unrecorded ?? [],
    ...(view.isTailOnly && UNKNOWN_FROM_TAIL),
  };
}

/** Prints on each change, until it is interrupted or nobody reads any more. */
async function watchStatus(
  context: Context,
  named: SessionView | undefined,
  reportOn: (views: SessionView[]) => Report,
): Promise<Result<JsonObject | undefined>> {
  const stopped = terminalOf(context).untilStopped();
  const show = statusPrinter(context, reportOn);
  if (named?.isTailOnly) show({ views: [named], problems: [] });
  if (named) await followFile(named.file, show, stopped);
  else {
    const watch = (await import('../health/watch-sessions')).watchWorkspace([context.root], show);
    await stopped;
    await watch.close();
  }
  return { data: undefined, report: {} };
}

function statusPrinter(
  context: Context,
  reportOn: (views: SessionView[]) => Report,
): (found: WorkspaceSessions) => void {
  const terminal = terminalOf(context);
  const warned = new Set<string>();
  let shown = '';
  return (found) => {
    const text = terminal.isJson ? JSON.stringify(statusData(found)) : `${reportText(reportOn(found.views))}\n\n`;
    if (text === shown) return;
    shown = text;
    if (terminal.isScreen && !terminal.isJson) {
      terminal.clearScreen();
      warned.clear();
    }
    terminal.say(text);
    for (const problem of found.problems.filter((each) => !warned.has(each))) {
      warned.add(problem);
      context.warn(problem);
    }
  };
}

/** A named transcript may lie anywhere, so it is polled. */
async function followFile(
  file: string,
  show: (found: WorkspaceSessions) => void,
  stopped: Promise<unknown>,
): Promise<void> {
  const memory: ReadMemory = new Map();
  let isStopped = false;
  void stopped.then(() => (isStopped = true));
  while (!isStopped) {
    try {
      show({ views: [await viewOfFile(file, { memory })], problems: [] });
    } catch (error) {
      show({ views: [], problems: [describeError(error)] });
    }
    await sleep(POLL_MS);
  }
}
