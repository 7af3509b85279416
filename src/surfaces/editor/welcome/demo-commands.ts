import { rmSync } from 'node:fs';
import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { isInside } from '../../../base/paths';
import type { Frame } from '../frame/frame';
import { accept } from '../frame/messages';
import { Demo, DEMO_OFFERS } from './demo';

export function registerDemo(frame: Frame): vscode.Disposable {
  let demo: Demo | undefined;
  let isStarting = false;

  async function start(): Promise<void> {
    if (demo || isStarting) return demo?.showTimeline();
    isStarting = true;
    const stage = await frame
      .inBackground('demo.setStage', frame.context.extensionPath)
      .finally(() => (isStarting = false));
    const started = (demo = new Demo(frame.context, stage, () => frame.quietly(end)));
    await vscode.commands.executeCommand('setContext', 'contextSurf.demoIsOn', true);
    try {
      await started.play();
    } catch (error) {
      if (demo === started) await end();
      throw error;
    }
  }

  async function end(): Promise<void> {
    if (!demo) return;
    const ending = demo;
    demo = undefined;
    await vscode.commands.executeCommand('setContext', 'contextSurf.demoIsOn', false);
    await ending.stop();
    await closeTabsIn(ending.stage.folder);
    await frame.inBackground('demo.clearStage', ending.stage);
  }

  function running(): Demo {
    if (!demo) throw new SurfError('The demo has ended. "Context Surf: Start Demo" plays it again.');
    return demo;
  }

  async function showMenu(): Promise<void> {
    const items = Object.values(DEMO_OFFERS).map((offer) => ({ label: offer.title, offer }));
    await accept((await vscode.window.showQuickPick(items, { title: 'Context Surf demo' }))?.offer);
  }

  /** The window is closing, and will wait for no job. */
  function abandon(): void {
    if (!demo) return;
    void demo.stop();
    rmSync(demo.stage.folder, { recursive: true, force: true });
  }

  // The demo uses nothing of the workspace, so it plays in an untrusted one too.
  return vscode.Disposable.from(
    { dispose: abandon },
    frame.slots.withoutSession.add((purpose) => (demo ? [DEMO_OFFERS[purpose]] : [])),
    frame.displayCommand('startDemo', start),
    frame.displayCommand('endDemo', end),
    frame.displayCommand('demo.writeHandoff', () => running().writeHandoff()),
    frame.displayCommand('demo.showMenu', showMenu),
  );
}

async function closeTabsIn(folder: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isOurs = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && isInside(folder, input.uri.fsPath);
  await vscode.window.tabGroups.close(tabs.filter(isOurs));
}
