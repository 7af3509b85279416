import * as vscode from 'vscode';
import { asObject, asString } from '../../../base/json';
import { clip } from '../../../base/text';
import type { Frame } from '../frame/frame';
import { pickSession } from '../frame/pick-session';
import { orStandIn } from '../frame/stand-in';
import { loadInsights, type InsightsPage } from './insights';
import { followSession } from './live-timeline';
import { openTab } from './page';

export function registerTimeline(frame: Frame): vscode.Disposable {
  const timelines = new Map<string, vscode.WebviewPanel>();
  let insights: InsightsPage | undefined;

  function adoptTimeline(key: string, panel: vscode.WebviewPanel): void {
    timelines.set(key, panel);
    panel.onDidDispose(() => timelines.get(key) === panel && timelines.delete(key));
    followSession(frame, key, panel);
  }

  function adoptInsights(panel: vscode.WebviewPanel): InsightsPage {
    const page = (insights = loadInsights(frame, panel));
    panel.onDidDispose(() => insights === page && (insights = undefined));
    return page;
  }

  async function showTimeline(argument: unknown): Promise<void> {
    const { key, title } = await pickSession(frame.sessions, argument, 'Show Timeline');
    const open = timelines.get(key);
    if (open) open.reveal();
    else adoptTimeline(key, openTab('timeline', `Timeline: ${clip(title, 28)}`));
  }

  function showInsights(): void {
    const page = insights ?? adoptInsights(openTab('insights', 'Insights'));
    page.panel.reveal();
    page.scan();
  }

  function closePages(): void {
    for (const panel of [...timelines.values(), insights?.panel]) panel?.dispose();
  }

  return vscode.Disposable.from(
    { dispose: closePages },
    onRestored('timeline', (panel, state) => {
      const key = asString(asObject(state).sessionKey);
      if (key === undefined) panel.dispose();
      else adoptTimeline(key, panel);
    }),
    onRestored('insights', (panel) => adoptInsights(panel).scan()),
    frame.displayCommand('showTimeline', (argument) => orStandIn(frame, 'timeline', () => showTimeline(argument))),
    frame.displayCommand('showInsights', showInsights),
    frame.slots.statusMenu.add(() => [{ title: '$(graph-line) Show Timeline', command: 'contextSurf.showTimeline' }]),
  );
}

/** `restore` runs when a tab from before a reload is first shown, with what its page had kept. */
function onRestored(kind: string, restore: (panel: vscode.WebviewPanel, state: unknown) => void): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(`contextSurf.${kind}`, {
    deserializeWebviewPanel: (panel, state) => Promise.resolve(restore(panel, state)),
  });
}
