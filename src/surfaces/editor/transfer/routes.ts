import * as vscode from 'vscode';
import { LAUNCHES } from '../../../agents/launch-list';
import type { Route } from '../../../transfer/clients';
import { agentName } from '../../../transfer/describe';
import type { Way } from '../../../transfer/transfer';
import { orCancel } from '../frame/commands';
import type { Frame } from '../frame/frame';

export const COPY: Route = { way: 'copy' };

const LOOKS: Record<Way, { icon: string; where: string }> = {
  thread: { icon: 'pin', where: 'a titled and pinned thread, opened in a terminal' },
  terminal: { icon: 'terminal', where: 'in a terminal' },
  chat: { icon: 'comment-discussion', where: 'in the Chat view' },
  panel: { icon: 'window', where: 'in its panel, where you send the prompt' },
  copy: { icon: 'copy', where: 'for any other agent; nothing is started' },
};

/** The ways that can start a session here, with those of the `usual` agent first. */
export async function availableRoutes({ inBackground }: Frame, usual: string | null | undefined): Promise<Route[]> {
  const [programs, isChatUsable] = await Promise.all([inBackground('transfer.routes'), hasChat()]);
  const inEditor = [...LAUNCHES].flatMap(([agent, { chat, panel }]): Route[] => {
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

export async function pickRoute(frame: Frame, usual: string | null | undefined, title: string): Promise<Route> {
  const items = [...(await availableRoutes(frame, usual)), COPY].map((route) => ({
    label: `$(${LOOKS[route.way].icon}) ${route.way === 'copy' ? 'Copy the prompt' : agentName(route.agent)}`,
    description: LOOKS[route.way].where,
    route,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Where should the work go on?' }))
    .route;
}
