// Starts and talks to the worker threads: a pool for jobs, and one that watches files.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { describeError, SurfError } from '../../base/errors';
import type { WorkspaceFile } from '../../base/settings';
import { MINUTE, SECOND } from '../../base/time';
import type {
  FromThread,
  FromWatch,
  HostCalls,
  Progress,
  ToThread,
  ToWatch,
  WatchRequest,
  WatchUpdate,
} from './worker/serve-jobs';

const MOST_THREADS = 4;
const IDLE_LIFE = MINUTE;

export interface JobControl {
  onProgress?: (progress: Progress) => void;
  /** Asks the job to stop. It is never killed, since it may be in the middle of a write. */
  signal?: AbortSignal;
  calls?: HostCalls;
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
    thread.worker.on('message', (message: FromThread) => deliver(message, thread));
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

function deliver(message: FromThread, { worker, pending }: Thread): void {
  const job = pending.get(message.id);
  if (message.type === 'progress') job?.onProgress?.(message.progress);
  else if (message.type === 'call') void answerCall(message, job?.calls).then((reply) => worker.postMessage(reply));
  else if (message.type === 'done') job?.resolve(message.result);
  else if (message.isForeseen) job?.reject(new SurfError(message.message));
  else job?.reject(Object.assign(new Error(message.message), { stack: message.stack }));
}

async function answerCall(
  { id, name, args }: Extract<FromThread, { type: 'call' }>,
  calls?: HostCalls,
): Promise<ToThread> {
  try {
    if (!calls) throw new Error('No model can be asked from here.');
    return { type: 'reply', id, value: await (calls[name] as (...given: unknown[]) => Promise<unknown>)(...args) };
  } catch (error) {
    return { type: 'reply', id, failure: describeError(error) };
  }
}

/** The thread that follows transcripts and handoffs. It runs no jobs, so none can delay the status, and it restarts if it dies. */
export class WatchThread {
  private worker: Worker | undefined;
  private request: WatchRequest | undefined;
  private waiting: (() => void)[] = [];
  private keeping: { key: string; resolve: () => void }[] = [];
  private applied = Promise.resolve();
  private pause = SECOND;
  private restart: NodeJS.Timeout | undefined;

  constructor(
    private readonly startWorker: () => Worker,
    private readonly apply: (update: WatchUpdate) => Promise<void>,
    private readonly onHandoffs: () => void,
  ) {}

  /** Starts over with this request. Resolves once its first answer, or the thread's failure, has been applied. */
  watch(request: Omit<WatchRequest, 'id'>): Promise<void> {
    clearTimeout(this.restart);
    this.request = { ...request, id: (this.request?.id ?? 0) + 1 };
    this.worker ??= this.start();
    this.worker.postMessage(this.request);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** Has this session followed however old it is. Resolves once it has been applied, or is known not to be there. */
  keep(key: string): Promise<void> {
    const { request, worker } = this;
    if (!request || !worker) return Promise.resolve();
    request.kept.push(key);
    worker.postMessage({ keep: key } satisfies ToWatch);
    return new Promise((resolve) => this.keeping.push({ key, resolve }));
  }

  dispose(): void {
    clearTimeout(this.restart);
    void this.worker?.removeAllListeners('exit').terminate();
  }

  private start(): Worker {
    const startedAt = Date.now();
    let cause: string | undefined;
    return this.startWorker()
      .on('message', (message: FromWatch) => {
        if (message === 'handoffs changed') this.onHandoffs();
        else if ('kept' in message) this.release(this.keeping.filter(({ key }) => key === message.kept));
        else this.receive(message);
      })
      .on('error', (error) => (cause = describeError(error)))
      .on('exit', (code) => this.recover(cause ?? `exit code ${code}`, Date.now() - startedAt));
  }

  private receive(update: WatchUpdate): void {
    if (update.id !== this.request?.id) return;
    const waiting = this.waiting.splice(0);
    const apply = (): Promise<void> => this.apply(update).finally(() => waiting.forEach((resolve) => resolve()));
    this.applied = this.applied.then(apply, apply);
  }

  private release(kept: typeof this.keeping): void {
    this.keeping = this.keeping.filter((each) => !kept.includes(each));
    // A watch that was started over meanwhile has the key too, and answers with its first update.
    for (const { resolve } of kept)
      if (this.waiting.length > 0) this.waiting.push(resolve);
      else void this.applied.then(resolve, resolve);
  }

  private recover(cause: string, lifetime: number): void {
    const { request } = this;
    this.worker = undefined;
    if (!request) return;
    // What was shown can no longer be vouched for.
    const problems = [`Reading sessions stopped, and will start again: ${cause}`];
    this.receive({ id: request.id, keys: [], changed: [], problems });
    this.release(this.keeping);
    this.pause = lifetime > MINUTE ? SECOND : Math.min(this.pause * 2, MINUTE);
    this.restart = setTimeout(() => void this.watch(request), this.pause);
  }
}

export function startWorker(extensionPath: string, role: 'jobs' | 'watch', env?: NodeJS.ProcessEnv): Worker {
  return new Worker(join(extensionPath, 'dist', 'editor', 'worker', 'main.js'), { workerData: role, env });
}
