import * as vscode from 'vscode';
import { INTENT_FIELDS, type IntentFields } from '../../../anchor/intent';
import { displayPath } from '../../../base/paths';
import { oneLine } from '../../../base/text';
import { orCancel } from '../frame/commands';
import { asLabel } from '../frame/escape';
import { openFile, pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import { pickSessionIfAny } from '../frame/pick-session';
import { aboutSession, askFor, nameOf, required, type Errand } from './errand';

const INTENT_QUESTIONS: [keyof IntentFields, string][] = [
  ['outcome', 'what is true when the work is done'],
  ['approach', 'how to get there'],
  ['constraints', 'what must not change'],
  ['criteria', 'how you will know'],
  ['complexity', 'small, medium or large'],
];

export function registerEdits(frame: Frame): vscode.Disposable {
  return vscode.Disposable.from(
    frame.command('setIntent', (argument) => setIntent(frame, argument)),
    frame.command('choosePlan', aboutSession(frame, 'Choose Plan', choosePlan)),
    frame.command('addScopeNote', aboutSession(frame, 'Add Scope Note', addScopeNote)),
  );
}

async function setIntent({ sessions, inBackground }: Frame, argument: unknown): Promise<void> {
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

async function choosePlan({ inBackground, view, title }: Errand): Promise<void> {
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

async function addScopeNote(errand: Errand): Promise<void> {
  const text = await askFor(errand, { prompt: 'What is now in scope, or out of it?', validateInput: required });
  await errand.inBackground('anchor.addNote', errand.view(), 'scope', text);
  tell({ text: `Added the scope note to the anchor of the ${nameOf(errand.view())}.` });
}
