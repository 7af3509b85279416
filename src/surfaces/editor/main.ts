import type * as vscode from 'vscode';
import { registerAnchor } from './anchor/register';
import { registerCanary } from './canary/register';
import { registerChat } from './chat/register';
import { registerConnect } from './connect/register';
import { createFrame, type Frame } from './frame/frame';
import { registerHandoffs } from './handoffs/register';
import { registerMode } from './mode/register';
import { registerSessions } from './sessions/register';
import { registerStatus } from './status/register';
import { registerTimeline } from './timeline/register';
import { registerTransfer } from './transfer/register';
import { registerWelcome } from './welcome/register';

/**
 * Only registers. Everything that reads or writes runs in a worker thread.
 * The editor tests wait on what this returns, before they assert that something did not happen.
 */
export function activate(context: vscode.ExtensionContext): Pick<Frame, 'isBusy'> {
  const frame = createFrame(context);
  context.subscriptions.push(
    registerStatus(frame),
    registerSessions(frame),
    registerHandoffs(frame),
    registerTransfer(frame),
    registerCanary(frame),
    registerAnchor(frame),
    registerMode(frame),
    registerTimeline(frame),
    registerConnect(frame),
    registerChat(frame),
    registerWelcome(frame),
  );
  return { isBusy: frame.isBusy };
}
