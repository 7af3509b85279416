import type * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import type { Progress } from '../worker/protocol';
import { loadPage } from './page';

export interface InsightsPage {
  panel: vscode.WebviewPanel;
  /** Starts over. */
  scan(): void;
}

export function loadInsights(frame: Frame, panel: vscode.WebviewPanel): InsightsPage {
  const page = loadPage(frame.context, 'insights', panel, ({ type }) => (type === 'scan' ? void scan() : cancel()));
  let running: AbortController | undefined;

  function cancel(): void {
    running?.abort();
    page.show({ type: 'stopped', text: 'The scan was cancelled. What it has read makes the next one quicker.' });
  }

  async function scan(): Promise<void> {
    running?.abort();
    const { signal } = (running = new AbortController());
    const show: typeof page.show = (message) => void (signal.aborted || page.show(message));
    const onProgress = ({ message = '', fraction }: Progress): void =>
      show({ type: 'scanning', text: message, fraction: fraction ?? null });
    onProgress({ message: 'Looking for sessions…' });
    try {
      const insights = await frame.withControl(
        { signal, onProgress },
        'timeline.insights',
        workspaceRoots(),
        frame.editorHome,
      );
      show({ type: 'insights', insights });
    } catch (error) {
      show({ type: 'stopped', text: describeError(error) });
    }
  }

  panel.onDidDispose(() => running?.abort());
  return { panel, scan: () => void scan() };
}
