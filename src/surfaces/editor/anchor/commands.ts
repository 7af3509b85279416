// The Anchor view, and the commands that edit the anchor or check something against it.
import * as vscode from 'vscode';
import { INTENT_FIELDS, type IntentFields } from '../../../anchor/intent';
import { describeError } from '../../../base/errors';
import { displayPath } from '../../../base/paths';
import { clip, counted, oneLine } from '../../../base/text';
import { oneAtATime } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { orCancel } from '../commands';
import { asLabel, sessionToShow } from '../display';
import type { Host } from '../host';
import { tell, type Offer } from '../notifications';
import {
  askFor,
  askForSession,
  copyForAgent,
  nameOf,
  offerFor,
  pickFolder,
  pickSessionIfAny,
  required,
  withSession,
  type SessionContext,
} from '../pickers';
import type { Advance } from '../stores';
import { createTree, problemRow } from '../tree';
import { createReportPage, offerButton, type ReportPage } from '../webviews';
import { isOn, openFile } from '../workspace';
import { recover, registerSignals } from './recovery';
import { registerRules } from './rules';

const INTENT_QUESTIONS: [keyof IntentFields, string][] = [
  ['outcome', 'what is true when the work is done'],
  ['approach', 'how to get there'],
  ['constraints', 'what must not change'],
  ['criteria', 'how you will know'],
  ['complexity', 'small, medium or large'],
];

const CHECKS = {
  'anchor.checkAction': 'What is the agent about to do?',
  'anchor.checkQuotation': 'Which words does the agent say that the anchor holds?',
};

const TITLE = 'What Was Lost?';
const VIEW = 'contextSurf.anchor';

export function registerAnchor(host: Host): vscode.Disposable {
  // Recovery has a page of its own, so that a check made on the way does not replace its step.
  const [reports, recovery] = [createReportPage(host, 'anchorReport'), createReportPage(host, 'recovery')];
  return vscode.Disposable.from(
    reports,
    recovery,
    registerAnchorView(host),
    registerEdits(host),
    registerChecks(host, reports),
    registerLost(host, reports),
    registerRules(host),
    registerSignals(host),
    host.command(
      'recover',
      withSession(host, 'Recover', (context) => recover({ ...context, page: recovery })),
    ),
    host.points.statusMenu.add(menuEntries),
  );
}

function menuEntries({ session }: SessionView): Offer[] {
  const lost = { title: '$(history) What Was Lost?', command: 'contextSurf.whatWasLost' };
  return [
    { title: '$(target) Show Anchor', command: 'contextSurf.showAnchor' },
    ...(session.compactionCount > 0 ? [lost] : []),
    { title: '$(report) Report Drift', command: 'contextSurf.reportDrift' },
    { title: '$(compass) Recover', command: 'contextSurf.recover' },
    { title: '$(pass) Finish Session', command: 'contextSurf.finishSession' },
  ];
}

function registerEdits(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.command('setIntent', (argument) => setIntent(host, argument)),
    host.command('choosePlan', withSession(host, 'Choose Plan', choosePlan)),
    host.command('addScopeNote', withSession(host, 'Add Scope Note', addScopeNote)),
  );
}

async function setIntent({ sessions, inBackground }: Host, argument: unknown): Promise<void> {
  const view = await pickSessionIfAny(sessions, argument, 'Set Intent');
  const root = view?.root ?? (await pickFolder('Set Intent'));
  const fields = view ? await inBackground('anchor.intentFields', view) : {};
  for (const [index, [name, hint]] of INTENT_QUESTIONS.entries()) {
    const value = oneLine(fields[name] ?? '');
    const typed = await askFor(
      { title: `Set Intent (${index + 1}/${INTENT_QUESTIONS.length})` },
      {
        prompt: `${INTENT_FIELDS[name]}: ${hint}`,
        value,
        ...(name === 'outcome' ? { validateInput: required } : { placeHolder: 'Optional' }),
      },
    );
    // An input box has one line, so an answer that was left alone keeps its own.
    if (typed !== value) fields[name] = typed;
  }
  await openFile((await inBackground('anchor.setIntent', root, fields, view?.key ?? null)).file);
}

async function choosePlan({ inBackground, view, title }: SessionContext): Promise<void> {
  const candidates = await inBackground('anchor.planCandidates', view());
  const items = [
    ...candidates.map((file) => ({ label: asLabel(file), choose: () => file })),
    { label: '$(folder-opened) Another File…', choose: () => browseForPlan(view().root) },
    { label: '$(discard) The One That the Session Read or Wrote', choose: () => null },
  ];
  const chosen = orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: asLabel(nameOf(view())) }));
  const { path } = await inBackground('anchor.choosePlan', view(), await chosen.choose());
  const plan = path === null ? 'the one that it read or wrote' : displayPath(view().root, path);
  tell({ text: `The plan of the ${nameOf(view())} is now ${plan}.` });
}

async function browseForPlan(root: string | null): Promise<string> {
  const defaultUri = root === null ? undefined : vscode.Uri.file(root);
  return orCancel((await vscode.window.showOpenDialog({ title: 'Choose Plan', defaultUri }))?.[0]).fsPath;
}

async function addScopeNote(context: SessionContext): Promise<void> {
  const text = await askFor(context, { prompt: 'What is now in scope, or out of it?', validateInput: required });
  await context.inBackground('anchor.addNote', context.view(), 'scope', text);
  tell({ text: `Added the scope note to the anchor of the ${nameOf(context.view())}.` });
}

