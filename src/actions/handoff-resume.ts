// Starting a fresh session with a handoff from a terminal, and following it until it has arrived.
import { agentById, AGENTS } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { loadHandoff } from '../handoff/load';
import type { SessionView } from '../health/session-view';
import { viewOfFile } from '../health/sessions';
import { installedRoutes, requireProgram, type Route } from '../transfer/clients';
import { agentName, launchWarning, STATE_WORDS, transferNotes } from '../transfer/describe';
import { waitForSession, waitForTurnEnd } from '../transfer/source';
import {
  claimAutomaticHandoff,
  hasStandingAuthorization,
  runDestination,
  startTransfer,
  writeForTransfer,
  type Started,
} from '../transfer/start';
import { isDueForHandoff, type Transfer } from '../transfer/transfer';
import { defineAction, terminalOf, type Context, type Result, type Terminal } from './action';
import { alternatives, field, SESSION, type InputOf } from './input';
import { block, briefReport, type Report } from './report';

const STARTABLE = AGENTS.flatMap(({ id, launch }) => (launch ? id : []));
const ROUTE = {
  agent: field.choice('AGENT', alternatives(STARTABLE), STARTABLE),
  copy: field.flag('Print the prompt for any agent, and start nothing'),
  plain: field.flag("Start the agent's program directly, without a titled and pinned thread"),
  wait: field.flag("If the source is busy, wait for its turn's end"),
};

interface Resuming {
  file: string;
  route: Route;
  wait?: boolean;
  approval?: string;
}

interface Deferral {
  reasons: string[];
  transcript: string;
}

const RESUME = defineAction({
  name: 'handoff resume',
  summary: 'Start a fresh session with a handoff, and see whether it arrives',
  input: {
    file: field.argument('FILE'),
    ...ROUTE,
    approve: field.text('CODE', 'Send a handoff from elsewhere; the code is shown with its packet'),
  },
  writes: true,
  async run(input, context) {
    // A file that cannot be read is refused before the user is asked for an agent.
    const { path } = loadHandoff(input.file);
    const route = await chooseRoute(input, terminalOf(context));
    return resumeFile({ file: path, route, wait: input.wait, approval: input.approve }, context);
  },
});

const NOW = defineAction({
  name: 'handoff now',
  summary: "Write a session's handoff and resume it, in the same agent unless another is named",
  input: {
    ...SESSION,
    ...ROUTE,
    whenReady: field.flag('First wait until the session is thin and at rest; needs the standing authorization'),
  },
  writes: true,
  async run(input, context) {
    const view = await context.session();
    const route = await chooseRoute(input, terminalOf(context), view.agent);
    // This throws what the start would, before a handoff is written for it.
    if (route.way !== 'copy') requireProgram(route.agent);
    if (input.whenReady) await waitUntilDue(view, context);
    for (;;) {
      const written = await writeForTransfer(await viewOfFile(view.file), context.root);
      if (written.outcome === 'written') {
        for (const line of [...written.warnings, `Wrote ${written.path}`]) context.warn(line);
        return resumeFile({ file: written.path, route, wait: input.wait }, context);
      }
      if (!input.wait) return deferredResult(written);
      await waitForSource(written, context);
    }
  },
});

export const RESUME_ACTIONS = [RESUME, NOW];

async function resumeFile(resuming: Resuming, context: Context): Promise<Result> {
  const { file, route, approval } = resuming;
  const terminal = terminalOf(context);
  const canAsk = terminal.canAsk && !terminal.isJson;
  const request = { file, cwd: context.cwd, route, isInteractive: canAsk && terminal.isScreen, approval };
  const start = await terminal.interruptible((signal) => startTransfer(request, signal));
  switch (start.outcome) {
    case 'ready':
      return launch(start, context);
    case 'incompatible': {
      const headline = `${start.message} The prompt to copy follows.`;
      return { data: start, report: { headline, blocks: block.verbatim(start.prompt) }, exitCode: 1 };
    }
    case 'deferred':
      if (!resuming.wait) return deferredResult(start);
      await waitForSource(start, context);
      return resumeFile(resuming, context);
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
  const isOver = (view: SessionView): boolean => view.session.activity === 'closed';
  const view = await terminalOf(context).interruptible((signal) =>
    waitForSession(file, (now) => isDueForHandoff(now) || isOver(now), signal),
  );
  if (isOver(view)) throw new SurfError('The session has ended. Nothing was started.');
  if (!claimAutomaticHandoff(view)) throw new SurfError('This session has been handed off already.');
}

/** The route that the options name, else the `usual` agent's, else the one that the user picks. */
async function chooseRoute(input: InputOf<typeof ROUTE>, terminal: Terminal, usual?: string): Promise<Route> {
  if (input.copy) return { way: 'copy', agent: input.agent };
  const agent = input.agent ?? usual ?? (await askForAgent(terminal));
  if (agent === undefined) return { way: 'copy' };
  return { agent, way: agentById(agent)?.launch?.threads && !input.plain ? 'thread' : 'terminal' };
}

/** Undefined to copy the prompt. */
async function askForAgent(terminal: Terminal): Promise<string | undefined> {
  const agents = [...new Set(installedRoutes().map(({ agent }) => agent))];
  if (!terminal.canAsk) {
    const installed = agents.length > 0 ? `Installed: ${agents.join(', ')}.` : 'None is installed.';
    throw new UsageError(`Name an agent with --agent. ${installed} For any other, --copy prints the prompt.`);
  }
  const choices = [...agents.map(agentName), 'Print the prompt, for any other agent'];
  const menu = choices.map((choice, index) => `  ${index + 1}. ${choice}`).join('\n');
  const index = Number(await terminal.ask(`${menu}\nResume in which?`)) - 1;
  if (choices[index] === undefined) throw new SurfError('No agent was chosen. Nothing was started.');
  return agents[index];
}
