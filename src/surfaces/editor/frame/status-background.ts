import * as vscode from 'vscode';
import type { HealthState } from '../../../health/health';

const BACKGROUNDS: Partial<Record<HealthState, string>> = {
  aging: 'statusBarItem.warningBackground',
  thin: 'statusBarItem.errorBackground',
};

export function statusBackground(state: HealthState): vscode.ThemeColor | undefined {
  const id = BACKGROUNDS[state];
  return id === undefined ? undefined : new vscode.ThemeColor(id);
}
