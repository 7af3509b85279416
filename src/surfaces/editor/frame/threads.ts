import type { Worker } from 'node:worker_threads';
import { describeError, SurfError } from '../../../base/errors';
import type { WorkspaceFile } from '../../../base/settings';
import { MINUTE } from '../../../base/time';
import type { FromThread, Progress, ToThread } from '../worker/protocol';

const MOST_THREADS = 4;
const IDLE_LIFE = MINUTE;

export interface JobControl {
  onProgress?: (progress: Progress) => void;
  /** Asks the job to stop. It is never killed, since it may be in the middle of a write. */
  signal?: AbortSignal;
}

interface Pending extends JobControl {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

interface Thread {
  worker: Worker;
  pending: Map<number, Pending>;
  idle?: NodeJS.Timeout;
}

/** Threads that start when a job needs one and end when idle. A long job does not delay a short one. */
export class JobThreads {
  private readonly threads = new Set<Thread>();
  private lastId = 0;

  constructor(
    private readonly startWorker: () => Worker,
    private readonly workspaceFile: () => WorkspaceFile = () => ({}),
  ) {}

  run(name: string, args: unknown[], control: JobControl = {}): Promise<unknown> {
    const id = ++this.lastId;
    const thread = this.leastBusy();
    const send = (message: ToThread): void => thread.worker.postMessage(message);
    const cancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const cancel = (): void => {
      Atomics.store(cancelled, 0, 1);
      send({ type: 'cancel', id });
    };
    clearTimeout(thread.idle);
    return new Promise((resolve, reject) => {
      thread.pending.set(id, { ...control, resolve, reject });
      send({ type: 'run', id, name, args, cancelled, workspaceFile: this.workspaceFile() });
      if (control.signal?.aborted) cancel();
      control.signal?.addEventListener('abort', cancel);
    }).finally(() => {
      control.signal?.removeEventListener('abort', cancel);
      thread.pending.delete(id);
      if (thread.pending.size === 0) thread.idle = setTimeout(() => this.end(thread), IDLE_LIFE).unref();
    });
  }

  dispose(): void {
    for (const thread of this.threads) this.end(thread);
  }

  private leastBusy(): Thread {
    const [best] = [...this.threads].sort((first, second) => first.pending.size - second.pending.size);
    return best && (best.pending.size === 0 || this.threads.size >= MOST_THREADS) ? best : this.start();
  }

  private start(): Thread {
    const thread: Thread = { worker: this.startWorker(), pending: new Map() };
    const fail = (cause: string): void => {
      this.threads.delete(thread);
      for (const job of thread.pending.values()) job.reject(new Error(`The background thread stopped: ${cause}`));
    };
    thread.worker.on('message', (message: FromThread) => deliver(message, thread.pending.get(message.id)));
    thread.worker.on('error', (error) => fail(describeError(error)));
    thread.worker.on('exit', (code) => fail(`exit code ${code}`));
    this.threads.add(thread);
    return thread;
  }

  private end(thread: Thread): void {
    this.threads.delete(thread);
    void thread.worker.terminate();
  }
}

function deliver(message: FromThread, job: Pending | undefined): void {
  if (message.type === 'progress') job?.onProgress?.(message.progress);
  else if (message.type === 'done') job?.resolve(message.result);
  else if (message.isForeseen) job?.reject(new SurfError(message.message));
  else job?.reject(Object.assign(new Error(message.message), { stack: message.stack }));
}
