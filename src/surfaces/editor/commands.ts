// Registers commands and runs worker jobs, with trust checks, progress and error reports.
import * as vscode from 'vscode';
import { UntrustedError } from '../../actions/action';
import { describeError, SurfError } from '../../base/errors';
import { asLabel } from './display';
import { tell } from './notifications';
import type { JobControl, JobThreads } from './threads';
import type { JOBS } from './worker/jobs';
import type { Progress } from './worker/serve-jobs';

/** The editor keeps a progress notice up for most of a second, so that of a quick job would outlast its result. */
const QUICK_JOB_MS = 600;

type Handler = (...args: unknown[]) => unknown;

export interface Commands {
  /** Registers `contextSurf.<name>`, which runs only in a trusted workspace. What it throws is shown with its cause. */
  command: (name: string, handler: Handler) => vscode.Disposable;
  /** As `command`, for one that only displays, and so runs in an untrusted workspace too. */
  displayCommand: (name: string, handler: Handler) => vscode.Disposable;
  hasCommand: (name: string) => boolean;
  /** Runs work that nobody asked for. Its failure goes to the output channel. */
  quietly: (work: () => PromiseLike<unknown>) => void;
  /** Whether a command, or such work, has not ended yet. */
  isBusy: () => boolean;
}

type Jobs = typeof JOBS;
type JobResult<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

type Run<Lead extends unknown[]> = <Name extends keyof Jobs>(
  ...call: [...Lead, name: Name, ...args: Parameters<Jobs[Name]>]
) => Promise<JobResult<Name>>;

/** Runs a job from `worker/jobs.ts` off the extension host's thread. Arguments and results are plain data. */
export interface Background {
  inBackground: Run<[]>;
  /** If it takes a while, with a notification that shows the job's progress and can cancel it, in silence. */
  withProgress: Run<[title: string]>;
  /** With the caller's own progress and cancellation. */
  withControl: Run<[control: JobControl]>;
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) throw new UntrustedError();
}

/** Throws what ends a command in silence, when the user has dismissed its question. */
export function orCancel<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export function createCommands(log: vscode.LogOutputChannel): Commands {
  let running = 0;
  const names = new Set<string>();
  const displayCommand = (name: string, handler: Handler): vscode.Disposable => {
    names.add(name);
    return vscode.commands.registerCommand(`contextSurf.${name}`, async (...args: unknown[]) => {
      running++;
      try {
        return await handler(...args);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) showFailure(log, name, error);
        return undefined;
      } finally {
        running--;
      }
    });
  };
  return {
    displayCommand,
    hasCommand: (name) => names.has(name),
    command: (name, handler) =>
      displayCommand(name, (...args) => {
        requireTrust();
        return handler(...args);
      }),
    quietly(work) {
      running++;
      void Promise.resolve()
        .then(work)
        .catch((error: unknown) => {
          if (!(error instanceof vscode.CancellationError)) log.error(describeError(error));
        })
        .finally(() => running--);
    },
    isBusy: () => running > 0,
  };
}

function showFailure(log: vscode.LogOutputChannel, name: string, error: unknown): void {
  const isUnforeseen = error instanceof Error && !(error instanceof SurfError);
  log.error(`${name}: ${(isUnforeseen && error.stack) || describeError(error)}`);
  const offers = isUnforeseen ? [{ title: 'Show Log', command: 'contextSurf.showLog' }] : [];
  if (!vscode.workspace.isTrusted) offers.push({ title: 'Manage Trust', command: 'workbench.trust.manage' });
  tell({ text: describeError(error), level: 'error', offers });
}

export function createBackground(threads: Pick<JobThreads, 'run'>, settingsSaved: () => Promise<void>): Background {
  const withControl: Background['withControl'] = (control, name, ...args) =>
    settingsSaved().then(() => threads.run(name, args, control)) as Promise<JobResult<typeof name>>;
  return {
    withControl,
    inBackground: (name, ...args) => withControl({}, name, ...args),
    withProgress: (title, name, ...args) => showProgress(title, (control) => withControl(control, name, ...args)),
  };
}

export async function showProgress<Result>(
  title: string,
  run: (control: JobControl) => Promise<Result>,
): Promise<Result> {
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
