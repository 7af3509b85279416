import * as vscode from 'vscode';
import type { JOBS } from '../worker/jobs';
import type { Progress } from '../worker/protocol';
import { asLabel } from './escape';
import type { JobControl, JobThreads } from './threads';

/** The editor keeps a progress notice up for most of a second, so that of a quick job would outlast its result. */
const QUICK_JOB_MS = 600;

type Jobs = typeof JOBS;
export type JobResult<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;
type Run<Lead extends unknown[]> = <Name extends keyof Jobs>(
  ...call: [...Lead, name: Name, ...args: Parameters<Jobs[Name]>]
) => Promise<JobResult<Name>>;

/** Runs a job from a feature's `jobs.ts` off the extension host's thread. Arguments and results are plain data. */
export interface Background {
  inBackground: Run<[]>;
  /** If it takes a while, with a notification that shows the job's progress and can cancel it, in silence. */
  withProgress: Run<[title: string]>;
  /** With the caller's own progress and cancellation. */
  withControl: Run<[control: JobControl]>;
}

export function createBackground(threads: JobThreads, settingsSaved: () => Promise<void>): Background {
  const withControl: Background['withControl'] = (control, name, ...args) =>
    settingsSaved().then(() => threads.run(name, args, control)) as Promise<JobResult<typeof name>>;
  return {
    withControl,
    inBackground: (name, ...args) => withControl({}, name, ...args),
    withProgress: (title, name, ...args) => showProgress(title, (control) => withControl(control, name, ...args)),
  };
}

async function showProgress<Result>(title: string, run: (control: JobControl) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  let latest: Progress = {};
  let draw = (): void => undefined;
  const onProgress = (progress: Progress): void => {
    latest = { ...latest, ...progress };
    draw();
  };
  const running = run({ onProgress, signal: controller.signal });
  const options = { location: vscode.ProgressLocation.Notification, title: asLabel(title), cancellable: true };
  const showNotice = (): unknown =>
    vscode.window.withProgress(options, async (bar, token) => {
      token.onCancellationRequested(() => controller.abort());
      let shown = 0;
      draw = () => {
        const { message, fraction = shown } = latest;
        bar.report({ message: message && asLabel(message), increment: (fraction - shown) * 100 || undefined });
        shown = fraction;
      };
      draw();
      await Promise.allSettled([running]);
    });
  const notice = setTimeout(showNotice, QUICK_JOB_MS);
  try {
    return await running;
  } catch (error) {
    throw controller.signal.aborted ? new vscode.CancellationError() : error;
  } finally {
    clearTimeout(notice);
  }
}
