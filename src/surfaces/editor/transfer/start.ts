// Starts a transfer: prepares the handoff, asks what must be asked, and delivers its prompt.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { block } from '../../../actions/report';
import type { Seed } from '../../../agents/agent';
import { agentById } from '../../../agents/list';
import { describeError, SurfError } from '../../../base/errors';
import { SECOND } from '../../../base/time';
import type { Changes } from '../../../handoff/compare';
import type { SessionView } from '../../../health/session-view';
import type { Route } from '../../../transfer/clients';
import { agentName } from '../../../transfer/describe';
import { inPlainWords, quotedName, throwInPlainWords, warningsOf } from '../../../transfer/plain-words';
import type { Start, Started, StartRequest } from '../../../transfer/start';
import { isDueForHandoff } from '../../../transfer/transfer';
import { asLabel } from '../display';
import { reviewIfSet } from '../handoffs/commands';
import { nameOfHandoff } from '../handoffs/plain-commands';
import type { Host } from '../host';
import { confirm, tell } from '../notifications';
import { pickFolder } from '../pickers';
import type { ReportPage } from '../webviews';
import { rootOf, saveEdits, workspaceRoots } from '../workspace';
import { nameOfTransfer, type TransferMonitor } from './monitor';
import { availableRoutes, COPY } from './routes';
import { runInTerminal, type Running, type TerminalOptions } from './terminal';

/** Without a participant to answer it, the Chat view's command never resolves. */
const CHAT_PATIENCE = 5 * SECOND;
/** An internal command of editors that have the Copilot harness. It opens a session there, and sends the prompt. */
const NEW_COPILOT_SESSION = 'workbench.action.chat.openNewSessionSidebar.agent-host-copilotcli';

export interface TransferTools {
  host: Host;
  monitor: TransferMonitor;
  /** Where a handoff is read before it is sent. */
  page: ReportPage;
}

interface TransferContext extends TransferTools {
  route: Route;
  /** Nobody asked, so it takes no focus and asks nothing. */
  isAutomatic?: boolean;
}

/** The rest is there where the destination has a program. */
interface Delivery extends Partial<Running> {
  /** What happened, for the user. */
  said: string;
}

/** What the user has agreed to so far. */
type Consent = Pick<StartRequest, 'approval' | 'accepts'>;

export async function handOff(context: TransferContext, view: SessionView): Promise<void> {
  const { host } = context;
  const name = quotedName(view.title);
  const written = await host
    .inBackground('transfer.write', view.file, view.root ?? (await pickFolder('Hand Off Now')))
    .catch((error: unknown) => throwInPlainWords(error, name));
  if (written.outcome === 'deferred') {
    await waitForSource(context, written, name);
    return handOff(context, view);
  }
  if (written.warnings.length > 0)
    tell({
      level: 'warning',
      text: [`Wrote the handoff of ${name}.`, ...written.warnings].join(' '),
    });
  await host.handoffs.reload();
  await reviewIfSet(host, written.path);
  await resumeFile(context, written.path, { accepts: 'changes' });
}

/** With the standing authorization, a session that is ready goes to a fresh one of the same agent. */
export async function handOffIfDue(tools: TransferTools, view: SessionView): Promise<void> {
  const { host } = tools;
  if (!isDueForHandoff(view) || !(await host.inBackground('transfer.claimAutomatic', view))) return;
  const offers = [{ title: 'Hand Off Now', command: 'contextSurf.handOffNow', arguments: [view.key] }];
  const giveUp = (cause: string): void =>
    tell({ level: 'warning', text: `${quotedName(view.title)} was not handed off. ${inPlainWords(cause)}`, offers });
  const [route] = await availableRoutes(host, view.agent);
  if (route?.agent !== view.agent) return giveUp(`${view.agentName} cannot be started from here.`);
  await handOff({ ...tools, route, isAutomatic: true }, view).catch((error: unknown) => giveUp(describeError(error)));
}

