// Starts a transfer: picks the route, prepares the handoff, and delivers its prompt.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Seed } from '../../../agents/agent';
import { agentById, AGENTS } from '../../../agents/list';
import { describeError, SurfError } from '../../../base/errors';
import { SECOND } from '../../../base/time';
import type { Changes } from '../../../handoff/compare';
import type { SessionView } from '../../../health/session-view';
import type { Route } from '../../../transfer/clients';
import { agentName, describeChanges, describeThread, launchWarning } from '../../../transfer/describe';
import type { Start, Started, StartRequest } from '../../../transfer/start';
import { isDueForHandoff, type Way } from '../../../transfer/transfer';
import { orCancel } from '../commands';
import { reviewIfSet } from '../handoffs/commands';
import type { Host } from '../host';
import { confirm, tell } from '../notifications';
import { pickFolder } from '../pickers';
import { rootOf, saveEdits, workspaceRoots } from '../workspace';
import type { TransferMonitor } from './monitor';
import { runInTerminal, type Running, type TerminalOptions } from './terminal';

export const COPY: Route = { way: 'copy' };

const LOOKS: Record<Way, { icon: string; where: string }> = {
  thread: { icon: 'pin', where: 'a titled and pinned thread, opened in a terminal' },
  terminal: { icon: 'terminal', where: 'in a terminal' },
  chat: { icon: 'comment-discussion', where: 'in the Chat view' },
  panel: { icon: 'window', where: 'in its panel, where you send the prompt' },
  copy: { icon: 'copy', where: 'for any other agent; nothing is started' },
};

/** Without a participant to answer it, the Chat view's command never resolves. */
const CHAT_PATIENCE = 5 * SECOND;
/** An internal command of editors that have the Copilot harness. It opens a session there, and sends the prompt. */
const NEW_COPILOT_SESSION = 'workbench.action.chat.openNewSessionSidebar.agent-host-copilotcli';

interface TransferContext {
  host: Host;
  monitor: TransferMonitor;
  route: Route;
  /** Nobody asked, so it takes no focus and asks nothing. */
  isAutomatic?: boolean;
}

/** The rest is there where the destination has a program. */
export interface Delivery extends Partial<Running> {
  /** What happened, for the user. */
  said: string;
}

interface SourceAgent {
  agent?: string | null;
  isAtLimit: boolean;
}

/** What the user has agreed to so far. */
type Consent = Pick<StartRequest, 'approval' | 'accepts'>;

export async function handOff(context: TransferContext, view: SessionView): Promise<void> {
  const { host } = context;
  const written = await host.inBackground('transfer.write', view.file, view.root ?? (await pickFolder('Hand Off Now')));
  if (written.outcome === 'deferred') {
    await waitForSource(context, written);
    return handOff(context, view);
  }
  if (written.warnings.length > 0) tell({ level: 'warning', text: written.warnings.join(' ') });
  await host.handoffs.reload();
  await reviewIfSet(host, written.path);
  await resumeFile(context, written.path, { accepts: 'changes' });
}

/** With the standing authorization, a session that is ready goes to a fresh one of the same agent. */
export async function handOffIfDue(host: Host, monitor: TransferMonitor, view: SessionView): Promise<void> {
  if (!isDueForHandoff(view) || !(await host.inBackground('transfer.claimAutomatic', view))) return;
  const offers = [{ title: 'Hand Off Now', command: 'contextSurf.handOffNow', arguments: [view.key] }];
  const giveUp = (cause: string): void =>
    tell({ level: 'warning', text: `"${view.title}" was not handed off. ${cause}`, offers });
  const [route] = await availableRoutes(host, view.agent);
  if (route?.agent !== view.agent) return giveUp(`${view.agentName} cannot be started from here.`);
  await handOff({ host, monitor, route, isAutomatic: true }, view).catch((error: unknown) =>
    giveUp(describeError(error)),
  );
}

export async function resumeFile(context: TransferContext, file: string, consent: Consent = {}): Promise<void> {
  const { host, route } = context;
  await saveEdits(file);
  const request = { file, cwd: await folderFor(file), route, isInteractive: true, reach: reachOf(route), ...consent };
  const start = await host
    .withProgress('Preparing the handoff', 'transfer.start', request, host.editorHome)
    .finally(() => host.quietly(context.monitor.refresh));
  switch (start.outcome) {
    case 'ready':
      return launch(context, start);
    case 'incompatible': {
      const offers = [{ title: 'Copy the Prompt', command: 'contextSurf.copyHandoffPrompt', arguments: [file] }];
      return tell({ level: 'error', text: start.message, offers });
    }
    case 'deferred':
      await waitForSource(context, start);
      return resumeFile(context, file, consent);
    case 'changed':
      return resumeFile(context, file, { ...consent, accepts: await askAboutChanges(context, start) });
    case 'review':
      await review(start, route);
      return resumeFile(context, file, { ...consent, approval: start.approval });
  }
}

