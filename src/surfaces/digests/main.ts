// A thread that reads its share of the sessions for the first search of a whole history.
import { workerData } from 'node:worker_threads';
import { helpWith, type SharedWork } from '../../recall/digests';

helpWith(workerData as SharedWork);
