import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Stage } from '../../../actions/demo';
import type { SessionView } from '../../../health/session-view';
import { statusLine } from '../../../health/status';
import { createBackground, type Background } from '../frame/background';
import { openHandoff } from '../frame/handoffs';
import { accept, tell, type Offer } from '../frame/messages';
import { sessionTooltip } from '../frame/session-tooltip';
import { startWorker } from '../frame/start-worker';
import { statusBackground } from '../frame/status-background';
import { JobThreads } from '../frame/threads';
import { loadPage, openTab, type Page } from '../timeline/page';

const SCENE_MS = 1100;

export const DEMO_OFFERS = {
  handoff: { title: 'Write Handoff', command: 'contextSurf.demo.writeHandoff' },
  timeline: { title: 'Show Timeline', command: 'contextSurf.startDemo' },
  end: { title: 'End Demo', command: 'contextSurf.endDemo' },
} satisfies Record<string, Offer>;

/**
 * One replay. Its session never joins the workspace's, where other features would act on it, and its thread has
 * the stage's own `SURF_HOME`. So it has a status item of its own, too.
 */
export class Demo {
  private readonly item = vscode.window.createStatusBarItem('contextSurf.demo', vscode.StatusBarAlignment.Right, 101);
  private readonly ended = new AbortController();
  private readonly threads: JobThreads;
  private readonly background: Background;
  private readonly page: Page<'timeline'>;
  private lastJob: Promise<unknown> = Promise.resolve();

  constructor(
    context: vscode.ExtensionContext,
    readonly stage: Stage,
    onClose: () => void,
  ) {
    const env = { ...process.env, SURF_HOME: stage.home };
    this.threads = new JobThreads(() => startWorker(context.extensionPath, 'jobs', env));
    this.background = createBackground(this.threads, () => Promise.resolve());
    this.page = loadPage(context, 'timeline', openTab('demo', 'Timeline: demo'), ({ type }) => {
      if (type === 'handoff') void accept(DEMO_OFFERS.handoff);
    });
    this.page.panel.onDidDispose(() => this.ended.signal.aborted || onClose());
    this.item.name = 'Context Surf Demo';
    this.item.command = 'contextSurf.demo.showMenu';
  }

  async play(): Promise<void> {
    for (let index = 0; index < this.stage.sceneCount; index++) {
      if (index > 0) await pause(SCENE_MS);
      const scene = await this.inTurn(() => this.background.inBackground('demo.playScene', this.stage, index));
      this.page.show({ type: 'timeline', timeline: { ...scene.timeline, notes: [scene.note] } });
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
    const { handoff, timeline } = await this.inTurn(() => this.background.inBackground('demo.handOff', this.stage));
    this.page.show({ type: 'timeline', timeline });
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
    this.item.text = `$(beaker) Demo: ${statusLine(view)}`;
    this.item.tooltip = new vscode.MarkdownString(sessionTooltip(view, [['Demo', note]]));
    this.item.backgroundColor = statusBackground(view.health.state);
    this.item.accessibilityInformation = { label: `Context Surf demo: ${statusLine(view)}` };
    this.item.show();
  }
}