/** A chat or a panel works in the window's folders, where a terminal can be put anywhere. */
function reachOf({ way }: Route): string[] | undefined {
  return way === 'chat' ? workspaceRoots() : way === 'panel' ? workspaceRoots().slice(0, 1) : undefined;
}

/** Returns at the end of the source's turn, or ends the command. */
async function waitForSource(
  { host, isAutomatic }: TransferContext,
  { reasons, transcript }: Extract<Start, { outcome: 'deferred' }>,
): Promise<void> {
  const why = `In the source, ${reasons.join('; ')}.`;
  if (!isAutomatic && !(await confirm('The handoff is deferred.', why, "Wait for the Turn's End"))) throw declined();
  await host.withProgress(`Waiting for the turn's end. ${why}`, 'transfer.wait', transcript);
}

/** Returns what the user accepts, or ends the command. */
async function askAboutChanges({ isAutomatic }: TransferContext, changes: Changes): Promise<Consent['accepts']> {
  const { headline, lines } = describeChanges(changes);
  if (isAutomatic) throw new SurfError([headline, ...lines].join(' '));
  const isLoss = changes.lost.length > 0;
  const [advice, button] = isLoss
    ? [
        'Restore the work and resume again, or go on without it: the handoff then says what is lost.',
        'Go On Without It',
      ]
    : ['The handoff is brought up to date first, and keeps your edits.', 'Update and Resume'];
  const show = isLoss ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const detail = [...lines, '', advice].join('\n');
  if ((await show(headline, { modal: true, detail }, button)) !== button) throw declined();
  return isLoss ? 'loss' : 'changes';
}

async function review({ packet }: Extract<Start, { outcome: 'review' }>, { agent }: Route): Promise<void> {
  const scheme = `context-surf-review-${crypto.randomUUID()}`;
  const provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    provideTextDocumentContent: () => packet,
  });
  try {
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme, path: '/Packet to send.md' }), { preview: true });
    // Not a modal dialog, behind which the packet could not be scrolled.
    const question = `Context Surf did not write this handoff on this machine, and ${agentName(agent)} will act on it. Read the packet first.`;
    if ((await vscode.window.showWarningMessage(question, 'Send', 'Cancel')) !== 'Send') throw declined();
  } finally {
    provider.dispose();
  }
}

function declined(): Error {
  tell({ text: 'Nothing was started.' });
  return new vscode.CancellationError();
}

async function launch({ host, monitor, isAutomatic }: TransferContext, started: Started): Promise<void> {
  const { root, transfer } = started;
  const options = { takesFocus: !isAutomatic, extensionUri: host.context.extensionUri };
  const { said, ending, processId } = await deliver(started, options).catch(async (error: unknown) => {
    await host.inBackground('transfer.end', root, transfer.key, { isFault: true, cause: describeError(error) });
    await monitor.refresh();
    throw new SurfError(`${describeError(error)} The handoff is still pending.`, { cause: error });
  });
  await host.inBackground('transfer.markStarted', root, transfer.key, await processId);
  const warnings = launchWarning(transfer);
  const lines = [
    ...(isAutomatic ? ['Handed off under your standing authorization.'] : []),
    ...(started.accepted.length > 0 ? ['Brought the handoff up to date.'] : []),
    said,
    ...warnings,
    ...(transfer.thread ? [describeThread(transfer.thread)] : []),
    `Backup: ${transfer.backup}`,
  ];
  tell({
    text: lines.join(' '),
    level: warnings.length > 0 || transfer.thread?.doubts.length ? 'warning' : 'information',
  });
  await monitor.refresh();
  void ending?.then((ended) =>
    host.quietly(async () => {
      await host.inBackground('transfer.end', root, transfer.key, ended);
      await monitor.refresh();
    }),
  );
}

/** The folder that a command about this handoff runs in. A worktree's own handoffs may lie outside the window. */
export async function folderFor(file: string): Promise<string> {
  const holder = /[\\/]\.context-surfing$/.test(dirname(file)) ? dirname(dirname(file)) : undefined;
  return holder ?? rootOf(file) ?? pickFolder('Which folder is this handoff for?');
}

