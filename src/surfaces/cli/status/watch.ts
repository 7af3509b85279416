import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../../../base/errors';
import { viewOfFile } from '../../../health/sessions';
import type { SessionView } from '../../../health/session-view';
import type { WorkspaceSessions } from '../../../health/sessions';
import { watchWorkspace } from '../../../health/watch-sessions';
import type { ReadMemory } from '../../../record/read-session';
import { say, warn, type Call } from '../call';
import { rootOf } from '../session-choice';
import { openStdout, print } from '../stdout';
import { describeSessions, statusData } from './describe';

const CLEAR_SCREEN = '\x1b[2J\x1b[H';
const POLL_MS = 200;

/** Prints on each change, until it is interrupted or nobody reads any more. */
export async function watchStatus(call: Call, named: SessionView | undefined): Promise<number> {
  const stop = new AbortController();
  void Promise.race([once(process, 'SIGINT'), once(openStdout(), 'error')]).then(() => stop.abort());
  const show = printerFor(call);
  if (named) await followFile(named.file, show, stop.signal);
  else await followWorkspace(show, stop.signal);
  return 0;
}

function printerFor(call: Call): (found: WorkspaceSessions) => void {
  let shown = '';
  const warned = new Set<string>();
  return (found) => {
    const text = call.flag('json') ? JSON.stringify(statusData(found)) : `${describeSessions(found.views)}\n\n`;
    if (text === shown) return;
    shown = text;
    if (process.stdout.isTTY && !call.flag('json')) {
      print(CLEAR_SCREEN);
      warned.clear();
    }
    say(text);
    for (const problem of found.problems.filter((problem) => !warned.has(problem))) {
      warned.add(problem);
      warn(problem);
    }
  };
}

async function followWorkspace(show: (found: WorkspaceSessions) => void, stop: AbortSignal): Promise<void> {
  const watch = watchWorkspace([rootOf()], show);
  await once(stop, 'abort');
  await watch.close();
}

/** A named transcript may lie anywhere, so it is polled. */
async function followFile(file: string, show: (found: WorkspaceSessions) => void, stop: AbortSignal): Promise<void> {
  const memory: ReadMemory = new Map();
  while (!stop.aborted) {
    try {
      show({ views: [await viewOfFile(file, { memory })], problems: [] });
    } catch (error) {
      show({ views: [], problems: [describeError(error)] });
    }
    await sleep(POLL_MS);
  }
}
