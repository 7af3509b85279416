// The demo in the editor: its commands, its page, its rows and its status item.
import { rmSync } from 'node:fs';
import * as vscode from 'vscode';
import { captionOf, HANDOFF_STEP, STEPS } from '../../actions/demo-story';
import { commandOffer, type CommandOffer } from '../../actions/report';
import { asNumber, asObject, asString } from '../../base/json';
import type { Quotation } from '../../recall/wording';
import { Replay } from './demo-replay';
import type { Reading } from './display';
import type { Host } from './host';
import { accept } from './notifications';
import { dialogueTab } from './recall';
import { followSession, type FollowedSession, type SessionSource } from './session-page';
import { sessionRow } from './session-rows';
import { lookOf, showLook } from './status-bar';
import type { Row } from './tree';
import { onRestored, openTab } from './webviews';

/** The stage's folder and the step, through a reload. */
const SAVED = 'demo';
/** The handoff is shown under this scheme, because opening a file of the stage makes git ask about its repository. */
const SCHEME = 'context-surf-demo';

const ABOUT: Reading = ['Demo', 'a recorded session, and none of this workspace. Click to show it.'];

const OFFERS = {
  next: commandOffer('Next', 'demo.next'),
  handOff: commandOffer('Hand Off Now', 'demo.next'),
  read: commandOffer('Read the Handoff', 'demo.readHandoff'),
  show: commandOffer('Show the Demo', 'startDemo'),
  end: commandOffer('End Demo', 'endDemo'),
};

interface Demo {
  replay: Replay;
  /** None while its tab from before a reload has not been shown. */
  page?: FollowedSession;
  dialogue: ReturnType<typeof dialogueTab>;
}

export function registerDemo(host: Host): vscode.Disposable {
  const { context, points, displayCommand } = host;
  const item = vscode.window.createStatusBarItem('contextSurf.demo', vscode.StatusBarAlignment.Right, 101);
  Object.assign(item, { name: 'Context Surf Demo', command: OFFERS.show.command });
  let demo: Demo | undefined;
  /** Starting, resuming and ending take turns. */
  let turn: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> =>
    (turn = turn.then(work, work)) as Promise<Result>;

  function draw(): void {
    const view = demo?.replay.view;
    points.sessionsOnTop.redraw();
    if (!view) return item.hide();
    const look = lookOf(view, { added: [ABOUT] });
    showLook(item, { ...look, icon: 'beaker', line: `Demo: ${look.line}` });
  }

  async function begin(step: number): Promise<Demo> {
    const replay = new Replay(await host.inBackground('demo.setStage', context.extensionPath));
    replay.onDidChange(draw);
    demo = { replay, dialogue: dialogueTab({ ...host, ...replay.background, place: () => replay.place }) };
    await context.workspaceState.update(SAVED, { folder: replay.stage.folder, step });
    await vscode.commands.executeCommand('setContext', 'contextSurf.demoIsOn', true);
    return demo;
  }

  async function playTo(playing: Demo, step: number, watched: boolean): Promise<void> {
    const { replay } = playing;
    if (step < replay.step || step >= STEPS.length) return;
    try {
      await Promise.all([
        context.workspaceState.update(SAVED, { folder: replay.stage.folder, step }),
        replay.playTo(step, { watched }),
      ]);
    } catch (error) {
      if (demo === playing) await inTurn(end);
      throw error;
    }
    await askItsQuestion(playing);
  }

  function adopt(shown: Demo, panel: vscode.WebviewPanel): void {
    shown.page = followSession(context, panel, sourceOf(shown));
    panel.onDidDispose(() => demo === shown && host.quietly(() => inTurn(end)));
    host.quietly(() => askItsQuestion(shown));
  }

  async function show(key?: unknown): Promise<void> {
    const [shown, isNew] = await inTurn(async () => (demo ? [demo, false] : [await begin(0), true]) as [Demo, boolean]);
    if (typeof key === 'string') shown.replay.choose(key);
    if (shown.page) return shown.page.panel.reveal();
    const stale = tabsWhere(isDemoPage);
    adopt(shown, openTab('demo', 'Demo'));
    await vscode.window.tabGroups.close(stale);
    if (isNew) await playTo(shown, 0, true);
  }

  async function end(): Promise<void> {
    const ending = demo;
    demo = undefined;
    const folder = ending?.replay.stage.folder ?? asString(asObject(context.workspaceState.get(SAVED)).folder);
    if (ending) {
      const stopped = ending.replay.stop();
      draw();
      ending.dialogue.dispose();
      ending.page?.panel.dispose();
      await vscode.commands.executeCommand('setContext', 'contextSurf.demoIsOn', false);
      await vscode.window.tabGroups.close(tabsWhere((tab) => isHandoff(tab) || (!ending.page && isDemoPage(tab))));
      await stopped;
    }
    if (folder === undefined) return;
    await host.inBackground('demo.clearStage', folder);
    await context.workspaceState.update(SAVED, undefined);
  }

  /** After a reload the demo is played again to its step, on a new stage. Without its tab it is over. */
  async function resume(): Promise<void> {
    const step = asNumber(asObject(context.workspaceState.get(SAVED)).step);
    if (step === undefined) return;
    const resumed = await inTurn(async () => {
      await end();
      return step in STEPS && tabsWhere(isDemoPage).length > 0 ? begin(step) : undefined;
    });
    if (resumed) await playTo(resumed, step, false);
  }

  async function readHandoff(): Promise<void> {
    if (demo) await playTo(demo, HANDOFF_STEP, false);
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path: '/The demo’s handoff.md' }));
  }

  async function handoffText(): Promise<string> {
    await resuming;
    const file = demo?.replay.played?.transfer?.file;
    return file
      ? new TextDecoder().decode(await vscode.workspace.fs.readFile(vscode.Uri.file(file)))
      : 'The demo has ended.';
  }

  /** The window is closing, and will wait for no job. */
  function abandon(): void {
    const replay = demo?.replay;
    demo = undefined;
    void replay?.stop();
    if (replay) rmSync(replay.stage.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  const resuming = new Promise<void>((resolve) => host.quietly(() => resume().finally(resolve)));

  // The demo uses nothing of the workspace, so it plays in an untrusted one too.
  return vscode.Disposable.from(
    { dispose: abandon },
    item,
    points.sessionsOnTop.add(() => (demo ? rowsOf(demo.replay) : [])),
    points.withoutSession.add((purpose) => (demo ? [purpose === 'handoff' ? OFFERS.read : OFFERS.show] : [])),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent: handoffText }),
    onRestored(
      'demo',
      (panel) => void resuming.then(() => (demo && !demo.page ? adopt(demo, panel) : void panel.dispose())),
    ),
    vscode.window.tabGroups.onDidChangeTabs(() => {
      if (demo?.replay.played && !demo.page && tabsWhere(isDemoPage).length === 0) host.quietly(() => inTurn(end));
    }),
    displayCommand('startDemo', show),
    displayCommand('endDemo', () => inTurn(end)),
    displayCommand('demo.next', () => demo && playTo(demo, demo.replay.step + 1, true)),
    displayCommand('demo.readHandoff', readHandoff),
  );
}