/** The commands that compare something with the anchor. They only read. */
function registerChecks(host: Host, page: ReportPage): vscode.Disposable {
  const register = (name: string, title: string, run: (context: SessionContext) => Promise<void>): vscode.Disposable =>
    host.displayCommand(name, withSession(host, title, run));
  return vscode.Disposable.from(
    register('checkAnchor', 'Anchor Check', (context) => check(context, page, 'anchor.checkAction')),
    register('checkQuotation', 'Check a Quotation', (context) => check(context, page, 'anchor.checkQuotation')),
    register('finishSession', 'Finish Session', (context) => finish(context, page)),
    register('copyAnchor', 'Copy Anchor', async (context) =>
      copyForAgent(context, 'the anchor', await context.inBackground('anchor.message', context.view())),
    ),
  );
}

async function check(context: SessionContext, page: ReportPage, job: keyof typeof CHECKS): Promise<void> {
  const { title, view, inBackground } = context;
  const asked = await askFor(context, { prompt: CHECKS[job], validateInput: required });
  const { passes, headline, lines, rules, problems } = await inBackground(job, view(), asked);
  const items = lines.map(({ place, text, path, line }) =>
    path === null
      ? `${place}: ${text}`
      : { text, link: offerButton({ title: place, command: 'contextSurf.openAnchorFile', arguments: [path, line] }) },
  );
  const offers = [offerFor(context, 'Report Drift', 'reportDrift'), offerFor(context, 'Recover', 'recover')];
  page.show({
    title,
    subject: nameOf(view()),
    paragraphs: [`"${asked}"`, headline],
    buttons: passes ? [] : offers.map(offerButton),
    lists: [
      { title: 'From the anchor', items },
      { title: 'Rules in force', items: rules },
      { title: 'Notes', items: problems },
    ],
  });
}

async function finish({ host, title, view }: SessionContext, page: ReportPage): Promise<void> {
  const { ready, text } = await host.withProgress('Checking the work', 'anchor.finish', view());
  if (ready) tell({ text });
  else page.show({ title, subject: nameOf(view()), paragraphs: ['The work is not ready for review yet.'], text });
}

function registerLost(host: Host, page: ReportPage): vscode.Disposable {
  const openedAt = Date.now();
  return vscode.Disposable.from(
    host.displayCommand(
      'whatWasLost',
      withSession(host, TITLE, (context) => showLost(context, page)),
    ),
    host.sessions.onDidAdvance((advance) => {
      if (hasNewSummary(advance, openedAt)) host.quietly(() => warnOfDroppedRules(host, advance));
    }),
  );
}

async function showLost(context: SessionContext, page: ReportPage): Promise<void> {
  const { headline, message } = await context.inBackground('anchor.lost', context.view());
  if (message === null) return tell({ text: headline });
  page.show({
    title: TITLE,
    subject: nameOf(context.view()),
    paragraphs: [headline],
    buttons: [{ title: 'Copy Message', press: () => copyForAgent(context, 'the message', message) }],
    text: message,
  });
}

/** A summary is written after its compaction's record. An old session that is taken up again brings old summaries. */
function hasNewSummary({ before, after }: Advance, openedAt: number): boolean {
  const compaction = after.session.compactions.at(-1);
  if (!compaction?.hasSummary) return false;
  if (!before) return (compaction.at ?? 0) >= openedAt;
  const { compactionCount, compactions } = before.session;
  return compactionCount < after.session.compactionCount || compactions.at(-1)?.hasSummary === false;
}

async function warnOfDroppedRules({ inBackground, notifyOnce }: Host, { after }: Advance): Promise<void> {
  const setting = 'notifications.compaction';
  if (!isOn(setting, after.root)) return;
  const { rules } = await inBackground('anchor.lost', after);
  const [first] = rules;
  if (first === undefined) return;
  notifyOnce({
    subject: after.key,
    name: `compaction ${after.session.compactionCount}`,
    setting,
    root: after.root,
    level: 'warning',
    text: `A compaction dropped ${counted(rules.length, 'rule')} from the ${nameOf(after)}: "${clip(first, 120)}"`,
    offers: [{ title: TITLE, command: 'contextSurf.whatWasLost', arguments: [after.key] }],
  });
}

/** The Anchor view. It reads and watches only while it is visible. */
function registerAnchorView(host: Host): vscode.Disposable {
  const { sessions, displayCommand } = host;
  const tree = createTree(VIEW);
  let shown: SessionView | undefined;
  /** A session that the user asked to see. It holds until the view is hidden or the pin changes. */
  let asked: { key: string; pinnedKey: string | undefined } | undefined;
  let following = new AbortController();

  function sessionWanted(): SessionView | undefined {
    if (asked?.pinnedKey !== sessions.pinned?.key) asked = undefined;
    const { views, pinned } = sessions;
    return sessions.byKey(asked?.key) ?? pinned ?? sessionToShow(views, shown?.key, Date.now()) ?? views[0];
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
      tree.show([problemRow(`The anchor cannot be read. ${describeError(error)}`, 0)]);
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
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    tree.view.onDidChangeVisibility(({ visible }) => {
      if (!visible) asked = undefined;
      restart();
    }),
    displayCommand('showAnchor', async (argument) => show(await pickSessionIfAny(sessions, argument, 'Show Anchor'))),
    displayCommand('switchAnchor', async () => show(await askForSession(sessions, 'Show Anchor'))),
    displayCommand('openAnchorFile', openAnchorFile),
  );
}

async function openAnchorFile(path: unknown, line: unknown): Promise<void> {
  if (typeof path !== 'string') return;
  const selection = typeof line === 'number' ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  await vscode.window.showTextDocument(vscode.Uri.file(path), { selection });
}
