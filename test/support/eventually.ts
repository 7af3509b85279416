import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `check` until it stops throwing. The deadline only ends a hang: it is far beyond a loaded machine's needs. */
export async function eventually(check, deadline = 90_000) {
  const end = Date.now() + deadline;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
      await sleep(100);
    }
  }
}
