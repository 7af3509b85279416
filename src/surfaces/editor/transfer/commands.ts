// The commands that start, verify, cancel and clean up transfers.
import * as vscode from 'vscode';
import type { Result } from '../../../actions/action';
import { commandOffer } from '../../../actions/report';
import { agentById } from '../../../agents/list';
import { SurfError } from '../../../base/errors';
import type { Archival } from '../../../transfer/archive';
import type { Route } from '../../../transfer/clients';
import { agentName } from '../../../transfer/describe';
import { canArchive, inPlainWords, quotedName } from '../../../transfer/plain-words';
import { chainThrough, isAtLimit, isUnderWay, type Transfer } from '../../../transfer/transfer';
import { showProgress } from '../commands';
import { offerDemo } from '../handoffs/commands';
import { nameOfHandoff, plainCommands } from '../handoffs/plain-commands';
import type { Host } from '../host';
import { confirm, tell } from '../notifications';
import { pickHandoff, pickSessionIfAny } from '../pickers';
import type { Row } from '../tree';
import { createReportPage } from '../webviews';
import { nameOfTransfer, type ListedTransfer, type TransferMonitor } from './monitor';
import { COPY, pickRoute } from './routes';
import { handOff, handOffIfDue, openInExtension, resumeFile, type TransferTools } from './start';
import { verify } from './verify';

/** Which transfers a command is for, and what it says where there is none. */
interface Wanted {
  title: string;
  fits: (transfer: Transfer) => boolean;
  none: string;
}

export function registerTransfer(host: Host, monitor: TransferMonitor): vscode.Disposable {
  const { handoffs, sessions, points } = host;
  const { command } = plainCommands(host);
  const tools = { host, monitor, page: createReportPage(host, 'handoff') };

  async function resume(argument: unknown, title: string, chosen?: Route): Promise<void> {
    const file = await pickHandoff(handoffs.pending, argument, title);
    const { agent, sessionId } = handoffs.all.find(({ path }) => path === file) ?? {};
    const isSpent = sessions.views.some((view) => view.id === sessionId && isAtLimit(view));
    const origin = { name: nameOfHandoff(host, file), agent, isAtLimit: isSpent };
    await resumeFile({ ...tools, route: chosen ?? (await pickRoute(host, origin, title)) }, file);
  }

  async function handOffNow(argument: unknown): Promise<void> {
    const view = await pickSessionIfAny(sessions, argument, 'Hand Off Now');
    if (!view) return void (await offerDemo());
    const origin = { name: quotedName(view.title), agent: view.agent, isAtLimit: isAtLimit(view) };
    await handOff({ ...tools, route: await pickRoute(host, origin, 'Hand Off Now') }, view);
  }

  return vscode.Disposable.from(
    tools.page,
    monitor.onDidChange(() => points.sessionRows.redraw()),
    command('resumeHandoff', (argument) => resume(argument, 'Resume Handoff')),
    command('copyHandoffPrompt', (argument) => resume(argument, 'Copy Handoff Prompt', COPY)),
    command('handOffNow', handOffNow),
    command('verifyHandoff', async (argument) =>
      verify(tools, await pickHandoff(handoffs.all, argument, 'Verify Handoff')),
    ),
    command('cancelTransfer', (argument) => cancel(tools, argument)),
    command('archiveSource', (argument) => archive(tools, argument)),
    command('removeBackup', (argument) => removeBackup(tools, argument)),
    command('showThread', (key) => showThread(monitor, key)),
    sessions.onDidAdvance(({ after }) => {
      if (vscode.workspace.isTrusted) host.quietly(() => handOffIfDue(tools, after));
    }),
    points.sessionRows.add(({ key }) => chainRows(monitor.transfers, key)),
  );
}

async function cancel(tools: TransferTools, argument: unknown): Promise<void> {
  const { host, monitor } = tools;
  const wanted = { title: 'Stop Waiting for Fresh Session', fits: isUnderWay, none: 'No fresh session is awaited.' };
  const transfer = await pickTransfer(tools, argument, wanted);
  const { data } = await host.runAction('handoff cancel', { file: transfer.file }, { root: transfer.root });
  await monitor.refresh();
  const text = `Stopped waiting for a fresh session to take over ${nameOfTransfer(host, transfer)}. No session was ended, and you can start again.`;
  if (data.transfer?.state !== 'verified') tell({ text });
}

