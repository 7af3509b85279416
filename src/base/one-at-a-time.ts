/**
 * One run in flight and one queued, however often it is called. The promise settles once a run that began
 * after the call has ended.
 */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let latest: Promise<void> = Promise.resolve();
  let isQueued = false;
  const begin = (): Promise<void> => {
    isQueued = false;
    return work();
  };
  return () => {
    if (!isQueued) latest = latest.then(begin, begin);
    isQueued = true;
    return latest;
  };
}
