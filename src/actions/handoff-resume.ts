// Starting a fresh session with a handoff from a terminal, and following it until it has arrived.
import { agentById, AGENTS, hasAgentsEnvironment, whyUnreadable } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { asObject } from '../base/json';
import { displayPath } from '../base/paths';
import type { Changes } from '../handoff/compare';
import { loadHandoff } from '../handoff/load';
import { replacementNotes, writeHandoff } from '../handoff/write';
import { unsafeReasons } from '../health/health';
import type { SessionView } from '../health/session-view';
import { viewOfFile } from '../health/sessions';
import { callingKeys } from '../output/deliver';
import { requireProgram } from '../transfer/clients';
import { agentName, describeChanges, launchWarning, STATE_WORDS, transferNotes } from '../transfer/describe';
import { runDestination } from '../transfer/destination';
import {
  isMidTurn,
  removedWorktreeNotes,
  rootFor,
  viewIfPresent,
  waitForSession,
  waitForTurnEnd,
} from '../transfer/source';
import {
  claimAutomaticHandoff,
  hasStandingAuthorization,
  refuseConsumed,
  refuseUnreadable,
  startTransfer,
  writeForTransfer,
  type Started,
  type StartRequest,
} from '../transfer/start';
import { isAtLimit, isDueForHandoff, type Transfer } from '../transfer/transfer';
import { acceptDifferences, bringUpToDate, changesSince } from '../transfer/up-to-date';
import { defineAction, terminalOf, type Context, type Result } from './action';
import { howToGoOn } from './go-on';
import { REVIEW, reviewIfWanted, type ReviewInput } from './handoff-review';
import { alternatives, field, SESSION } from './input';
import { block, briefReport, type Report } from './report';
import { choosePending, chooseRoute } from './resume-choices';

const STARTABLE = AGENTS.flatMap(({ id, launch }) => (launch ? id : []));
const ROUTE = {
  agent: field.choice('AGENT', alternatives(STARTABLE), STARTABLE),
  copy: field.flag('Print the prompt for any agent, and start nothing'),
  plain: field.flag("Start the agent's program directly, without a titled and pinned thread"),
  wait: field.flag("If the source is busy, wait for its turn's end"),
};

const ACCEPT_LOSS = { acceptLoss: field.flag('Go on although work that the handoff recorded is gone') };

interface Resuming extends Pick<StartRequest, 'file' | 'route' | 'approval' | 'accepts'> {
  wait?: boolean;
  hasSeenChanges?: true;
}

interface Deferral {
  reasons: string[];
  transcript: string;
}

const RESUME = defineAction({
  name: 'handoff resume',
  summary: 'Start a fresh session with a handoff, and see whether it arrives',
  input: {
    file: field.optionalArgument('FILE'),
    ...ROUTE,
    acceptChanges: field.flag('If the workspace or the source has moved on, bring the handoff up to date'),
    ...ACCEPT_LOSS,
    approve: field.text('CODE', 'Send a handoff from elsewhere; the code is shown with its packet'),
  },
  writes: true,
  async run(input, context) {
    const terminal = terminalOf(context);
    // A file that cannot be read is refused before the user is asked for an agent.
    const handoff = loadHandoff(input.file ?? (await choosePending(context)));
    const { path, source } = handoff;
    if (input.copy && !input.acceptChanges) for (const note of removedWorktreeNotes(handoff)) context.warn(note);
    if (!input.agent && !input.copy && !terminal.canAsk && hasAgentsEnvironment()) {
      throw new UsageError(
        'From inside an agent, a fresh session would run unseen. Run this in a terminal, or add --copy to take the work over here.',
      );
    }
    const view = (input.agent ?? input.copy) ? undefined : await viewIfPresent(source);
    const from = source ? { agent: source.agent, isAtLimit: view !== undefined && isAtLimit(view) } : undefined;
    const route = await chooseRoute(input, terminal, from);
    const accepts = input.acceptLoss ? 'loss' : input.acceptChanges ? 'changes' : undefined;
    return resumeFile({ file: path, route, wait: input.wait, approval: input.approve, accepts }, context);
  },
});

