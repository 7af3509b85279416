// The Timeline tab.
import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import { describeError } from '../../base/errors';
import { asObject, asString } from '../../base/json';
import { clip } from '../../base/text';
import { oneAtATime, SECOND } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import type { Timeline } from '../../timeline/messages';
import { runOrFallBack, type Host } from './host';
import { pickSession } from './pickers';
import { loadPage, onRestored, openTab } from './webviews';

const GONE = 'This session is no longer among those of the workspace, so the timeline has stopped following it.';

/** `at` tells the turn from one that takes its number after a rewind. */
interface WholePrompt {
  turn: number;
  at: number | null | undefined;
  prompt: string;
}

export function registerTimeline(host: Host): vscode.Disposable {
  const timelines = new Map<string, vscode.WebviewPanel>();

  function adoptTimeline(key: string, panel: vscode.WebviewPanel): void {
    timelines.set(key, panel);
    panel.onDidDispose(() => timelines.get(key) === panel && timelines.delete(key));
    followSession(host, key, panel);
  }

  async function showTimeline(argument: unknown): Promise<void> {
    const { key, title } = await pickSession(host.sessions, argument, 'Show Session');
    const open = timelines.get(key);
    if (open) open.reveal();
    else adoptTimeline(key, openTab('timeline', `Timeline: ${clip(title, 28)}`));
  }

  function closePages(): void {
    for (const panel of [...timelines.values()]) panel.dispose();
  }

  return vscode.Disposable.from(
    { dispose: closePages },
    onRestored('timeline', (panel, state) => {
      const key = asString(asObject(state).sessionKey);
      if (key === undefined) panel.dispose();
      else adoptTimeline(key, panel);
    }),
    host.displayCommand('showTimeline', (argument) => runOrFallBack(host, 'timeline', () => showTimeline(argument))),
    host.points.statusMenu.add(() => [{ title: '$(graph-line) Show Session', command: 'contextSurf.showTimeline' }]),
  );
}

/** Shows a session's timeline in a tab, and keeps it current while it is visible. */
function followSession(host: Host, key: string, panel: vscode.WebviewPanel): void {
  const page = loadPage(host.context, 'timeline', panel, (message) => {
    if (message.type === 'prompt') void readPrompt(message.turn);
    if (message.type === 'handoff') void vscode.commands.executeCommand('contextSurf.writeHandoff', key);
  });
  let whole: WholePrompt | undefined;
  let drawn: SessionView | undefined;
  let watched: string | undefined;
  let isOpen = true;

  const draw = oneAtATime(async () => {
    await host.sessions.firstRead;
    if (!isOpen || !panel.visible) return;
    const view = host.sessions.byKey(key);
    if (!view) page.show({ type: 'problem', text: GONE });
    if (drawn === (drawn = view) || !view) return;
    try {
      const { timeline, journalFile } = await host.inBackground('timeline.draw', view);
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
    const view = host.sessions.byKey(key);
    if (!view) return;
    const at = view.session.turnLog.find((record) => record.turn === turn)?.at;
    try {
      const prompt = await host.inBackground('timeline.wholePrompt', view.file, turn);
      whole = prompt === undefined ? undefined : { turn, at, prompt };
      drawAnew();
    } catch (error) {
      page.show({ type: 'problem', text: describeError(error) });
    }
  }

  const listeners = [host.sessions.onDidChange(() => void draw()), panel.onDidChangeViewState(() => void draw())];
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