export async function resumeFile(context: TransferContext, file: string, consent: Consent = {}): Promise<void> {
  const { host, route } = context;
  const name = nameOfHandoff(host, file);
  await saveEdits(file);
  const request = { file, cwd: await folderFor(file), route, isInteractive: true, reach: reachOf(route), ...consent };
  const start = await host
    .withProgress(`Preparing the handoff of ${name}`, 'transfer.start', request, host.editorHome)
    .catch((error: unknown) => throwInPlainWords(error, name))
    .finally(() => host.quietly(context.monitor.refresh));
  switch (start.outcome) {
    case 'ready':
      return launch(context, start);
    case 'incompatible':
      if (context.isAutomatic) throw new SurfError(start.message);
      if (await confirm(`${name} cannot go on there.`, inPlainWords(start.message), 'Copy the Handoff'))
        await resumeFile({ ...context, route: COPY }, file);
      return;
    case 'deferred':
      await waitForSource(context, start, name);
      return resumeFile(context, file, consent);
    case 'changed':
      return resumeFile(context, file, { ...consent, accepts: await askAboutChanges(context, start, name) });
    case 'review':
      return showBeforeSending(context, file, start, consent);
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
  name: string,
): Promise<void> {
  const why = `In it, ${reasons.join('; ')}. A handoff that is sent now would miss the result.`;
  if (!isAutomatic && !(await confirm(`The session ${name} is still working.`, why, 'Hand Off When It Is Done')))
    throw new vscode.CancellationError();
  await host.withProgress(`Waiting for ${name} to end its turn`, 'transfer.wait', transcript);
}

/** Returns what the user accepts, or ends the command. */
async function askAboutChanges(
  { isAutomatic }: TransferContext,
  { lost, moved }: Changes,
  name: string,
): Promise<Consent['accepts']> {
  const isLoss = lost.length > 0;
  const lines = [...lost, ...moved].map(inPlainWords);
  const [headline, advice, button] = isLoss
    ? [
        `Work that the handoff of ${name} recorded is gone.`,
        'Restore the work and resume again, or go on without it: the handoff then says what is lost.',
        'Go On Without It',
      ]
    : [
        `Things have moved on since the handoff of ${name} was written.`,
        'The handoff is brought up to date first, and keeps your edits.',
        'Update and Resume',
      ];
  if (isAutomatic) throw new SurfError([headline, ...lines].join(' '));
  const show = isLoss ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const detail = [...lines, '', advice].join('\n');
  if ((await show(asLabel(headline), { modal: true, detail }, button)) !== button) throw new vscode.CancellationError();
  return isLoss ? 'loss' : 'changes';
}

/** The approval is of this very text, so a handoff that changes meanwhile is shown again. */
function showBeforeSending(
  context: TransferContext,
  file: string,
  { packet, approval }: Extract<Start, { outcome: 'review' }>,
  consent: Consent,
): void {
  const { host, page, route } = context;
  const agent = agentName(route.agent);
  function send(): Promise<void> {
    page.close();
    return resumeFile(context, file, { ...consent, approval });
  }
  const report = {
    title: 'Read this before you send it',
    lead: consent.approval && 'The handoff has changed since you read it, so nothing was sent.',
    headline: `This handoff comes from another person, tool or machine, and ${agent} will act on it. A fresh session gets exactly the text below. Closing this page sends nothing.`,
    blocks: block.verbatim(packet),
  };
  const buttons = [
    { title: `Send to ${agent}`, press: send },
    { title: 'Cancel', press: () => page.close() },
  ];
  page.show(report, { subject: `The handoff of ${nameOfHandoff(host, file)}`, buttons });
}

async function launch({ host, monitor, isAutomatic }: TransferContext, started: Started): Promise<void> {
  const { root, transfer } = started;
  const name = nameOfTransfer(host, transfer);
  const options = { takesFocus: !isAutomatic, extensionUri: host.context.extensionUri };
  const { said, ending, processId } = await deliver(started, name, options).catch(async (error: unknown) => {
    await host.inBackground('transfer.end', root, transfer.key, { isFault: true, cause: describeError(error) });
    await monitor.refresh();
    throw new SurfError(`The fresh session for ${name} did not start. ${describeError(error)}`, { cause: error });
  });
  await host.inBackground('transfer.markStarted', root, transfer.key, await processId);
  const warnings = warningsOf(transfer);
  const lines = [...(isAutomatic ? ['Handed off by itself, as your settings allow.'] : []), said, ...warnings];
  tell({ text: lines.join(' '), level: warnings.length > 0 ? 'warning' : 'information' });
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

/** Puts the prompt where the transfer's way says. */
async function deliver(
  { transfer, seed, client }: Started,
  work: string,
  options: Omit<TerminalOptions, 'name' | 'title'>,
): Promise<Delivery> {
  const name = agentName(transfer.agent);
  const panel = agentById(transfer.agent)?.launch?.panel;
  if (client)
    return {
      said: `Started ${name} in a terminal, with the handoff of ${work}.`,
      ...runInTerminal(client, { ...options, name, title: seed.title }),
    };
  if (transfer.way === 'chat') {
    await inChat(seed);
    return { said: `Sent the handoff of ${work} to a new chat.` };
  }
  if (transfer.way === 'panel' && panel) {
    await openInExtension(panel.extension, panel.path, `${panel.parameter}=${encodeURIComponent(seed.prompt)}`);
    const model = seed.model ? `, after choosing the model ${seed.model}` : '';
    return { said: `Opened a new ${name} tab with the handoff of ${work} filled in. Send it there${model}.` };
  }
  await vscode.env.clipboard.writeText(seed.prompt);
  return { said: `Copied the handoff of ${work}. Paste it into a fresh session in the same folder.` };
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
