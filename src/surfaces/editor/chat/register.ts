import * as vscode from 'vscode';
import { asString } from '../../../base/json';
import type { Host } from '../host';
import { registerParticipant } from './participant';
import { registerTools } from './tools';

export function registerChat(frame: Host): vscode.Disposable {
  // Some forks of the editor lack these APIs, or refuse them. Nothing else depends on them.
  const ifSupported = (what: string, register: () => vscode.Disposable[]): vscode.Disposable[] => {
    try {
      return register();
    } catch {
      frame.log.info(`This editor does not support ${what}.`);
      return [];
    }
  };
  return vscode.Disposable.from(
    frame.displayCommand('copyFromChat', copy),
    ...ifSupported('chat participants', () => [registerParticipant(frame)]),
    ...ifSupported('language model tools', () => registerTools(frame)),
  );
}

async function copy(text: unknown): Promise<void> {
  await vscode.env.clipboard.writeText(asString(text) ?? '');
  vscode.window.setStatusBarMessage('Copied.', 3000);
}
