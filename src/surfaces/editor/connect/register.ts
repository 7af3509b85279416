import * as vscode from 'vscode';
import { counted } from '../../../base/text';
import { createPage, offerButton, type Page } from '../anchor/report/page';
import { pickFolder, workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import { pickSession } from '../frame/pick-session';
import { connect, disconnect } from './agents';
import { registerCommandLine } from './command-line';

export function registerConnect(frame: Frame): vscode.Disposable {
  const page = createPage(frame, 'connection');
  const refreshCopy = (): void =>
    frame.quietly(() => frame.inBackground('connect.refreshCopy', frame.context.extensionPath));
  if (vscode.workspace.isTrusted) refreshCopy();
  return vscode.Disposable.from(
    page,
    vscode.workspace.onDidGrantWorkspaceTrust(refreshCopy),
    registerCommandLine(frame),
    frame.command('connectAgents', () => connect(frame, page)),
    frame.command('disconnectAgents', () => disconnect(frame, page)),
    frame.displayCommand('doctor', () => doctor(frame, page)),
    frame.command('dismissReminder', (argument) => dismissReminder(frame, argument)),
    frame.slots.statusMenu.add(({ session }) =>
      session.compactionCount > 0
        ? [{ title: '$(bell-slash) Dismiss Reminder', command: 'contextSurf.dismissReminder' }]
        : [],
    ),
  );
}

async function doctor({ inBackground, context }: Frame, page: Page): Promise<void> {
  const root = workspaceRoots().length > 0 ? await pickFolder('Doctor') : null;
  const { agents, problems, text } = await inBackground('connect.diagnose', context.extensionPath, root);
  const { length } = [...problems, ...agents.flatMap((agent) => agent.problems)];
  page.show({
    title: 'Doctor',
    subject: root ?? undefined,
    paragraphs: [length === 0 ? 'No problem was found.' : `Found ${counted(length, 'problem')}.`],
    buttons: [
      { title: 'Connect Agents', command: 'contextSurf.connectAgents' },
      { title: 'Check Again', command: 'contextSurf.doctor' },
    ].map(offerButton),
    text,
  });
}

async function dismissReminder({ sessions, inBackground }: Frame, argument: unknown): Promise<void> {
  const view = await pickSession(sessions, argument, 'Dismiss Reminder');
  const wasThere = await inBackground('connect.dismissReminder', view);
  tell({
    text: wasThere
      ? `Dismissed the reminder in "${view.title}" until its next compaction.`
      : `"${view.title}" has no reminder to dismiss.`,
  });
}
