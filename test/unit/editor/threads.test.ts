import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SurfError } from '../../../src/base/errors';
import { JobThreads, WatchThread } from '../../../src/surfaces/editor/threads';
import { eventually } from '../../support/eventually';

describe('background jobs', () => {
  const threads = new JobThreads(() => new Worker(join(__dirname, 'test-worker.cjs')));
  after(() => threads.dispose());

  it('keep the message and the kind of an error, without a secret', async () => {
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    await assert.rejects(
      threads.run('refuse', [`No ${secret} here.`]),
      (error) => error instanceof SurfError && /^No \[REDACTED.*\] here\.$/.test(error.message),
    );
  });

  it('run a short job beside one that never yields, which reports progress and can be cancelled', async () => {
    const controller = new AbortController();
    const reports = [];
    const long = threads.run('spin', [], { signal: controller.signal, onProgress: (report) => reports.push(report) });
    assert.equal(await threads.run('add', [1, 2]), 3);
    controller.abort();
    assert.equal(await long, 'stopped');
    assert.deepEqual(reports, [{ message: 'spinning' }]);
  });

  it('cancel a job that waits', async () => {
    assert.equal(await threads.run('wait', [], { signal: AbortSignal.abort() }), 'stopped');
  });

  it('name a crash, and carry on', async () => {
    await assert.rejects(threads.run('crash', []), /The background thread stopped: exit code 3/);
    assert.equal(await threads.run('add', [2, 2]), 4);
  });
});

describe('the watch thread', () => {
  it('passes over a stale answer, says when it dies, and starts again', async () => {
    const workers = [];
    const shown = [];
    const startWorker = () => {
      const worker = Object.assign(new EventEmitter(), {
        terminate() {},
        postMessage: (sent) => (worker.request = sent),
      });
      workers.push(worker);
      return worker;
    };
    const thread = new WatchThread(startWorker, async (update) => void shown.push([update.keys, update.problems]));
    const watches = [thread.watch({ roots: ['/old'] }), thread.watch({ roots: ['/new'] })];
    workers[0].emit('message', { id: 1, keys: ['old'], problems: [] });
    workers[0].emit('message', { id: 2, keys: ['new'], problems: [] });
    await Promise.all(watches);
    workers[0].emit('error', new Error('out of memory'));
    workers[0].emit('exit', 1);
    await eventually(() => assert.deepEqual(workers[1].request.roots, ['/new']));
    thread.dispose();
    assert.deepEqual(shown, [
      [['new'], []],
      [[], ['Reading sessions stopped, and will start again: out of memory']],
    ]);
  });
});
