// Webview tabs: the scripted pages of a session, insights and a dialogue, and report pages.
import * as v from 'valibot';
import * as vscode from 'vscode';
import { offersOf, type Item, type Offer, type Report } from '../../actions/report';
import type { SessionView } from '../../health/session-view';
import type { Excerpt } from '../../recall/page-message';
import { FROM_PAGE, type FromPage, type ToInsights } from '../../timeline/messages';
import type { ToSession } from '../webview/session/messages';
import type { Commands } from './commands';
import { asLabel, nameOf } from './display';
import { accept, copyForAgent } from './notifications';
import { reportHtml, type Button } from './report-html';

interface Messages {
  session: ToSession;
  insights: ToInsights;
  dialogue: Excerpt;
}

export interface Page<Name extends keyof Messages> {
  panel: vscode.WebviewPanel;
  /** With `newPart`, only that is sent now. The whole is sent whenever the page loads. After the tab has closed, nothing is sent. */
  show(message: Messages[Name], newPart?: Messages[Name]): void;
}

/** An editor tab that shows one report at a time. Unlike a notification, it waits while the user is with the agent. */
export interface ReportPage extends vscode.Disposable {
  show(report: Report, options?: PageOptions): void;
  close(): void;
}

interface PageOptions {
  /** The session that the report is about, or else its `subject`. */
  view?: SessionView;
  subject?: string;
  /** These follow the report's own. */
  buttons?: Button[];
}

/** The editor brings a tab back after a reload only where its `kind` has a serializer. */
export function openTab(kind: 'timeline' | 'insights' | 'dialogue' | 'demo', title: string): vscode.WebviewPanel {
  const options = { enableFindWidget: kind === 'dialogue' };
  return vscode.window.createWebviewPanel(`contextSurf.${kind}`, asLabel(title), vscode.ViewColumn.Active, options);
}

/** `restore` runs when a tab from before a reload is first shown, with what its page had kept. */
export function onRestored(
  kind: string,
  restore: (panel: vscode.WebviewPanel, state: unknown) => void,
): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(`contextSurf.${kind}`, {
    deserializeWebviewPanel: (panel, state) => Promise.resolve(restore(panel, state)),
  });
}

/** Fills a tab, new or restored, with the page that `src/surfaces/webview/<name>` draws. */
export function loadPage<Name extends keyof Messages>(
  { extensionUri }: vscode.ExtensionContext,
  name: Name,
  panel: vscode.WebviewPanel,
  hear?: (message: FromPage) => void,
): Page<Name> {
  const media = vscode.Uri.joinPath(extensionUri, 'media');
  const bundle = vscode.Uri.joinPath(extensionUri, 'dist', 'webview', name);
  const { webview } = panel;
  // A restored tab has the folders of the version that opened it.
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [media, bundle] };
  let latest: Messages[Name] | undefined;
  let isOpen = true;
  const send = (message = latest): void => void (isOpen && message && panel.visible && webview.postMessage(message));
  panel.iconPath = vscode.Uri.joinPath(media, 'icon.svg');
  panel.onDidDispose(() => (isOpen = false));
  // A page that was hidden only for a moment does not load again, and would have missed what came meanwhile.
  panel.onDidChangeViewState(() => send());
  webview.onDidReceiveMessage((message: unknown) => {
    if (!v.is(FROM_PAGE, message)) return;
    if (message.type === 'ready') send();
    else hear?.(message);
  });
  webview.html = shell(webview, vscode.Uri.joinPath(media, 'pages.css'), vscode.Uri.joinPath(bundle, 'main.js'));
  return {
    panel,
    show(message, newPart) {
      latest = message;
      send(newPart);
    },
  };
}

/** It holds no data: all of that arrives in messages. */
function shell(webview: vscode.Webview, styles: vscode.Uri, script: vscode.Uri): string {
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${webview.asWebviewUri(styles).toString()}">
    <title>Context Surf</title>
  </head>
  <body>
    <script nonce="${nonce}" src="${webview.asWebviewUri(script).toString()}"></script>
  </body>
</html>`;
}

/** Links hold only a button's number, so no text of a report can become a command or its argument. */
export function createReportPage({ displayCommand }: Commands, name: string): ReportPage {
  const pressCommand = `${name}.press`;
  const buttons = new Map<unknown, Button>();
  const pressed = new Set<Button>();
  let lastNumber = 0;
  let panel: vscode.WebviewPanel | undefined;

  function addressOf(target: Button | NonNullable<Item['file']>): string {
    const open = ({ name, path, line }: NonNullable<Item['file']>): Button => ({
      title: name,
      press: () => vscode.commands.executeCommand('contextSurf.openAnchorFile', path, line),
    });
    buttons.set(++lastNumber, 'press' in target ? target : open(target));
    return `command:contextSurf.${pressCommand}?${lastNumber}`;
  }

  function open(): vscode.WebviewPanel {
    const options = { enableCommandUris: [`contextSurf.${pressCommand}`], enableFindWidget: true };
    const opened = vscode.window.createWebviewPanel(`contextSurf.${name}`, '', vscode.ViewColumn.Active, options);
    opened.onDidDispose(() => {
      panel = undefined;
      buttons.clear();
    });
    return opened;
  }

  const registration = displayCommand(pressCommand, async (number) => {
    const button = buttons.get(number);
    // A double click must not take two steps.
    if (!button || pressed.has(button)) return;
    pressed.add(button);
    try {
      await button.press();
    } finally {
      pressed.delete(button);
    }
  });

  return {
    show(report, { view, subject = view && nameOf(view), buttons: more = [] } = {}) {
      buttons.clear();
      panel?.reveal();
      panel ??= open();
      const offered = offersOf(report).flatMap((offer) => buttonFor(offer, view) ?? []);
      panel.title = report.title ?? report.headline ?? '';
      panel.webview.html = reportHtml(report, { subject, buttons: [...offered, ...more], addressOf });
    },
    close: () => void panel?.dispose(),
    dispose() {
      registration.dispose();
      panel?.dispose();
    },
  };
}

/** A slash command has no button. */
function buttonFor(offer: Offer, view: SessionView | undefined): Button | undefined {
  if ('slash' in offer) return undefined;
  return {
    title: offer.title,
    press: () => ('copy' in offer ? copyForAgent(view, 'the message', offer.copy) : accept(offer)),
  };
}