async function archive(tools: TransferTools, argument: unknown): Promise<void> {
  const { host, monitor } = tools;
  const title = 'Archive Old Session';
  const none = 'There is no old session to archive. Only a Codex session can be, once a fresh one has taken over.';
  const transfer = await pickTransfer(tools, argument, { title, fits: canArchive, none });
  const { root, file, agent } = transfer;
  const name = nameOfTransfer(host, transfer);
  const run = (waiveVisibility: boolean): Promise<Result<Archival>> =>
    showProgress(`Archiving the old session ${name}`, (control) =>
      host.runAction('handoff archive-source', { file, waiveVisibility }, { root, control }),
    );
  let { data } = await run(false);
  const doubt = `The fresh ${agentName(agent)} session is not pinned under its title, so it may be hard to find later. Go on only if you can find it.`;
  const isWaived = data.needsWaiver && (await confirm(`Archive the old session ${name} anyway?`, doubt, 'Archive'));
  if (isWaived) ({ data } = await run(true));
  await monitor.refresh();
  if (data.archived) return tell({ text: `Archived the old session ${name}.` });
  if (data.needsWaiver) return;
  tell({ level: 'warning', text: [`${name} is still open.`, ...data.notes.map(inPlainWords)].join(' ') });
}

async function removeBackup(tools: TransferTools, argument: unknown): Promise<void> {
  const { host, monitor } = tools;
  const transfer = await pickTransfer(tools, argument, {
    title: 'Remove Handoff Backup',
    fits: ({ backup }) => backup !== null,
    none: 'There is no backup to remove. One is made when a handoff is sent.',
  });
  await host.runAction('handoff remove-backup', { file: transfer.file }, { root: transfer.root });
  await monitor.refresh();
  tell({ text: `Removed the backup of the text that was sent for ${nameOfTransfer(host, transfer)}.` });
}

async function showThread({ transfers }: TransferMonitor, key: unknown): Promise<void> {
  const { agent, destination } = transfers.find((transfer) => transfer.key === key) ?? {};
  const view = agentById(agent)?.launch?.threads?.view;
  if (view && destination) await openInExtension(view.extension, view.path(destination.sessionId));
}

async function pickTransfer(
  { host, monitor }: TransferTools,
  argument: unknown,
  { title, fits, none }: Wanted,
): Promise<ListedTransfer> {
  await monitor.refresh();
  const ofFile = (path: string): ListedTransfer | undefined => monitor.transfersOf(path).findLast(fits);
  const candidates = host.handoffs.all.filter(({ path }) => ofFile(path));
  const hasChoice = candidates.length > 0 || argument !== undefined;
  const transfer = hasChoice && ofFile(await pickHandoff(candidates, argument, title));
  if (!transfer) throw new SurfError(none);
  return transfer;
}

/** Below a session: the one that its work came from, and the one that it went to. */
function chainRows(all: Transfer[], sessionKey: string): Row[] {
  const chain = chainThrough(all, sessionKey);
  const place = chain.findIndex(({ key }) => key === sessionKey);
  const links = [
    { session: chain[place - 1], state: chain[place]?.state, words: 'Handoff came from', icon: 'arrow-left' },
    { session: chain[place + 1], state: chain[place + 1]?.state, words: 'Handoff went to', icon: 'arrow-right' },
  ];
  return links.flatMap(({ session, state, words, icon }): Row[] => {
    if (!session) return [];
    const command = commandOffer('Show Session', 'showTimeline', session.key);
    const row = {
      id: words,
      label: `${words} ${agentName(session.agent)}`,
      tooltip: 'Show that session',
      icon,
      command,
    };
    const failure = { label: 'The handoff was not taken over', icon: 'error', tone: 'error' } as const;
    return [state === 'regression' ? { ...row, ...failure } : row];
  });
}
