// One replay of the demo. Its sessions never join the workspace's, and its threads have the stage's own home folder.
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Stage } from '../../actions/demo-stage';
import { STEPS, type Played } from '../../actions/demo-story';
import { createBackground, type Background } from './commands';
import { JobThreads, startWorker } from './threads';
import type { Place } from './worker/action-jobs';

const SCENE_MS = 600;

export class Replay {
  /** Counts from 0. */
  step = 0;
  played: Played | undefined;
  /** Runs jobs on the stage. After the end none starts, and none is answered. */
  readonly background: Background;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly threads: JobThreads;
  private readonly jobs = new Set<Promise<unknown>>();
  private playing = Promise.resolve();
  private wanted = 0;
  private scenesPlayed = 0;
  private chosenKey: string | undefined;
  private hasEnded = false;

  constructor(readonly stage: Stage) {
    this.threads = new JobThreads(() => startWorker(stage.packageFolder, 'jobs', stage.environment));
    this.background = createBackground({ run: (...call) => this.run(...call) }, () => Promise.resolve());
  }

  /** The session that the page shows. */
  get view(): Played['view'] | undefined {
    return this.played?.views.find(({ key }) => key === this.chosenKey) ?? this.played?.view;
  }

  get isStepPlayed(): boolean {
    return this.scenesPlayed === STEPS[this.step]?.scenes;
  }

  get place(): Place {
    const { root, folder, packageFolder } = this.stage;
    return { roots: [root], editorHome: folder, packageFolder, isTrusted: true };
  }

  choose(key: string): void {
    this.chosenKey = key;
    this.changed.fire();
  }

  /** Plays on to the end of this step. The scenes of a `watched` step have pauses between them, until the next is wanted. */
  playTo(step: number, { watched }: { watched: boolean }): Promise<void> {
    this.wanted = step;
    return (this.playing = this.playing.then(async () => {
      if (step < this.step) return;
      [this.step, this.chosenKey] = [step, undefined];
      while (!this.isStepPlayed) {
        this.played = await this.background.inBackground('demo.playScene', this.stage, this.scenesPlayed);
        this.scenesPlayed += 1;
        if (!watched) continue;
        this.changed.fire();
        if (!this.isStepPlayed && this.wanted === step) await pause(SCENE_MS);
      }
      this.changed.fire();
    }));
  }

  /** Resolves once nothing runs on the stage any more. */
  async stop(): Promise<void> {
    this.hasEnded = true;
    this.changed.dispose();
    await Promise.allSettled(this.jobs);
    this.threads.dispose();
  }

  private async run(...call: Parameters<JobThreads['run']>): Promise<unknown> {
    this.throwIfEnded();
    const job = this.threads.run(...call);
    this.jobs.add(job);
    return job.finally(() => {
      this.jobs.delete(job);
      this.throwIfEnded();
    });
  }

  private throwIfEnded(): void {
    if (this.hasEnded) throw new vscode.CancellationError();
  }
}
