import type { MessagePort } from 'node:worker_threads';
import { describeError, SurfError } from '../../../base/errors';
import { adoptWorkspaceFile } from '../../../base/settings';
import { redact } from '../../../secrets/redact';
import { RUNNING_JOB, type RunningJob } from './current-job';
import type { FromThread, JobRequest, ToThread } from './protocol';

export function serveJobs(port: MessagePort, jobs: Record<string, (...args: never[]) => unknown>): void {
  const running = new Map<number, AbortController>();
  const send = (message: FromThread): void => port.postMessage(message);

  async function run({ id, name, args, cancelled, workspaceFile }: JobRequest): Promise<void> {
    adoptWorkspaceFile(workspaceFile);
    const controller = new AbortController();
    running.set(id, controller);
    const job: RunningJob = {
      report: (progress) => send({ type: 'progress', id, progress }),
      signal: controller.signal,
      isCancelled: () => Atomics.load(cancelled, 0) === 1,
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
    }
  }

  port.on('message', (message: ToThread) => {
    if (message.type === 'run') void run(message);
    else running.get(message.id)?.abort();
  });
}