const NOW = defineAction({
  name: 'handoff now',
  summary: "Write a session's handoff and resume it, in the same agent unless another is named",
  input: {
    ...SESSION,
    ...ROUTE,
    whenReady: field.flag('First wait until the session is thin and at rest; needs the standing authorization'),
    ...REVIEW,
  },
  writes: true,
  async run(input, context) {
    const view = await context.session();
    const terminal = terminalOf(context);
    // Some agents run their commands in a terminal of their own, which nobody is at.
    if (!input.copy && hasAgentsEnvironment() && (!terminal.canAsk || isMidTurn(view)))
      return writeFromInside(view, input, context);
    const route = await chooseRoute(input, terminal, { agent: view.agent, isAtLimit: isAtLimit(view) });
    // This throws what the start would, before a handoff is written for it.
    if (route.way !== 'copy') requireProgram(route.agent);
    if (input.whenReady) await waitUntilDue(view, context);
    for (;;) {
      const written = await writeForTransfer(await viewOfFile(view.file), context.root);
      if (written.outcome === 'written') {
        for (const line of [...written.warnings, `Wrote ${written.path}`, ...replacementNotes(written)])
          context.warn(line);
        const review = await reviewIfWanted(written.path, input, context);
        const result = await resumeFile({ file: written.path, route, wait: input.wait, accepts: 'changes' }, context);
        return { ...result, data: { ...asObject(result.data), review } };
      }
      if (!input.wait) return deferredResult(written);
      await waitForSource(written, context);
    }
  },
});

const UPDATE = defineAction({
  name: 'handoff update',
  summary: 'Bring a handoff up to date with the workspace and its source, and keep your edits',
  input: { file: field.optionalArgument('FILE'), ...ACCEPT_LOSS },
  writes: true,
  async run(input, context) {
    const handoff = loadHandoff(input.file ?? (await choosePending(context)));
    refuseConsumed(handoff);
    const root = rootFor(handoff, context.cwd);
    const changes = await changesSince(handoff, root);
    const { lines } = describeChanges(changes);
    if (lines.length === 0)
      return { data: { outcome: 'unchanged', ...changes }, report: { headline: 'Nothing has changed since.' } };
    if (changes.lost.length > 0 && !input.acceptLoss) return changedResult(changes, 'The handoff stands as it is.');
    acceptDifferences(await bringUpToDate(handoff, root), root);
    const headline = `Brought ${displayPath(context.cwd, handoff.path)} up to date.`;
    return { data: { outcome: 'updated', ...changes }, report: briefReport(headline, lines) };
  },
});

export const RESUME_ACTIONS = [RESUME, NOW, UPDATE];

/** A session that was started from here would play its turn unseen, so the user opens it. */
async function writeFromInside(
  view: SessionView,
  input: ReviewInput & { agent?: string },
  context: Context,
): Promise<Result> {
  const { agent } = input;
  refuseUnreadable(view);
  const { path, id, warnings } = await writeHandoff({ view: withOwnCommand(view), root: context.root });
  for (const warning of warnings) context.warn(warning);
  const review = await reviewIfWanted(path, input, context);
  // Clearing brings the handoff only in the session that it is from.
  const isCaller = !context.namesSession || callingKeys().includes(view.key);
  const command = `surf handoff resume ${displayPath(context.root, path)}${agent ? ` --agent ${agent}` : ''}`;
  const next =
    isCaller && (agent ?? view.agent) === view.agent
      ? howToGoOn(view, path)
      : `To go on, run this in a terminal: ${command}`;
  const lines = ['Nothing was started, and the handoff is pending. Tell the user:', next];
  return { data: { outcome: 'written', id, path, next, review }, report: briefReport(`Wrote ${path}`, lines) };
}

/** However it was spelled, the command that runs us is our own, and no work under way. */
function withOwnCommand(view: SessionView): SessionView {
  const running = view.session.running.map((call) =>
    call.action.type === 'command' && /\bhandoff\s+now\b/.test(call.action.command)
      ? { ...call, action: { ...call.action, command: 'surf handoff now' } }
      : call,
  );
  const session = { ...view.session, running };
  const assessment = { ...view.health.assessment, unsafeReasons: unsafeReasons(session, Date.now()) };
  return { ...view, session, health: { ...view.health, assessment } };
}

async function resumeFile(resuming: Resuming, context: Context): Promise<Result> {
  const { file, route, approval, accepts } = resuming;
  const terminal = terminalOf(context);
  const canAsk = terminal.canAsk && !terminal.isJson;
  const request = { file, cwd: context.cwd, route, isInteractive: canAsk && terminal.isScreen, approval, accepts };
  const start = await terminal.interruptible((signal) => startTransfer(request, signal));
  switch (start.outcome) {
    case 'ready': {
      if (start.accepted.length > 0)
        context.warn(['Brought the handoff up to date.', ...(resuming.hasSeenChanges ? [] : start.accepted)].join(' '));
      const unreadable = whyUnreadable(route.agent);
      if (unreadable) context.warn(`${unreadable} So the handoff's arrival is not seen here, and it stays pending.`);
      return launch(start, context);
    }
    case 'incompatible': {
      const headline = `${start.message} The prompt to copy follows.`;
      return { data: start, report: { headline, blocks: block.verbatim(start.prompt) }, exitCode: 1 };
    }
    case 'deferred':
      if (!resuming.wait) return deferredResult(start);
      await waitForSource(start, context);
      return resumeFile(resuming, context);
    case 'changed': {
      if (!canAsk) return changedResult(start, 'Nothing was started.');
      const { headline, lines } = describeChanges(start);
      const isLoss = start.lost.length > 0;
      const question = isLoss
        ? 'Go on without the lost work?'
        : 'Bring the handoff up to date, with your edits, and go on?';
      if (!(await terminal.confirm([headline, ...lines.map((line) => `  ${line}`), question].join('\n'))))
        throw new SurfError(`Nothing was started.${isLoss ? ' Restore the work, and resume again.' : ''}`);
      return resumeFile({ ...resuming, accepts: isLoss ? 'loss' : 'changes', hasSeenChanges: true }, context);
    }
    case 'review': {
      const why = 'Context Surf did not write this handoff on this machine, and the agent will act on it.';
      if (!canAsk) {
        const refusal = `${why} Nothing was started. To send it, add --approve ${start.approval}`;
        return {
          data: start,
          report: { blocks: [...block.verbatim(start.packet), ...block.text(refusal)] },
          exitCode: 1,
        };
      }
      if (!(await terminal.confirm(`${start.packet}\n\n${why} Send it?`))) throw new SurfError('Nothing was started.');
      return resumeFile({ ...resuming, approval: start.approval }, context);
    }
  }
}

