/* eslint-disable @typescript-eslint/no-require-imports -- a thread loads TypeScript only through require */
require('tsx/cjs');
const { once } = require('node:events');
const { parentPort } = require('node:worker_threads');
const { currentJob, serveJobs } = require('../../../src/surfaces/editor/worker/serve-jobs');
const { SurfError } = require('../../../src/base/errors');

serveJobs(parentPort, {
  add: (first, second) => first + second,
  refuse(message) {
    throw new SurfError(message);
  },
  crash: () => process.exit(3),
  spin() {
    currentJob().report({ message: 'spinning' });
    const nap = new Int32Array(new SharedArrayBuffer(4));
    while (!currentJob().isCancelled()) Atomics.wait(nap, 0, 0, 5);
    return 'stopped';
  },
  async wait() {
    await once(currentJob().signal, 'abort');
    return 'stopped';
  },
});
