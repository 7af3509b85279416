// The Handoffs view.
import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { asObject, asString } from '../../../base/json';
import { counted } from '../../../base/text';
import { oneAtATime } from '../../../base/time';
import type { StrandedWork } from '../../../handoff/after-crash';
import type { SessionView } from '../../../health/session-view';
import type { Host } from '../host';
import type { TransferMonitor } from '../transfer/monitor';
import { createLiveTree } from '../tree';
import { workspaceRoots } from '../workspace';
import { openWritten } from './commands';
import { handoffRows } from './rows';

/** The Handoffs view, with its offers for work that a crash left behind. */
export function registerHandoffsView(host: Host, monitor: TransferMonitor): vscode.Disposable {
  const { sessions, handoffs, inBackground, command } = host;
  let stranded: StrandedWork[] = [];
  let lookedAt = '';
  const tree = createLiveTree('contextSurf.handoffs', () => handoffRows(host, monitor, stranded));

  const findStranded = oneAtATime(async () => {
    const found: StrandedWork[] = [];
    for (const root of workspaceRoots()) {
      const views = sessions.views.filter((view) => view.root === root);
      await inBackground('handoffs.stranded', root, views).then(
        (work) => found.push(...work),
        (error: unknown) => host.log.error(describeError(error)),
      );
    }
    stranded = found;
    tree.redraw();
  });

  function onSessions(): void {
    const endings = sessions.views.map(endingOf).sort().join();
    if (endings !== lookedAt) host.quietly(findStranded);
    lookedAt = endings;
  }

  function onHandoffs(): void {
    const { length } = handoffs.pending;
    tree.view.badge = { value: length, tooltip: `${counted(length, 'handoff')} waiting` };
    tree.redraw();
    host.quietly(findStranded);
  }

  return vscode.Disposable.from(
    tree,
    sessions.onDidChange(onSessions),
    handoffs.onDidChange(onHandoffs),
    monitor.onDidChange(tree.redraw),
    command('handoffFromCheckpoint', async (file) => {
      if (typeof file === 'string')
        await openWritten(host, await host.runAction('handoff write', { checkpoint: file }));
    }),
    command('dismissStranded', async (row) => {
      const key = asString(asObject(row).sessionKey);
      if (key !== undefined) await inBackground('handoffs.dismissStranded', key);
      await findStranded();
    }),
  );
}

/** What can make a session stranded, without what changes at each line of a running one. */
function endingOf({ key, live, session, health }: SessionView): string {
  const stoppedAt = session.activity === 'failed' || !live ? session.lastActivityAt : null;
  return `${key} ${stoppedAt} ${health.state === 'unknown'}`;
}
