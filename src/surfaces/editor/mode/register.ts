import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { oneAtATime } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import type { ModeReading } from './jobs';
import { registerResume } from './resume';
import { addInstructions, removeInstructions, toggle } from './switch';

export function registerMode(frame: Frame): vscode.Disposable {
  const { sessions, slots } = frame;
  let readings: ModeReading[] = [];
  const readingOf = ({ key }: SessionView): ModeReading | undefined => readings.find((reading) => reading.key === key);
  const read = oneAtATime(async () => {
    const fresh = await frame.inBackground(
      'mode.readings',
      sessions.views.map(({ key, root }) => ({ key, root })),
    );
    const hasChanged = JSON.stringify(fresh) !== JSON.stringify(readings);
    readings = fresh;
    if (hasChanged) slots.tooltip.redraw();
  });

  return vscode.Disposable.from(
    frame.command('toggleContextMode', async (key, on) => {
      await toggle(frame, key, typeof on === 'boolean' ? on : undefined);
      await read();
    }),
    frame.command('addModeInstructions', (folder) => addInstructions(frame, folder)),
    frame.command('removeModeInstructions', (folder) => removeInstructions(frame, folder)),
    registerResume(frame),
    keepLogsFresh(frame),
    sessions.onDidChange(() => frame.quietly(read)),
    slots.tooltip.add((view) => readingOf(view)?.gauges ?? []),
    slots.statusMenu.add((view) => [
      {
        title: `$(filter) Turn Context Mode ${readingOf(view)?.on ? 'Off' : 'On'}`,
        command: 'contextSurf.toggleContextMode',
        // The command line may have switched since the reading, and the entry must do what it says.
        arguments: [view.key, !readingOf(view)?.on],
      },
    ]),
  );
}

function keepLogsFresh(frame: Frame): vscode.Disposable {
  const waiting = new Map<string, SessionView>();
  const failedIn = new Set<string | null>();
  const writeWaiting = oneAtATime(async () => {
    for (const view of waiting.values()) {
      waiting.delete(view.key);
      try {
        await frame.inBackground('mode.keepLog', view);
      } catch (error) {
        frame.log.error(describeError(error));
        if (!failedIn.has(view.root))
          tell({ level: 'warning', text: `The session log is not kept. ${describeError(error)}` });
        failedIn.add(view.root);
      }
    }
  });
  return frame.sessions.onDidAdvance(({ after }) => {
    if (!vscode.workspace.isTrusted) return;
    waiting.set(after.key, after);
    frame.quietly(writeWaiting);
  });
}
