// The ways into a fresh session that this window has, and the question which one to take.
import * as vscode from 'vscode';
import { AGENTS } from '../../../agents/list';
import type { MissingProgram, Route } from '../../../transfer/clients';
import { agentName } from '../../../transfer/describe';
import type { Way } from '../../../transfer/transfer';
import { orCancel } from '../commands';
import { asLabel } from '../display';
import type { Host } from '../host';

export const COPY: Route = { way: 'copy' };

const LOOKS: Record<Way, { icon: string; where: string }> = {
  thread: { icon: 'pin', where: 'in a terminal, as a titled and pinned thread' },
  terminal: { icon: 'terminal', where: 'in a terminal' },
  chat: { icon: 'comment-discussion', where: 'in the Chat view' },
  panel: { icon: 'window', where: 'in its panel, where you press Send' },
  copy: { icon: 'copy', where: 'to paste into any agent yourself' },
};

interface Origin {
  /** The session's title or the handoff's task, in quotes. */
  name: string;
  agent?: string | null;
  isAtLimit: boolean;
}

/** The ways that can start a session here, with those of the `usual` agent first. */
export async function availableRoutes({ inBackground }: Host, usual: string | null | undefined): Promise<Route[]> {
  const [programs, isChatUsable] = await Promise.all([inBackground('transfer.routes'), hasChat()]);
  const inEditor = AGENTS.flatMap(({ id: agent, launch: { chat, panel } = {} }): Route[] => {
    if (chat && isChatUsable) return [{ agent, way: 'chat' }];
    const isHere =
      panel && (panel.builtInto === vscode.env.uriScheme || vscode.extensions.getExtension(panel.extension));
    return isHere ? [{ agent, way: 'panel' }] : [];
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

/** The old session's agent comes first, or last while it is at its usage limit. */
export async function pickRoute(host: Host, origin: Origin, title: string): Promise<Route> {
  const [routes, missing] = await Promise.all([
    availableRoutes(host, origin.agent),
    host.inBackground('transfer.missingPrograms'),
  ]);
  const spent = routes.filter(({ agent }) => origin.isAtLimit && agent === origin.agent);
  const ways = [...routes.filter((route) => !spent.includes(route)), COPY, ...spent].map((route) => ({
    label: `$(${LOOKS[route.way].icon}) ${route.way === 'copy' ? 'Copy the handoff' : agentName(route.agent)}`,
    description: spent.includes(route) ? `${LOOKS[route.way].where}; at its usage limit` : LOOKS[route.way].where,
    route,
  }));
  const items: (vscode.QuickPickItem & { route?: Route })[] = [...ways, ...whyNotOffered(missing)];
  const placeHolder =
    routes.length > 0
      ? 'Where should the fresh session start?'
      : 'No agent can be started from here. Copy the handoff.';
  const { route } = orCancel(
    await vscode.window.showQuickPick(items, { title: asLabel(`${title}: ${origin.name}`), placeHolder }),
  );
  if (!route) await vscode.commands.executeCommand('workbench.action.openSettings', 'contextSurf.agents.programs');
  return orCancel(route);
}

function whyNotOffered(missing: MissingProgram[]): vscode.QuickPickItem[] {
  if (missing.length === 0) return [];
  const programs = missing.map(({ program }) => program).join(', ');
  return [
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    {
      label: `$(gear) No terminal program found for ${missing.map(({ agent }) => agentName(agent)).join(', ')}`,
      detail: asLabel(`Not on this editor's PATH: ${programs}. Choose this to set a path.`),
    },
  ];
}