async function askItsQuestion({ replay, page }: Demo): Promise<void> {
  const question = STEPS[replay.step]?.question;
  if (question !== undefined) await page?.ask(question);
}

/** The page's own buttons are commands about the workspace's sessions, so none of them is passed on. */
function sourceOf({ replay, dialogue }: Demo): SessionSource {
  const viewWhenPlayed = async (): Promise<Replay['view']> => {
    if (!replay.view) await new Promise((resolve) => void replay.onDidChange(resolve));
    return replay.view;
  };
  return {
    key: 'demo',
    view: viewWhenPlayed,
    onDidChange: replay.onDidChange,
    inBackground: replay.background.inBackground,
    place: () => replay.place,
    async accept(offer) {
      if (offer.command === 'contextSurf.openPassage') await dialogue.show(offer.arguments?.[0] as Quotation);
      // A step that is still playing must not hold up the next press.
      else if (Object.values(OFFERS).includes(offer)) void accept(offer);
    },
    guide() {
      const { step: index, played, isStepPlayed } = replay;
      const step = STEPS[index];
      if (!step) return undefined;
      const text = captionOf(step, isStepPlayed ? played : undefined);
      return { step: index + 1, of: STEPS.length, text, pointsAt: step.pointsAt, offers: offersAt(index) };
    },
  };
}

function offersAt(step: number): CommandOffer[] {
  if (step === STEPS.length - 1) return [OFFERS.end, OFFERS.read];
  if (step === HANDOFF_STEP) return [OFFERS.next, OFFERS.read, OFFERS.end];
  return [step === HANDOFF_STEP - 1 ? OFFERS.handOff : OFFERS.next, OFFERS.end];
}

/** A row has no `sessionKey` and no menu, so no command can take it for a session of the workspace. */
function rowsOf({ played }: Replay): Row[] {
  const views = played?.views ?? [];
  return views.map((view, index) => {
    const { label, tooltip, tone } = sessionRow(view, { added: [ABOUT] });
    const description = views.length === 1 ? view.title : `${index === 0 ? 'fresh' : 'old'} session`;
    const command = { ...OFFERS.show, arguments: [view.key] };
    return { id: `demo ${view.key}`, label: `Demo: ${label}`, description, tooltip, icon: 'beaker', tone, command };
  });
}

function tabsWhere(fits: (tab: vscode.Tab) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(fits);
}

function isDemoPage({ input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith('contextSurf.demo');
}

function isHandoff({ input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputText && input.uri.scheme === SCHEME;
}