async function launch(started: Started, context: Context): Promise<Result> {
  const { transfer, seed, client } = started;
  const terminal = terminalOf(context);
  for (const warning of launchWarning(transfer)) context.warn(warning);
  if (!client) {
    const warnings = [
      `Nothing was started. Paste this prompt into a fresh session in the same folder. Backup: ${transfer.backup}`,
    ];
    return {
      data: { outcome: 'copied', prompt: seed.prompt, transfer },
      report: { blocks: block.verbatim(seed.prompt), warnings },
    };
  }
  context.warn(`Starting ${agentName(transfer.agent)} in ${client.cwd}. Backup: ${transfer.backup}`);
  const output = terminal.isJson ? 'stderr' : 'stdout';
  const ended = await terminal.interruptible(
    (signal) => runDestination(started, client, { signal, output }),
    seed.isInteractive,
  );
  return {
    data: { outcome: ended.state, transfer: ended },
    report: endReport(ended),
    exitCode: ended.state === 'verified' ? 0 : 1,
  };
}

function endReport(transfer: Transfer): Report {
  const { state, agent, destination } = transfer;
  const open = destination && agentById(agent)?.launch?.threads?.openCommand(destination.sessionId);
  return briefReport(
    state === 'verified' || state === 'regression' ? STATE_WORDS[state] : `Transfer: ${STATE_WORDS[state]}`,
    [
      destination && `Destination: ${agentName(agent)} session ${destination.sessionId}`,
      ...transferNotes(transfer),
      open ? `To work there: ${open}` : null,
      state === 'verified' ? 'The handoff is consumed.' : 'The handoff is still pending.',
    ],
  );
}

function changedResult({ moved, lost }: Changes, outcome: string): Result {
  const { headline, lines } = describeChanges({ moved, lost });
  const wayOut =
    lost.length > 0
      ? 'Restore the work, or add --accept-loss to go on without it.'
      : 'To bring the handoff up to date, with your edits, and go on, add --accept-changes.';
  const blocks = [...block.lines(lines, { indent: 2 }), ...block.text(`${outcome} ${wayOut}`)];
  const data = { outcome: lost.length > 0 ? 'regression' : 'changed', moved, lost, message: `${outcome} ${wayOut}` };
  return { data, report: { headline, blocks }, exitCode: 1 };
}

function describeDeferral({ reasons }: Deferral): string {
  return `handoff-deferred: in the source, ${reasons.join('; ')}.`;
}

function deferredResult(deferral: Deferral): Result {
  const headline = `${describeDeferral(deferral)} Nothing was started. Add --wait to go on at the turn's end.`;
  return { data: { outcome: 'deferred', reasons: deferral.reasons }, report: { headline }, exitCode: 1 };
}

async function waitForSource(deferral: Deferral, context: Context): Promise<void> {
  context.warn(`${describeDeferral(deferral)} Waiting for the turn's end.`);
  await terminalOf(context).interruptible((signal) => waitForTurnEnd(deferral.transcript, signal));
}

async function waitUntilDue({ file, title }: SessionView, context: Context): Promise<void> {
  if (!hasStandingAuthorization()) {
    throw new SurfError('--when-ready needs contextSurf.handoff.standingAuthorization in your own settings.');
  }
  context.warn(`Waiting until "${title}" is ready to hand off.`);
  const isClosed = (view: SessionView): boolean => view.session.activity === 'closed';
  const view = await terminalOf(context).interruptible((signal) =>
    waitForSession(file, (now) => isDueForHandoff(now) || isClosed(now), signal),
  );
  if (isClosed(view)) throw new SurfError('The session has ended. Nothing was started.');
  if (!claimAutomaticHandoff(view)) throw new SurfError('This session has been handed off already.');
}
