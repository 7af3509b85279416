// Creates the state that the features share in the extension host.
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Result } from '../../actions/action';
import type { CommandOffer } from '../../actions/report';
import type { ActionData, ActionInput, ActionName } from '../../actions/table';
import { describeError, SurfError } from '../../base/errors';
import type { SettingValues } from '../../base/settings';
import { oneAtATime } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import { createBackground, createCommands, type Background, type Commands } from './commands';
import type { Reading } from './display';
import { accept, naming, notifyOnce, tell, turnOff, type Notice, type SessionReport } from './notifications';
import { Handoffs, Sessions } from './stores';
import { JobThreads, startWorker, WatchThread, type JobControl } from './threads';
import type { Row } from './tree';
import type { Place } from './worker/action-jobs';
import { userSettings, workspaceFileSettings, workspaceRoots } from './workspace';

const MIRRORED = 'mirroredSettings';

/** What an action is run on, and how its run is watched. */
interface ActionTarget {
  view?: SessionView;
  /** The one folder that is meant. Without it, all are. */
  root?: string;
  control?: JobControl;
}

export type RunAction = <Name extends ActionName>(
  name: Name,
  input: ActionInput<Name>,
  target?: ActionTarget,
) => Promise<Result<ActionData<Name>>>;

type Manifest = typeof import('../../../package.json');

/** What features share. */
export interface Host extends Background, Commands {
  context: vscode.ExtensionContext;
  contributes: Manifest['contributes'];
  log: vscode.LogOutputChannel;
  /** Runs an action of the table in a worker thread. */
  runAction: RunAction;
  /** This window, or one of its folders, as a job needs to know it. */
  place: (root?: string) => Place;
  sessions: Sessions;
  handoffs: Handoffs;
  points: ExtensionPoints;
  notifyOnce: (notice: Notice) => void;
  /** The editor's own `User` folder, where its chat keeps sessions. */
  editorHome: string;
  /** Reads the sessions and handoffs afresh, and resolves when they are shown. */
  refresh: () => Promise<void>;
}

interface ExtensionPoints {
  /** Lines in a session's tooltip. */
  tooltip: ExtensionPoint<SessionView, Reading>;
  /** Rows above the workspace's sessions. */
  sessionsOnTop: ExtensionPoint<void, Row>;
  /** Rows below a session. */
  sessionRows: ExtensionPoint<SessionView, Row>;
  /** What a command does instead in a workspace with no session, as while the demo plays. */
  withoutSession: ExtensionPoint<'handoff' | 'timeline', CommandOffer>;
}

export function createHost(context: vscode.ExtensionContext): Host {
  const log = vscode.window.createOutputChannel('Context Surf', { log: true });
  const commands = createCommands(log);
  const threads = new JobThreads(() => startWorker(context.extensionPath, 'jobs'), workspaceFileSettings);
  const sessions: Sessions = new Sessions(context.workspaceState, {
    keep: (key) => watchThread.keep(key),
    listAll: () => background.withProgress('Reading every session', 'sessions.all', workspaceRoots(), editorHome),
  });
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
    const workspaceFile = workspaceFileSettings();
    await watchThread.watch({ roots: workspaceRoots(), editorHome, storage, workspaceFile, kept: sessions.kept });
    await handoffs.reload();
  };

  const place = (root?: string): Place => ({
    roots: root === undefined ? workspaceRoots() : [root],
    editorHome,
    packageFolder: context.extensionPath,
    isTrusted: vscode.workspace.isTrusted,
  });
  const runAction: RunAction = async (name, input, { root, control = {}, view } = {}) => {
    // Whatever is then said of the outcome names the session.
    const session = view && { agentName: view.agentName, title: view.title };
    try {
      const result = await background.withControl(control, 'action.run', name, input, place(root), { view });
      const report: SessionReport = { ...result.report, session };
      return { ...(result as Result<ActionData<typeof name>>), report };
    } catch (error) {
      if (error instanceof SurfError) error.message = naming(session, error.message);
      throw error;
    }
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
    contributes: (context.extension.packageJSON as Manifest).contributes,
    runAction,
    place,
    log,
    sessions,
    handoffs,
    editorHome,
    refresh,
    notifyOnce: (notice) => commands.quietly(() => notifyOnce(background, notice)),
    points: {
      tooltip: new ExtensionPoint(),
      sessionsOnTop: new ExtensionPoint(),
      sessionRows: new ExtensionPoint(),
      withoutSession: new ExtensionPoint(),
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
    const replaced = (await threads.run('host.mirrorSettings', [now, before])) as string[];
    await memory.update(MIRRORED, now);
    if (replaced.length > 0)
      tell({ text: `The editor's settings replace what surf had set for ${replaced.join(', ')}.` });
  } catch (error) {
    tell({ level: 'warning', text: `Your Context Surf settings are not in force. ${describeError(error)}` });
  }
}

/** A place in one feature's UI to which other features add. */
class ExtensionPoint<Subject, Item> {
  private readonly providers = new Set<(subject: Subject) => Item[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** `provide` runs at every redraw, so it answers from memory. Call `redraw` when its answer has changed. */
  add(provide: (subject: Subject) => Item[]): vscode.Disposable {
    this.providers.add(provide);
    this.redraw();
    return new vscode.Disposable(() => this.providers.delete(provide));
  }

  itemsFor(subject: Subject): Item[] {
    return [...this.providers].flatMap((provide) => provide(subject));
  }

  redraw(): void {
    this.changed.fire();
  }
}

/** Runs a command, unless there is no session and a fallback is registered for that case. */
export async function runOrFallBack<Result>(
  { sessions, points }: Host,
  purpose: 'handoff' | 'timeline',
  run: () => Promise<Result>,
): Promise<Result | void> {
  await sessions.firstRead;
  const [fallback] = sessions.views.length === 0 ? points.withoutSession.itemsFor(purpose) : [];
  return fallback ? accept(fallback) : run();
}
