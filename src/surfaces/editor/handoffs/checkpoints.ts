import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { oneAtATime } from '../../../base/time';
import { describeRedactions } from '../../../handoff/write';
import type { SessionView } from '../../../health/session-view';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import { pickSession } from '../frame/pick-session';

export function registerCheckpoints(frame: Frame): vscode.Disposable {
  const waiting = new Map<string, SessionView>();
  const failures = new Set<string>();

  const refreshWaiting = oneAtATime(async () => {
    for (const view of waiting.values()) {
      waiting.delete(view.key);
      await frame.inBackground('handoffs.checkpointIfDue', view).catch((error: unknown) => {
        const cause = describeError(error);
        frame.log.error(cause);
        // The user counts on checkpoints, so must hear that they fail, but not at every turn.
        if (!failures.has(view.key)) tellOfFailure(cause);
        failures.add(view.key);
      });
    }
  });

  return vscode.Disposable.from(
    frame.command('checkpoint', (argument) => checkpoint(frame, argument)),
    frame.sessions.onDidAdvance(({ before, after }) => {
      if (!vscode.workspace.isTrusted || (before && stageOf(before) === stageOf(after))) return;
      waiting.set(after.key, after);
      frame.quietly(refreshWaiting);
    }),
  );
}

/** A checkpoint can fall due only when one of these changes. */
function stageOf({ health, session }: SessionView): string {
  return [health.state, session.compactionCount, session.turns, session.activity].join();
}

function tellOfFailure(cause: string): void {
  const settings = {
    title: 'Settings',
    command: 'workbench.action.openSettings',
    arguments: ['contextSurf.checkpoints'],
  };
  tell({ level: 'warning', text: `An automatic checkpoint failed. ${cause}`, offers: [settings] });
}

async function checkpoint(frame: Frame, argument: unknown): Promise<void> {
  const view = await pickSession(frame.sessions, argument, 'Checkpoint');
  const { path, turn, redactions } = await frame.inBackground('handoffs.checkpoint', view);
  tell({
    text: `Saved a checkpoint of "${view.title}" at turn ${turn}. ${describeRedactions(redactions)}`,
    offers: [{ title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.file(path)] }],
  });
}
