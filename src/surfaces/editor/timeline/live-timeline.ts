import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { oneAtATime, SECOND } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import type { Timeline } from '../../../timeline/messages';
import type { Frame } from '../frame/frame';
import { loadPage } from './page';

const GONE = 'This session is no longer among those of the workspace, so the timeline has stopped following it.';

/** `at` tells the turn from one that takes its number after a rewind. */
interface WholePrompt {
  turn: number;
  at: number | null | undefined;
  prompt: string;
}

/** Shows a session's timeline in a tab, and keeps it current while it is visible. */
export function followSession(frame: Frame, key: string, panel: vscode.WebviewPanel): void {
  const page = loadPage(frame.context, 'timeline', panel, (message) => {
    if (message.type === 'prompt') void readPrompt(message.turn);
    if (message.type === 'handoff') void vscode.commands.executeCommand('contextSurf.writeHandoff', key);
  });
  let whole: WholePrompt | undefined;
  let drawn: SessionView | undefined;
  let watched: string | undefined;
  let isOpen = true;

  const draw = oneAtATime(async () => {
    await frame.sessions.firstRead;
    if (!isOpen || !panel.visible) return;
    const view = frame.sessions.byKey(key);
    if (!view) page.show({ type: 'problem', text: GONE });
    if (drawn === (drawn = view) || !view) return;
    try {
      const { timeline, journalFile } = await frame.inBackground('timeline.draw', view);
      page.show({ type: 'timeline', sessionKey: key, timeline: withWholePrompt(timeline, whole) });
      // A checkpoint or a handoff changes the journal, and not the session.
      if (isOpen && watched === undefined) watchFile((watched = journalFile), { interval: SECOND }, drawAnew);
    } catch (error) {
      page.show({ type: 'problem', text: describeError(error) });
    }
  });
  function drawAnew(): void {
    drawn = undefined;
    void draw();
  }

  async function readPrompt(turn: number): Promise<void> {
    const view = frame.sessions.byKey(key);
    if (!view) return;
    const at = view.session.turnLog.find((record) => record.turn === turn)?.at;
    try {
      const prompt = await frame.inBackground('timeline.wholePrompt', view.file, turn);
      whole = prompt === undefined ? undefined : { turn, at, prompt };
      drawAnew();
    } catch (error) {
      page.show({ type: 'problem', text: describeError(error) });
    }
  }

  const listeners = [frame.sessions.onDidChange(() => void draw()), panel.onDidChangeViewState(() => void draw())];
  panel.onDidDispose(() => {
    isOpen = false;
    for (const listener of listeners) listener.dispose();
    if (watched !== undefined) unwatchFile(watched, drawAnew);
  });
  void draw();
}

function withWholePrompt(timeline: Timeline, whole: WholePrompt | undefined): Timeline {
  const turns = timeline.turns.map((turn) =>
    turn.turn === whole?.turn && turn.at === whole.at ? { ...turn, prompt: whole.prompt, isCut: false } : turn,
  );
  return { ...timeline, turns };
}
