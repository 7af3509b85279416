import { agentById } from '../../../agents/list';
import { SurfError } from '../../../base/errors';
import { plainText } from '../../../base/text';
import { loadHandoff } from '../../../handoff/load';
import type { Route } from '../../../transfer/clients';
import { agentName, launchWarning, STATE_WORDS, transferNotes } from '../../../transfer/describe';
import { waitForTurnEnd } from '../../../transfer/source';
import { runDestination, startTransfer, type Start, type Started } from '../../../transfer/start';
import type { Transfer } from '../../../transfer/transfer';
import { warn, type Call } from '../call';
import { canAsk, confirm } from '../confirm';
import { interruptible } from './interruptible';
import { routeOf } from './route';

export async function resume(call: Call): Promise<number> {
  // A file that cannot be read is refused before the user is asked for an agent.
  const { path } = loadHandoff(call.arguments[0] ?? '');
  return resumeFile(call, path, await routeOf(call));
}

export async function resumeFile(
  call: Call,
  file: string,
  route: Route,
  approval = call.text('approve'),
): Promise<number> {
  const isInteractive = canAsk() && process.stdout.isTTY === true && !call.flag('json');
  const request = { file, cwd: process.cwd(), route, isInteractive, approval };
  const start = await interruptible((signal) => startTransfer(request, signal));
  switch (start.outcome) {
    case 'ready':
      return enter(call, start);
    case 'incompatible':
      call.answer(start, `${start.message} The prompt to copy follows.\n\n${start.prompt}`);
      return 1;
    case 'deferred':
      return (await waitOrDefer(call, start)) ? resumeFile(call, file, route, approval) : 1;
    case 'review':
      return (await review(call, start)) ? resumeFile(call, file, route, start.approval) : 1;
  }
}

/** True once the source's turn has ended. */
export async function waitOrDefer(
  call: Call,
  { reasons, transcript }: { reasons: string[]; transcript: string },
): Promise<boolean> {
  const why = `handoff-deferred: in the source, ${reasons.join('; ')}.`;
  if (!call.flag('wait')) {
    call.answer({ outcome: 'deferred', reasons }, `${why} Nothing was started. Add --wait to go on at the turn's end.`);
    return false;
  }
  warn(`${why} Waiting for the turn's end.`);
  await interruptible((signal) => waitForTurnEnd(transcript, signal));
  return true;
}

async function review(call: Call, start: Extract<Start, { outcome: 'review' }>): Promise<boolean> {
  const why = 'Context Surf did not write this handoff on this machine, and the agent will act on it.';
  if (!canAsk() || call.flag('json')) {
    call.answer(start, `${start.packet}\n\n${why} Nothing was started. To send it, add --approve ${start.approval}`);
    return false;
  }
  process.stderr.write(`${plainText(start.packet)}\n\n`);
  if (await confirm(`${why} Send it?`)) return true;
  throw new SurfError('Nothing was started.');
}

async function enter(call: Call, started: Started): Promise<number> {
  const { transfer, seed, client } = started;
  for (const warning of launchWarning(transfer)) warn(warning);
  if (!client) {
    call.answer({ outcome: 'copied', prompt: seed.prompt, transfer }, seed.prompt);
    warn(`Nothing was started. Paste this prompt into a fresh session in the same folder. Backup: ${transfer.backup}`);
    return 0;
  }
  warn(`Starting ${agentName(transfer.agent)} in ${client.cwd}. Backup: ${transfer.backup}`);
  const output = call.flag('json') ? 'stderr' : 'stdout';
  const ended = await interruptible(
    (signal) => runDestination(started, client, { signal, output }),
    seed.isInteractive,
  );
  call.answer({ outcome: ended.state, transfer: ended }, describeEnd(ended));
  return ended.state === 'verified' ? 0 : 1;
}

function describeEnd(transfer: Transfer): string {
  const { state, agent, destination } = transfer;
  const open = destination && agentById(agent)?.launch?.threads?.openCommand(destination.sessionId);
  return [
    state === 'verified' || state === 'regression' ? STATE_WORDS[state] : `Transfer: ${STATE_WORDS[state]}`,
    ...(destination ? [`Destination: ${agentName(agent)} session ${destination.sessionId}`] : []),
    ...transferNotes(transfer),
    ...(open ? [`To work there: ${open}`] : []),
    state === 'verified' ? 'The handoff is consumed.' : 'The handoff is still pending.',
  ].join('\n  ');
}
