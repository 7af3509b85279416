// The Insights tab.
import * as vscode from 'vscode';
import { describeError } from '../../base/errors';
import type { Host } from './host';
import { loadPage, onRestored, openTab } from './webviews';
import type { Progress } from './worker/serve-jobs';

interface InsightsPage {
  panel: vscode.WebviewPanel;
  /** Starts over. */
  scan(): void;
}

export function registerInsights(host: Host): vscode.Disposable {
  let insights: InsightsPage | undefined;

  function adoptInsights(panel: vscode.WebviewPanel): InsightsPage {
    const page = (insights = loadInsights(host, panel));
    panel.onDidDispose(() => insights === page && (insights = undefined));
    return page;
  }

  function showInsights(): void {
    const page = insights ?? adoptInsights(openTab('insights', 'Insights'));
    page.panel.reveal();
    page.scan();
  }

  return vscode.Disposable.from(
    { dispose: () => void insights?.panel.dispose() },
    onRestored('insights', (panel) => adoptInsights(panel).scan()),
    host.displayCommand('showInsights', showInsights),
  );
}

function loadInsights(host: Host, panel: vscode.WebviewPanel): InsightsPage {
  const page = loadPage(host.context, 'insights', panel, (message) => {
    if (message.type === 'scan') void scan();
    if (message.type === 'cancel') cancel();
    if (message.type === 'session') void vscode.commands.executeCommand('contextSurf.showTimeline', message.key);
  });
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
      const { data: insights } = await host.runAction('insights', {}, { control: { signal, onProgress } });
      show({ type: 'insights', insights });
    } catch (error) {
      show({ type: 'stopped', text: describeError(error) });
    }
  }

  panel.onDidDispose(() => running?.abort());
  return { panel, scan: () => void scan() };
}
