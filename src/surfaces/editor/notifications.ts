// Notifications and dialogs.
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { offersOf, reportText, type CommandOffer, type Report } from '../../actions/report';
import { describeError } from '../../base/errors';
import { SETTING_KEYS, type SettingKey } from '../../base/settings';
import type { SessionView } from '../../health/session-view';
import type { Background } from './commands';
import { asLabel, nameOf, type SessionName } from './display';
import { isOn, saveUserSetting } from './workspace';

/** The editor shows only this much of a notification that has no button, which would hide a fault's cause or a session's name. */
const ONE_LINE = 50;
/** A message that quotes this much of a title has named its session. */
const TELLING_START = 30;
const CLOSE = { title: 'Close' };
/** How long a window in the background leaves a notice to the one that the user is in. */
const HEAD_START_MS = 1000;

export interface Message {
  /** Plain text. */
  text: string;
  level?: 'information' | 'warning' | 'error';
  offers?: CommandOffer[];
  /** The session that it is about, which it then makes sure to name. */
  session?: SessionName;
}

/** `host.runAction` notes in a report the session that it was given. */
export type SessionReport = Report & { session?: SessionName };

export interface Notice extends Message {
  /** Whose notice it is: a session's key, or a handoff's id. */
  subject: string;
  /** Each name is shown once for its subject, across windows and restarts. */
  name: string;
  /** The setting that turns this kind off, and the workspace folder to read it for. */
  setting: SettingKey & `notifications.${string}`;
  root: string | null;
}

/** Shows a notification, and does not wait: one that nobody answers would hold its command for ever. */
export function tell({ text: words, level = 'information', offers = [], session }: Message): void {
  const text = naming(session, words);
  const show = {
    information: vscode.window.showInformationMessage,
    warning: vscode.window.showWarningMessage,
    error: vscode.window.showErrorMessage,
  }[level];
  const isCut = offers.length === 0 && text.length > ONE_LINE;
  const buttons: (CommandOffer | typeof CLOSE)[] = isCut ? [CLOSE] : offers;
  Promise.resolve(show(asLabel(text), ...buttons))
    .then((chosen) => accept(offers.find((offer) => offer === chosen)))
    .catch((error: unknown) => tell({ text: describeError(error), level: 'error' }));
}

export function naming(session: SessionName | undefined, text: string): string {
  return session && !text.includes(`"${session.title.slice(0, TELLING_START)}`) ? `${text} (${nameOf(session)})` : text;
}

/** Shows a short report as a notification, which has no lines. It names the session that its action was run on. */
export function tellReport(report: SessionReport, session = report.session): void {
  const { warnings = [], isAlarm } = report;
  const text = [reportText(report, true) || [], warnings]
    .flat()
    .join('\n')
    .replace(/\.?\n+/g, '. ');
  tell({
    text,
    session,
    level: isAlarm || warnings.length > 0 ? 'warning' : 'information',
    offers: offersOf(report).filter((offer) => 'command' in offer),
  });
}

export async function copyForAgent(view: SessionView | undefined, what: string, message: string): Promise<void> {
  await vscode.env.clipboard.writeText(message);
  tell({ text: `Copied ${what}. Send it to ${view ? `the ${nameOf(view)}` : 'your agent'}.`, session: view });
}

export async function accept(offer: CommandOffer | undefined): Promise<void> {
  if (offer) await vscode.commands.executeCommand(offer.command, ...(offer.arguments ?? []));
}

/** Asks in a modal dialog. `detail` is plain text, and may be a preview of several lines. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showInformationMessage(asLabel(question), { modal: true, detail }, button)) === button;
}

/** Call it for news only, as from `sessions.onDidAdvance`. */
export async function notifyOnce({ inBackground }: Background, notice: Notice): Promise<void> {
  const { subject, name, setting, root, offers = [] } = notice;
  if (!isOn(setting, root)) return;
  if (!vscode.window.state.focused) await pause(HEAD_START_MS);
  if (!(await inBackground('host.claimNotice', subject, name))) return;
  const optOut = { title: 'Turn These Off', command: 'contextSurf.turnOff', arguments: [setting] };
  tell({ ...notice, offers: [...offers, optOut] });
}

export async function turnOff(setting: unknown): Promise<void> {
  const key = SETTING_KEYS.find((known) => known === setting && known.startsWith('notifications.'));
  if (key) await saveUserSetting(key, false);
}
