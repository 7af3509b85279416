// The messages between the extension host and its threads, and the loop that runs jobs.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { MessagePort } from 'node:worker_threads';
import { describeError, SurfError } from '../../../base/errors';
import { adoptWorkspaceFile, type WorkspaceFile } from '../../../base/settings';
import type { Model } from '../../../model/model';
import { redact } from '../../../secrets/redact';

const RUNNING_JOB = new AsyncLocalStorage<RunningJob>();

export interface Progress {
  message?: string;
  /** How much is done, from 0 to 1. */
  fraction?: number;
}

/** What a job can ask of the extension host, one thing at a time. */
export interface HostCalls {
  /** An agent's id, or a model of the editor, to which `sendToModel` then goes. */
  chooseModel(agents: { id: string; name: string }[], preferred: string | null): Promise<string | Omit<Model, 'send'>>;
  sendToModel(prompt: string): Promise<string>;
  consent(question: string, detail: string): Promise<boolean>;
  saveEdits(path: string): Promise<void>;
}

interface JobRequest {
  id: number;
  name: string;
  args: unknown[];
  /** Shared memory, so that a job that never yields still sees that it was cancelled. */
  cancelled: Int32Array;
  workspaceFile: WorkspaceFile;
}

export type ToThread =
  | ({ type: 'run' } & JobRequest)
  | { type: 'cancel'; id: number }
  | { type: 'reply'; id: number; value?: unknown; failure?: string };

export type FromThread =
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'call'; id: number; name: keyof HostCalls; args: unknown[] }
  | { type: 'done'; id: number; result: unknown }
  | { type: 'failed'; id: number; message: string; stack?: string; isForeseen: boolean };

export interface WatchRequest {
  /** Updates carry it back, so that one for an earlier request is known as such. */
  id: number;
  roots: string[];
  /** The editor's own `User` folder, where its chat keeps sessions. */
  editorHome: string;
  /** The extension's own folder for this workspace. A window with no folder has none. */
  storage: string | undefined;
  workspaceFile: WorkspaceFile;
  /** The keys of the sessions that are followed however old they are. */
  kept: string[];
}

export type ToWatch = WatchRequest | { keep: string };

export type FromWatch = WatchUpdate | { kept: string } | 'handoffs changed';

export interface WatchUpdate {
  id: number;
  /** Every session's key, in order. */
  keys: string[];
  /** The views that changed, each as JSON, so that the extension host can parse a few at a time. */
  changed: string[];
  problems: string[];
  hasOlder?: boolean;
}

interface RunningJob {
  report(progress: Progress): void;
  /** Aborts when the job is cancelled, but only once the job yields. */
  signal: AbortSignal;
  /** For a loop that never yields. */
  isCancelled(): boolean;
  call<Name extends keyof HostCalls>(name: Name, ...args: Parameters<HostCalls[Name]>): ReturnType<HostCalls[Name]>;
}

/** The progress and cancellation of the job that calls it. */
export function currentJob(): RunningJob {
  const job = RUNNING_JOB.getStore();
  if (!job) throw new Error('currentJob was called outside a job.');
  return job;
}

export function serveJobs(port: MessagePort, jobs: Record<string, (...args: never[]) => unknown>): void {
  const running = new Map<number, AbortController>();
  const waiting = new Map<number, (reply: { value?: unknown; failure?: string }) => void>();
  const send = (message: FromThread): void => port.postMessage(message);

  async function run({ id, name, args, cancelled, workspaceFile }: JobRequest): Promise<void> {
    adoptWorkspaceFile(workspaceFile);
    const controller = new AbortController();
    running.set(id, controller);
    const job: RunningJob = {
      report: (progress) => send({ type: 'progress', id, progress }),
      signal: controller.signal,
      isCancelled: () => Atomics.load(cancelled, 0) === 1,
      call: (asked, ...given) =>
        new Promise<unknown>((resolve, reject) => {
          waiting.set(id, ({ value, failure }) =>
            failure === undefined ? resolve(value) : reject(new SurfError(failure)),
          );
          send({ type: 'call', id, name: asked, args: given });
        }) as ReturnType<HostCalls[typeof asked]>,
    };
    try {
      const work = jobs[name];
      if (!work) throw new Error(`There is no job named ${name}.`);
      send({ type: 'done', id, result: await RUNNING_JOB.run(job, work, ...(args as never[])) });
    } catch (error) {
      const stack = error instanceof Error ? redact(error.stack ?? '') : undefined;
      const isForeseen = error instanceof SurfError;
      send({ type: 'failed', id, message: redact(describeError(error)), stack, isForeseen });
    } finally {
      running.delete(id);
      waiting.delete(id);
    }
  }

  port.on('message', (message: ToThread) => {
    if (message.type === 'run') void run(message);
    else if (message.type === 'reply') waiting.get(message.id)?.(message);
    else running.get(message.id)?.abort();
  });
}
