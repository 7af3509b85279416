// The Task and Rules view, and the commands that edit the anchor.
import * as vscode from 'vscode';
import { INTENT_FIELDS, type IntentFields } from '../../../anchor/intent';
import { describeError } from '../../../base/errors';
import { oneLine } from '../../../base/text';
import { oneAtATime } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { orCancel } from '../commands';
import { asLabel, sessionToShow } from '../display';
import type { Host } from '../host';
import { tellReport } from '../notifications';
import {
  askFor,
  askForSession,
  pickFolder,
  pickSessionIfAny,
  required,
  titleFor,
  withSession,
  type SessionContext,
} from '../pickers';
import type { SessionTabs } from '../session-tabs';
import { createTree, problemRow } from '../tree';
import { openFile, pathOf, uriOf } from '../workspace';
import { registerRecovery } from './recovery';
import { registerRules } from './rules';

const INTENT_QUESTIONS: [keyof IntentFields, string][] = [
  ['outcome', 'what is true when the work is done'],
  ['approach', 'how to get there'],
  ['constraints', 'what must not change'],
  ['criteria', 'how you will know'],
  ['complexity', 'small, medium or large'],
];

const VIEW = 'contextSurf.anchor';

export function registerAnchor(host: Host, tabs: SessionTabs): vscode.Disposable {
  return vscode.Disposable.from(
    registerAnchorView(host, tabs),
    registerRules(host),
    registerRecovery(host),
    host.command('setTask', withSession(host, 'Set Task', setTask)),
    host.command('setIntent', (argument) => setIntent(host, argument)),
    host.command('choosePlan', withSession(host, 'Choose Plan', choosePlan)),
  );
}

async function setTask({ run, view, title }: SessionContext): Promise<void> {
  const prompt = "What is the job in hand? Leave it empty to follow the session's latest real request.";
  const text = orCancel(await vscode.window.showInputBox({ title, prompt, value: view().chosenTask?.text })).trim();
  tellReport((await run('anchor task', text ? { text } : { auto: true })).report, view());
}

async function setIntent({ sessions, inBackground, runAction }: Host, argument: unknown): Promise<void> {
  const view = await pickSessionIfAny(sessions, argument, 'Set Goal');
  const root = view?.root ?? (await pickFolder('Set Goal'));
  const fields = view ? await inBackground('anchor.intentFields', view) : {};
  for (const [index, [name, hint]] of INTENT_QUESTIONS.entries()) {
    const value = oneLine(fields[name] ?? '');
    const typed = await askFor(
      { title: titleFor(`Set Goal (${index + 1}/${INTENT_QUESTIONS.length})`, view) },
      {
        prompt: `${INTENT_FIELDS[name]}: ${hint}`,
        value,
        ...(name === 'outcome' ? { validateInput: required } : { placeHolder: 'Optional' }),
      },
    );
    // An input box has one line, so an answer that was left alone keeps its own.
    if (typed !== value) fields[name] = typed;
  }
  await openFile((await runAction('anchor intent', fields, { view, root })).data.file);
}

async function choosePlan({ run, view, title }: SessionContext): Promise<void> {
  const { candidates = [] } = (await run('anchor plan', {})).data;
  const items = [
    ...candidates.map((file) => ({ label: asLabel(file), choose: () => file })),
    { label: '$(folder-opened) Another File…', choose: () => browseForPlan(view().root) },
    { label: '$(discard) The One That the Session Read or Wrote', choose: () => undefined },
  ];
  const chosen = orCancel(
    await vscode.window.showQuickPick(items, { title, placeHolder: "Which file lists the work's steps?" }),
  );
  const file = await chosen.choose();
  tellReport((await run('anchor plan', { file, auto: file === undefined })).report, view());
}

async function browseForPlan(root: string | null): Promise<string> {
  const defaultUri = root === null ? undefined : uriOf(root);
  return pathOf(orCancel((await vscode.window.showOpenDialog({ title: 'Choose Plan', defaultUri }))?.[0]));
}

/** The Task and Rules view. It reads and watches only while it is visible. */
function registerAnchorView(host: Host, tabs: SessionTabs): vscode.Disposable {
  const { sessions, displayCommand } = host;
  const tree = createTree(VIEW);
  let shown: SessionView | undefined;
  /** A session that the user asked to see. It holds until the view is hidden or the pin changes. */
  let asked: { key: string; pinnedKey: string | undefined } | undefined;
  let following = new AbortController();

  function sessionWanted(): SessionView | undefined {
    if (asked?.pinnedKey !== sessions.pinned?.key) asked = undefined;
    const { views, pinned } = sessions;
    return (
      sessions.byKey(asked?.key ?? tabs.keyInSight()) ??
      pinned ??
      sessionToShow(views, shown?.key, Date.now()) ??
      views[0]
    );
  }

  const follow = oneAtATime(async () => {
    const view = shown;
    const { signal } = (following = new AbortController());
    if (!view) return tree.show([]);
    let seen = '';
    try {
      while (tree.view.visible && !signal.aborted) {
        const outline = await host.withControl(
          { signal },
          'anchor.nextOutline',
          view,
          seen,
          vscode.workspace.isTrusted,
        );
        if (view.key === shown?.key) tree.show(outline.rows);
        seen = outline.digest;
      }
    } catch (error) {
      tree.show([problemRow(`The task and rules cannot be read. ${describeError(error)}`, 0)]);
    }
  });

  function restart(): void {
    shown = sessionWanted();
    following.abort();
    // Not `quietly`, which is for work that ends.
    void follow();
  }

  async function show(view: SessionView | undefined): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    asked = view && { key: view.key, pinnedKey: sessions.pinned?.key };
    restart();
  }

  return vscode.Disposable.from(
    tree,
    { dispose: () => following.abort() },
    sessions.onDidChange(() => (sessionWanted() === shown ? undefined : restart())),
    tabs.onDidChange(() => {
      if (tabs.keyInSight() !== undefined) asked = undefined;
      if (sessionWanted() !== shown) restart();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    tree.view.onDidChangeVisibility(({ visible }) => {
      if (!visible) asked = undefined;
      restart();
    }),
    displayCommand('showAnchor', async (argument) =>
      show(await pickSessionIfAny(sessions, argument, 'Show Task and Rules', 'reads')),
    ),
    displayCommand('switchAnchor', async () => show(await askForSession(sessions, 'Switch Session'))),
    displayCommand('openAnchorFile', openAnchorFile),
  );
}

async function openAnchorFile(path: unknown, line: unknown): Promise<void> {
  if (typeof path !== 'string') return;
  const selection = typeof line === 'number' ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  await vscode.window.showTextDocument(uriOf(path), { selection });
}
