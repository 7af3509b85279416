import type * as vscode from 'vscode';
import { registerActionCommands } from './action-commands';
import { registerAnchor } from './anchor/commands';
import { registerCanary } from './canary';
import { registerChat } from './chat';
import { registerConnect } from './connect';
import { registerDemo } from './demo';
import { registerHandoffs } from './handoffs/commands';
import { registerHandoffsView } from './handoffs/view';
import { createHost, type Host } from './host';
import { registerInsights } from './insights';
import { registerMode } from './mode';
import { registerMoreActions } from './more-actions';
import { registerRecall } from './recall';
import { registerSessionTabs } from './session-tabs';
import { registerSessionNotices } from './session-notices';
import { registerSessions } from './sessions-view';
import { registerStatus } from './status-bar';
import { registerTransfer } from './transfer/commands';
import { TransferMonitor } from './transfer/monitor';
import { registerWelcome } from './welcome';

/**
 * Only registers. Everything that reads or writes runs in a worker thread.
 * The editor tests wait on what this returns, before they assert that something did not happen.
 */
export function activate(context: vscode.ExtensionContext): Pick<Host, 'isBusy'> {
  const host = createHost(context);
  const monitor = new TransferMonitor(host);
  const tabs = registerSessionTabs(host);
  context.subscriptions.push(
    registerStatus(host),
    registerSessionNotices(host),
    registerSessions(host),
    monitor,
    registerHandoffsView(host, monitor),
    registerHandoffs(host),
    registerTransfer(host, monitor),
    registerCanary(host),
    registerAnchor(host, tabs),
    registerMode(host),
    tabs,
    registerInsights(host),
    registerRecall(host),
    registerConnect(host),
    registerChat(host),
    registerDemo(host),
    registerWelcome(host),
    registerMoreActions(host),
    registerActionCommands(host),
  );
  return { isBusy: host.isBusy };
}
