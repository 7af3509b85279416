const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Turns the signals that would end this process into an abort, so that `work` can end what it started.
 * With `childHasKeys`, Ctrl+C is the child's to act on: the terminal sends it there too.
 */
export async function interruptible<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  childHasKeys = false,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (signal: NodeJS.Signals): void => {
    if (signal !== 'SIGINT' || !childHasKeys) controller.abort();
  };
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
