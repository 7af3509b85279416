import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { asLabel } from './escape';

/** A button or a menu entry that runs a command. */
export interface Offer {
  title: string;
  command: string;
  arguments?: unknown[];
}

export interface Message {
  /** Plain text. */
  text: string;
  level?: 'information' | 'warning' | 'error';
  offers?: Offer[];
}

/** The editor shows only this much of a notification that has no button, which would hide a fault's cause. */
const ONE_LINE = 50;
const CLOSE = { title: 'Close' };

/** Shows a notification, and does not wait: one that nobody answers would hold its command for ever. */
export function tell({ text, level = 'information', offers = [] }: Message): void {
  const show = {
    information: vscode.window.showInformationMessage,
    warning: vscode.window.showWarningMessage,
    error: vscode.window.showErrorMessage,
  }[level];
  const isCut = level !== 'information' && offers.length === 0 && text.length > ONE_LINE;
  const buttons: (Offer | typeof CLOSE)[] = isCut ? [CLOSE] : offers;
  Promise.resolve(show(asLabel(text), ...buttons))
    .then((chosen) => accept(offers.find((offer) => offer === chosen)))
    .catch((error: unknown) => tell({ text: describeError(error), level: 'error' }));
}

export async function accept(offer: Offer | undefined): Promise<void> {
  if (offer) await vscode.commands.executeCommand(offer.command, ...(offer.arguments ?? []));
}

/** Asks in a modal dialog. `detail` is plain text, and may be a preview of several lines. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showInformationMessage(asLabel(question), { modal: true, detail }, button)) === button;
}
