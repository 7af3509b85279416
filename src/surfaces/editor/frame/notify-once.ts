import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { SETTING_KEYS, type SettingKey } from '../../../base/settings';
import type { Background } from './background';
import { tell, type Message } from './messages';
import { isOn, saveUserSetting } from './settings';

/** How long a window in the background leaves a notice to the one that the user is in. */
const HEAD_START_MS = 1000;

export interface Notice extends Message {
  /** Whose notice it is: a session's key, or a handoff's id. */
  subject: string;
  /** Each name is shown once for its subject, across windows and restarts. */
  name: string;
  /** The setting that turns this kind off, and the workspace folder to read it for. */
  setting: SettingKey & `notifications.${string}`;
  root: string | null;
}

/** Call it for news only, as from `sessions.onDidAdvance`. */
export async function notifyOnce({ inBackground }: Background, notice: Notice): Promise<void> {
  const { subject, name, setting, root, offers = [] } = notice;
  if (!isOn(setting, root)) return;
  if (!vscode.window.state.focused) await pause(HEAD_START_MS);
  if (!(await inBackground('frame.claimNotice', subject, name))) return;
  const optOut = { title: 'Turn These Off', command: 'contextSurf.turnOff', arguments: [setting] };
  tell({ ...notice, offers: [...offers, optOut] });
}

export async function turnOff(setting: unknown): Promise<void> {
  const key = SETTING_KEYS.find((known) => known === setting && known.startsWith('notifications.'));
  if (key) await saveUserSetting(key, false);
}
