import * as vscode from 'vscode';
import type { Commands } from '../../frame/commands';
import { accept, type Offer } from '../../frame/messages';
import { reportHtml, type Button, type Report } from './html';

/** An editor tab that shows one report at a time. Unlike a notification, it waits while the user is with the agent. */
export interface Page extends vscode.Disposable {
  show(report: Report): void;
}

/** Links hold only a button's number, so no text of a report can become a command or its argument. */
export function createPage({ displayCommand }: Commands, name: string): Page {
  const pressCommand = `${name}.press`;
  const buttons = new Map<unknown, Button>();
  const pressed = new Set<Button>();
  let lastNumber = 0;
  let panel: vscode.WebviewPanel | undefined;

  function addressOf(button: Button): string {
    buttons.set(++lastNumber, button);
    return `command:contextSurf.${pressCommand}?${lastNumber}`;
  }

  function open(): vscode.WebviewPanel {
    const options = { enableCommandUris: [`contextSurf.${pressCommand}`], enableFindWidget: true };
    const opened = vscode.window.createWebviewPanel(`contextSurf.${name}`, '', vscode.ViewColumn.Active, options);
    opened.onDidDispose(() => (panel = undefined));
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
    show(report) {
      buttons.clear();
      panel?.reveal();
      panel ??= open();
      panel.title = report.title;
      panel.webview.html = reportHtml(report, addressOf);
    },
    dispose() {
      registration.dispose();
      panel?.dispose();
    },
  };
}

export function offerButton(offer: Offer): Button {
  return { title: offer.title, press: () => accept(offer) };
}
