import * as vscode from 'vscode';
import type { Seed } from '../../../agents/launch';
import { LAUNCHES } from '../../../agents/launch-list';
import { SurfError } from '../../../base/errors';
import { SECOND } from '../../../base/time';
import { agentName } from '../../../transfer/describe';
import type { Started } from '../../../transfer/start';
import { endingOf, type Ending } from '../../../transfer/transfer';
import { runInTerminal, type TerminalOptions } from './terminal';

/** Without a participant to answer it, the Chat view's command never resolves. */
const CHAT_PATIENCE = 5 * SECOND;

export interface Delivery {
  /** What happened, for the user. */
  said: string;
  /** Resolves when the destination's program ends, where it has one. */
  ending?: Promise<Ending>;
}

/** Puts the prompt where the transfer's way says. */
export async function deliver(
  { transfer, seed, entrance }: Started,
  options: Omit<TerminalOptions, 'title'>,
): Promise<Delivery> {
  const name = agentName(transfer.agent);
  const panel = LAUNCHES.get(transfer.agent ?? '')?.panel;
  if (entrance) {
    const exit = runInTerminal(entrance, { ...options, title: seed.title });
    return { said: `Started ${name} in a terminal.`, ending: exit.then((code) => endingOf(name, code)) };
  }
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
  await vscode.commands.executeCommand('workbench.action.chat.open');
  await vscode.commands.executeCommand('workbench.action.chat.newChat');
  await Promise.race([
    vscode.commands.executeCommand('workbench.action.chat.open', { query: prompt, mode: 'agent', modelSelector }),
    new Promise((resolve) => setTimeout(resolve, CHAT_PATIENCE)),
  ]);
}

/** The editor hands its own scheme to the extension's URI handler. Given in parts, the query is not decoded on the way. */
export async function openInExtension(extension: string, path: string, query = ''): Promise<void> {
  const uri = vscode.Uri.from({ scheme: vscode.env.uriScheme, authority: extension, path, query });
  if (!(await vscode.env.openExternal(uri))) throw new SurfError(`The extension ${extension} was not opened.`);
}
