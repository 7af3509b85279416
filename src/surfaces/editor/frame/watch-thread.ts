import type { Worker } from 'node:worker_threads';
import { describeError } from '../../../base/errors';
import { MINUTE, SECOND } from '../../../base/time';
import type { FromWatch, WatchRequest, WatchUpdate } from '../worker/protocol';

/** The thread that follows transcripts and handoffs. It runs no jobs, so none can delay the status, and it restarts if it dies. */
export class WatchThread {
  private worker: Worker | undefined;
  private request: WatchRequest | undefined;
  private waiting: (() => void)[] = [];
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

  dispose(): void {
    clearTimeout(this.restart);
    void this.worker?.removeAllListeners('exit').terminate();
  }

  private start(): Worker {
    const startedAt = Date.now();
    let cause: string | undefined;
    return this.startWorker()
      .on('message', (message: FromWatch) =>
        message === 'handoffs changed' ? this.onHandoffs() : this.receive(message),
      )
      .on('error', (error) => (cause = describeError(error)))
      .on('exit', (code) => this.recover(cause ?? `exit code ${code}`, Date.now() - startedAt));
  }

  private receive(update: WatchUpdate): void {
    if (update.id !== this.request?.id) return;
    const waiting = this.waiting.splice(0);
    const apply = (): Promise<void> => this.apply(update).finally(() => waiting.forEach((resolve) => resolve()));
    this.applied = this.applied.then(apply, apply);
  }

  private recover(cause: string, lifetime: number): void {
    const { request } = this;
    this.worker = undefined;
    if (!request) return;
    // What was shown can no longer be vouched for.
    const problems = [`Reading sessions stopped, and will start again: ${cause}`];
    this.receive({ id: request.id, keys: [], changed: [], problems });
    this.pause = lifetime > MINUTE ? SECOND : Math.min(this.pause * 2, MINUTE);
    this.restart = setTimeout(() => void this.watch(request), this.pause);
  }
}
