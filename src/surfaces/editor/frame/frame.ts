import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import type { SettingValues } from '../../../base/settings';
import { oneAtATime } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { createBackground, type Background } from './background';
import { createCommands, type Commands } from './commands';
import { workspaceRoots } from './folders';
import { Handoffs, type ListedHandoff } from './handoffs';
import { tell, type Offer } from './messages';
import { notifyOnce, turnOff, type Notice } from './notify-once';
import type { Reading } from './session-tooltip';
import { Sessions } from './sessions';
import { userSettings, workspaceFileSettings } from './settings';
import { Slot } from './slot';
import { startWorker } from './start-worker';
import { JobThreads } from './threads';
import type { Row } from './tree';
import { WatchThread } from './watch-thread';

/** What features share. Whatever holds no state is imported from this folder instead. */
export interface Frame extends Background, Commands {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  sessions: Sessions;
  handoffs: Handoffs;
  slots: Slots;
  notifyOnce: (notice: Notice) => void;
  /** The editor's own `User` folder, where its chat keeps sessions. */
  editorHome: string;
  /** Reads the sessions and handoffs afresh, and resolves when they are shown. */
  refresh: () => Promise<void>;
}

interface Slots {
  /** The status item's menu. A title may start with `$(icon)`. Without arguments, a command gets the session's key. */
  statusMenu: Slot<SessionView, Offer>;
  /** Lines in a session's tooltip. */
  tooltip: Slot<SessionView, Reading>;
  /** Rows below a session. */
  sessionRows: Slot<SessionView, Row>;
  /** Rows below a handoff. */
  handoffRows: Slot<ListedHandoff, Row>;
  /** A few words that lead a handoff's description, such as the state of its transfer. */
  handoffState: Slot<ListedHandoff, string>;
  /** Buttons on the notice about a handoff that was just written, by its path. */
  handoffWritten: Slot<string, Offer>;
  /** What a command does instead in a workspace with no session, as while the demo plays. */
  withoutSession: Slot<'handoff' | 'timeline', Offer>;
}

const MIRRORED = 'mirroredSettings';

export function createFrame(context: vscode.ExtensionContext): Frame {
  const log = vscode.window.createOutputChannel('Context Surf', { log: true });
  const commands = createCommands(log);
  const threads = new JobThreads(() => startWorker(context.extensionPath, 'jobs'), workspaceFileSettings);
  const sessions = new Sessions(context.workspaceState);
  const editorHome = editorHomeOf(context);
  const storage = context.storageUri?.fsPath;

  // Jobs and the watch read settings from disk, as the CLI does, so they wait until those are saved.
  let saved = Promise.resolve();
  const background = createBackground(threads, () => saved);
  const handoffs = new Handoffs(background);
  const watchThread = new WatchThread(
    () => startWorker(context.extensionPath, 'watch'),
    (update) => sessions.apply(update),
    () => commands.quietly(handoffs.reload),
  );
  const saveSettings = oneAtATime(() => mirrorSettings(context.globalState, threads));
  const refresh = async (): Promise<void> => {
    await (saved = saveSettings());
    await watchThread.watch({ roots: workspaceRoots(), editorHome, storage, workspaceFile: workspaceFileSettings() });
    await handoffs.reload();
  };

  const start = setTimeout(() => commands.quietly(refresh));
  context.subscriptions.push(
    { dispose: () => clearTimeout(start) },
    watchThread,
    threads,
    log,
    commands.displayCommand('refresh', refresh),
    commands.displayCommand('showLog', () => log.show()),
    commands.displayCommand('turnOff', turnOff),
    vscode.workspace.onDidChangeWorkspaceFolders(() => commands.quietly(refresh)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('contextSurf')) commands.quietly(refresh);
    }),
  );
  return {
    ...background,
    ...commands,
    context,
    log,
    sessions,
    handoffs,
    editorHome,
    refresh,
    notifyOnce: (notice) => commands.quietly(() => notifyOnce(background, notice)),
    slots: {
      statusMenu: new Slot(),
      tooltip: new Slot(),
      sessionRows: new Slot(),
      handoffRows: new Slot(),
      handoffState: new Slot(),
      handoffWritten: new Slot(),
      withoutSession: new Slot(),
    },
  };
}

/** Our storage is `User/globalStorage/<id>`, or `User/profiles/<profile>/globalStorage/<id>`. */
function editorHomeOf({ globalStorageUri }: vscode.ExtensionContext): string {
  return resolve(globalStorageUri.fsPath, '..', '..').replace(/[\\/]profiles[\\/][^\\/]+$/, '');
}

/** Keeps `~/.context-surf/settings.json` in step with the user's settings. A user who has none gets no file. */
async function mirrorSettings(memory: vscode.Memento, threads: JobThreads): Promise<void> {
  const now = userSettings();
  const before = memory.get<SettingValues>(MIRRORED, {});
  if (Object.keys({ ...before, ...now }).length === 0) return;
  try {
    await threads.run('frame.mirrorSettings', [now, before]);
    await memory.update(MIRRORED, now);
  } catch (error) {
    tell({ level: 'warning', text: `Your Context Surf settings are not in force. ${describeError(error)}` });
  }
}
