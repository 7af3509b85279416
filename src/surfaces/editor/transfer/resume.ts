import * as vscode from 'vscode';
import { describeError, SurfError } from '../../../base/errors';
import type { Route } from '../../../transfer/clients';
import { agentName, describeThread, launchWarning } from '../../../transfer/describe';
import type { Start, Started } from '../../../transfer/start';
import { workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { saveEdits } from '../frame/handoffs';
import { confirm, tell } from '../frame/messages';
import { deliver } from './deliver';
import { folderFor } from './folder-for';
import type { Monitor } from './monitor';

export interface Errand {
  frame: Frame;
  monitor: Monitor;
  route: Route;
  /** Nobody asked, so it takes no focus and asks nothing. */
  isAutomatic?: boolean;
}

export async function resumeFile(errand: Errand, file: string, approval?: string): Promise<void> {
  const { frame, route } = errand;
  await saveEdits(file);
  const request = { file, cwd: await folderFor(file), route, isInteractive: true, reach: reachOf(route), approval };
  const start = await frame
    .withProgress('Preparing the handoff', 'transfer.start', request, frame.editorHome)
    .finally(() => frame.quietly(errand.monitor.refresh));
  switch (start.outcome) {
    case 'ready':
      return enter(errand, start);
    case 'incompatible': {
      const offers = [{ title: 'Copy the Prompt', command: 'contextSurf.copyHandoffPrompt', arguments: [file] }];
      return tell({ level: 'error', text: start.message, offers });
    }
    case 'deferred':
      await waitForSource(errand, start);
      return resumeFile(errand, file, approval);
    case 'review':
      await review(start, route);
      return resumeFile(errand, file, start.approval);
  }
}

/** A chat or a panel works in the window's folders, where a terminal can be put anywhere. */
function reachOf({ way }: Route): string[] | undefined {
  return way === 'chat' ? workspaceRoots() : way === 'panel' ? workspaceRoots().slice(0, 1) : undefined;
}

/** Returns at the end of the source's turn, or ends the command. */
export async function waitForSource(
  { frame, isAutomatic }: Errand,
  { reasons, transcript }: Extract<Start, { outcome: 'deferred' }>,
): Promise<void> {
  const why = `In the source, ${reasons.join('; ')}.`;
  if (!isAutomatic && !(await confirm('The handoff is deferred.', why, "Wait for the Turn's End"))) throw declined();
  await frame.withProgress(`Waiting for the turn's end. ${why}`, 'transfer.wait', transcript);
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

async function enter({ frame, monitor, isAutomatic }: Errand, started: Started): Promise<void> {
  const { root, transfer } = started;
  const options = { takesFocus: !isAutomatic, extensionUri: frame.context.extensionUri };
  const { said, ending } = await deliver(started, options).catch(async (error: unknown) => {
    await frame.inBackground('transfer.end', root, transfer.key, { isFault: true, cause: describeError(error) });
    await monitor.refresh();
    throw new SurfError(`${describeError(error)} The handoff is still pending.`, { cause: error });
  });
  await frame.inBackground('transfer.markStarted', root, transfer.key);
  const warnings = launchWarning(transfer);
  const lines = [
    ...(isAutomatic ? ['Handed off under your standing authorization.'] : []),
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
    frame.quietly(async () => {
      await frame.inBackground('transfer.end', root, transfer.key, ended);
      await monitor.refresh();
    }),
  );
}
