// The walkthrough, the demo and the debug information.
import { rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Stage } from '../../actions/demo';
import type { CommandOffer } from '../../actions/report';
import { SurfError } from '../../base/errors';
import { asObject, asString } from '../../base/json';
import { isInside } from '../../base/paths';
import type { SessionView } from '../../health/session-view';
import { createBackground, type Background } from './commands';
import type { Host } from './host';
import { accept, tell } from './notifications';
import { followSession, type FollowedSession } from './session-page';
import { lookOf, showLook } from './status-bar';
import { JobThreads, startWorker } from './threads';
import { openTab } from './webviews';
import { openHandoff, workspaceRoots } from './workspace';

const WALKTHROUGHS_LOAD_MS = 400;
const SCENE_MS = 1100;

const DEMO_OFFERS = {
  handoff: { title: 'Write Handoff', command: 'contextSurf.demo.writeHandoff' },
  timeline: { title: 'Show Session', command: 'contextSurf.startDemo' },
  end: { title: 'End Demo', command: 'contextSurf.endDemo' },
} satisfies Record<string, CommandOffer>;

export function registerWelcome(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    registerDemo(host),
    host.displayCommand('openWalkthrough', walkthroughOpener(host.context.extension.id)),
    host.displayCommand('copyDebugInformation', () => copyDebugInformation(host)),
  );
}

/** The first request in a window only makes the editor load extensions' walkthroughs, and shows its own instead. */
function walkthroughOpener(extensionId: string): () => Promise<void> {
  let areLoaded = false;
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
  async function load(): Promise<void> {
    const { tabGroups } = vscode.window;
    const before = tabGroups.all.flatMap((group) => group.tabs);
    await open();
    await pause(WALKTHROUGHS_LOAD_MS);
    // That tab would show ours under the other's title.
    const tab = tabGroups.activeTabGroup.activeTab;
    if (tab && tab.input === undefined && !before.includes(tab)) await tabGroups.close(tab);
    areLoaded = true;
  }
  return async () => {
    if (!areLoaded) await load();
    await open();
  };
}

async function copyDebugInformation({ context, sessions, handoffs, inBackground }: Host): Promise<void> {
  const roots = workspaceRoots();
  const text = await inBackground('welcome.debugInformation', {
    packageFolder: context.extensionPath,
    editor: [
      `Context Surf ${asString(asObject(context.extension.packageJSON).version)}`,
      `${vscode.env.appName} ${vscode.version} (${vscode.env.appHost}${vscode.env.remoteName ? ', remote' : ''})`,
      `Workspace: ${vscode.workspace.isTrusted ? 'trusted' : 'not trusted'}, folders ${roots.length}, pending handoffs ${handoffs.pending.length}`,
    ],
    roots,
    views: sessions.views,
    problems: [...sessions.problems, ...handoffs.problems],
  });
  await vscode.env.clipboard.writeText(text);
  tell({
    text: 'Debug information is copied. It has no prompts or titles, and secrets are redacted. Read it before you share it.',
  });
}

function registerDemo(host: Host): vscode.Disposable {
  let demo: Demo | undefined;
  let isStarting = false;

  async function start(): Promise<void> {
    if (demo || isStarting) return demo?.showTimeline();
    isStarting = true;
    const stage = await host
      .inBackground('demo.setStage', host.context.extensionPath)
      .finally(() => (isStarting = false));
    const started = (demo = new Demo(host.context, stage, () => host.quietly(end)));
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
    await host.inBackground('demo.clearStage', ending.stage);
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
    host.points.withoutSession.add((purpose) => (demo ? [DEMO_OFFERS[purpose]] : [])),
    host.displayCommand('startDemo', start),
    host.displayCommand('endDemo', end),
    host.displayCommand('demo.writeHandoff', () => running().writeHandoff()),
    host.displayCommand('demo.showMenu', showMenu),
  );
}