/** The ways that can start a session here, with those of the `usual` agent first. */
async function availableRoutes({ inBackground }: Host, usual: string | null | undefined): Promise<Route[]> {
  const [programs, isChatUsable] = await Promise.all([inBackground('transfer.routes'), hasChat()]);
  const inEditor = AGENTS.flatMap(({ id: agent, launch: { chat, panel } = {} }): Route[] => {
    if (chat && isChatUsable) return [{ agent, way: 'chat' }];
    return panel && vscode.extensions.getExtension(panel.extension) ? [{ agent, way: 'panel' }] : [];
  });
  return [...programs, ...inEditor].sort(
    (first, second) => Number(second.agent === usual) - Number(first.agent === usual),
  );
}

/** A fork may lack the Chat view, and Copilot offers no model before it has woken. */
async function hasChat(): Promise<boolean> {
  if (!(await vscode.commands.getCommands()).includes('workbench.action.chat.newChat')) return false;
  return (
    vscode.extensions.getExtension('GitHub.copilot-chat') !== undefined ||
    (await vscode.lm.selectChatModels()).length > 0
  );
}

/** The source's agent comes first, or last while it is at its usage limit. */
export async function pickRoute(host: Host, source: SourceAgent, title: string): Promise<Route> {
  const routes = await availableRoutes(host, source.agent);
  const spent = routes.filter(({ agent }) => source.isAtLimit && agent === source.agent);
  const items = [...routes.filter((route) => !spent.includes(route)), COPY, ...spent].map((route) => ({
    label: `$(${LOOKS[route.way].icon}) ${route.way === 'copy' ? 'Copy the prompt' : agentName(route.agent)}`,
    description: spent.includes(route) ? `${LOOKS[route.way].where}; at its usage limit` : LOOKS[route.way].where,
    route,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Where should the work go on?' }))
    .route;
}

/** Puts the prompt where the transfer's way says. */
export async function deliver(
  { transfer, seed, client }: Started,
  options: Omit<TerminalOptions, 'name' | 'title'>,
): Promise<Delivery> {
  const name = agentName(transfer.agent);
  const panel = agentById(transfer.agent)?.launch?.panel;
  if (client)
    return {
      said: `Started ${name} in a terminal.`,
      ...runInTerminal(client, { ...options, name, title: seed.title }),
    };
  if (transfer.way === 'chat') {
    await inChat(seed);
    return { said: 'Sent the packet to a new chat.' };
  }
  if (transfer.way === 'panel' && panel) {
    await openInExtension(panel.extension, panel.path, `${panel.parameter}=${encodeURIComponent(seed.prompt)}`);
    const model = seed.model ? `, after choosing the model ${seed.model}` : '';
    return { said: `Opened a new ${name} tab with the prompt filled in. Send it there${model}.` };
  }
  await vscode.env.clipboard.writeText(seed.prompt);
  return { said: 'Copied the prompt. Nothing was started: paste it into a fresh session in the same folder.' };
}

async function inChat({ prompt, model }: Seed): Promise<void> {
  // The command fails on a model that is no longer offered.
  const [chosen] = model === null ? [] : await vscode.lm.selectChatModels({ id: model });
  const modelSelector = chosen && { id: chosen.id, vendor: chosen.vendor };
  const send = (command: string, options: object): Promise<unknown> =>
    Promise.race([
      vscode.commands.executeCommand(command, options),
      new Promise((resolve) => setTimeout(resolve, CHAT_PATIENCE)),
    ]);
  // It takes no model, and a chosen one comes from a source in the Local harness.
  if (!chosen && (await vscode.commands.getCommands()).includes(NEW_COPILOT_SESSION))
    return void (await send(NEW_COPILOT_SESSION, { prompt }));
  await vscode.commands.executeCommand('workbench.action.chat.open');
  await vscode.commands.executeCommand('workbench.action.chat.newChat');
  await send('workbench.action.chat.open', { query: prompt, mode: 'agent', modelSelector });
}

/** The editor hands its own scheme to the extension's URI handler. Given in parts, the query is not decoded on the way. */
export async function openInExtension(extension: string, path: string, query = ''): Promise<void> {
  const uri = vscode.Uri.from({ scheme: vscode.env.uriScheme, authority: extension, path, query });
  if (!(await vscode.env.openExternal(uri))) throw new SurfError(`The extension ${extension} was not opened.`);
}
