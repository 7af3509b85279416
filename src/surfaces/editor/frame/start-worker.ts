import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

export function startWorker(extensionPath: string, role: 'jobs' | 'watch', env?: NodeJS.ProcessEnv): Worker {
  return new Worker(join(extensionPath, 'dist', 'editor', 'worker', 'main.js'), { workerData: role, env });
}