async function closeTabsIn(folder: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isOurs = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && isInside(folder, input.uri.fsPath);
  await vscode.window.tabGroups.close(tabs.filter(isOurs));
}

/**
 * One replay. Its session never joins the workspace's, where other features would act on it, and its thread has
 * the stage's own `SURF_HOME`. So it has a status item of its own, too.
 */
export class Demo {
  private readonly item = vscode.window.createStatusBarItem('contextSurf.demo', vscode.StatusBarAlignment.Right, 101);
  private readonly ended = new AbortController();
  private readonly threads: JobThreads;
  private readonly background: Background;
  private readonly page: FollowedSession;
  private readonly changed = new vscode.EventEmitter<void>();
  private scene: { view: SessionView; note: string; step: number } | undefined;
  private lastJob: Promise<unknown> = Promise.resolve();

  constructor(
    context: vscode.ExtensionContext,
    readonly stage: Stage,
    onClose: () => void,
  ) {
    const env = { ...process.env, SURF_HOME: stage.home };
    this.threads = new JobThreads(() => startWorker(context.extensionPath, 'jobs', env));
    this.background = createBackground(this.threads, () => Promise.resolve());
    this.page = followSession(context, openTab('demo', 'Session: demo'), {
      key: 'demo',
      view: () => Promise.resolve(this.scene?.view),
      onDidChange: this.changed.event,
      inBackground: this.background.inBackground,
      place: () => ({
        roots: [stage.root],
        editorHome: stage.home,
        packageFolder: stage.packageFolder,
        isTrusted: true,
      }),
      accept: () => accept(DEMO_OFFERS.handoff),
      guide: () => this.scene && { step: this.scene.step, of: stage.sceneCount, text: this.scene.note, offers: [] },
    });
    this.page.panel.onDidDispose(() => this.ended.signal.aborted || onClose());
    this.item.name = 'Context Surf Demo';
    this.item.command = 'contextSurf.demo.showMenu';
  }

  async play(): Promise<void> {
    for (let index = 0; index < this.stage.sceneCount; index++) {
      if (index > 0) await pause(SCENE_MS);
      const scene = await this.inTurn(() => this.background.inBackground('demo.playScene', this.stage, index));
      this.scene = { ...scene, step: index + 1 };
      this.changed.fire();
      this.showStatus(scene.view, scene.note);
      if (scene.view.health.state !== 'thin') continue;
      const text = `Demo: the ${scene.view.agentName} session is running thin: ${scene.view.health.reasons[0]}.`;
      tell({ level: 'warning', text, offers: [DEMO_OFFERS.handoff, DEMO_OFFERS.end] });
    }
  }

  showTimeline(): void {
    this.page.panel.reveal();
  }

  async writeHandoff(): Promise<void> {
    const { handoff } = await this.inTurn(() => this.background.inBackground('demo.handOff', this.stage));
    await openHandoff(handoff.path);
    tell({
      text: "Demo: this handoff holds the user's own words, the open work and the state of git. A fresh session would start from it.",
      offers: [DEMO_OFFERS.timeline, DEMO_OFFERS.end],
    });
  }

  /** Resolves once nothing of the demo runs any more. */
  async stop(): Promise<void> {
    this.ended.abort();
    this.item.dispose();
    this.page.panel.dispose();
    await this.lastJob;
    this.threads.dispose();
  }

  /** One job at a time. After the end none starts, and none is answered. */
  private async inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    const throwIfEnded = (): void => {
      if (this.ended.signal.aborted) throw new vscode.CancellationError();
    };
    const running = this.lastJob.then(throwIfEnded).then(job);
    this.lastJob = running.catch(() => undefined);
    return running.finally(throwIfEnded);
  }

  private showStatus(view: SessionView, note: string): void {
    const look = lookOf(view, { added: [['Demo', note]] });
    showLook(this.item, { ...look, icon: 'beaker', line: `Demo: ${look.line}` });
  }
}
