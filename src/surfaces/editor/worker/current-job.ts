import { AsyncLocalStorage } from 'node:async_hooks';
import type { Progress } from './protocol';

export interface RunningJob {
  report(progress: Progress): void;
  /** Aborts when the job is cancelled, but only once the job yields. */
  signal: AbortSignal;
  /** For a loop that never yields. */
  isCancelled(): boolean;
}

export const RUNNING_JOB = new AsyncLocalStorage<RunningJob>();

/** The progress and cancellation of the job that calls it. */
export function currentJob(): RunningJob {
  const job = RUNNING_JOB.getStore();
  if (!job) throw new Error('currentJob was called outside a job.');
  return job;
}
