import { parentPort, workerData } from 'node:worker_threads';
import { JOBS } from './jobs';
import { serveJobs } from './serve-jobs';
import { serveWatch } from './serve-watch';

if (!parentPort) throw new Error('This file runs as a worker thread of the extension.');
if (workerData === 'watch') serveWatch(parentPort);
else serveJobs(parentPort, JOBS);
