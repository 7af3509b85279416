import * as vscode from 'vscode';
import { pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';

const SCHEME = 'context-surf-resume';
const COPY = 'Copy';

/** The text opens read-only, so that closing it asks nothing. */
export function registerResume(frame: Frame): vscode.Disposable {
  let latest = { text: '', serial: 0 };

  async function resume(): Promise<void> {
    const folder = await pickFolder('Resume from Session Log');
    const { log, text } = await frame.inBackground('mode.resume', folder);
    if (!log) return tell({ text });
    latest = { text, serial: latest.serial + 1 };
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: SCHEME, path: 'Resume.txt', query: `${latest.serial}` }),
    );
    frame.quietly(async () => {
      const answer = await vscode.window.showInformationMessage('Send this text to your agent to carry on.', COPY);
      if (answer === COPY) await vscode.env.clipboard.writeText(text);
    });
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent: () => latest.text }),
    frame.displayCommand('resumeFromLog', resume),
  );
}
