import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import type { PinnedRule } from '../../../rules/rule';
import type { Tripwire } from '../../../rules/tripwire';
import { orCancel } from '../frame/commands';
import { asLabel } from '../frame/escape';
import { openFile, pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { confirm, tell } from '../frame/messages';
import { pickInstructionFile } from '../frame/pick-instruction-file';
import { aboutSession, askFor, copyForAgent, nameOf, offerFor, pickItem, required, type Errand } from './errand';
import type { ListedRule } from './view/rule-list';

const SCOPES: (vscode.QuickPickItem & { scope: PinnedRule['scope'] })[] = [
  { label: 'For this workspace', description: 'It holds in every session here', scope: 'workspace' },
  { label: 'For this session only', scope: 'session' },
];

export function registerRules(frame: Frame): vscode.Disposable {
  const { command, displayCommand } = frame;
  return vscode.Disposable.from(
    command('addRule', aboutSession(frame, 'Add Rule', add)),
    command('pinRule', aboutSession(frame, 'Pin Rule', pin)),
    command('editRule', aboutSession(frame, 'Edit Rule', edit)),
    command('dismissRule', aboutSession(frame, 'Dismiss Rule', dismiss)),
    command('saveRule', aboutSession(frame, 'Save Rule', save)),
    command('setTripwire', aboutSession(frame, 'Set Tripwire', setTripwire)),
    command('removeTripwire', aboutSession(frame, 'Remove Tripwire', removeTripwire)),
    displayCommand('copyRecital', aboutSession(frame, 'Copy Recital', copyRecital)),
  );
}

async function pickRule(
  errand: Errand,
  none = 'no rules',
  fits: (rule: ListedRule) => boolean = () => true,
): Promise<ListedRule> {
  const rules = await errand.inBackground('rules.list', errand.view());
  const items = rules.filter(fits).map(({ id, text, marks }) => ({ id, label: text, description: marks }));
  const id = await pickItem(errand, items, none);
  const rule = rules.find((each) => each.id === id);
  if (!rule) throw new SurfError(`The ${nameOf(errand.view())} no longer has that rule.`);
  return rule;
}

async function pickScope({ title }: Errand): Promise<PinnedRule['scope']> {
  return orCancel(await vscode.window.showQuickPick(SCOPES, { title })).scope;
}

async function tellPinned(errand: Errand, { id, text, scope, tripwire }: PinnedRule): Promise<void> {
  const { watches } = await errand.inBackground('rules.proposeTripwire', errand.view(), id);
  const isOffered = watches !== '' && tripwire === null;
  tell({
    text: `Pinned for this ${scope}: "${text}"${isOffered ? ` A tripwire could watch ${watches}.` : ''}`,
    offers: isOffered ? [offerFor(errand, 'Set Tripwire', 'setTripwire', id)] : [],
  });
}

async function add(errand: Errand): Promise<void> {
  const words = await askFor(errand, { prompt: 'A rule that must survive every compaction', validateInput: required });
  await tellPinned(errand, await errand.inBackground('rules.add', errand.view(), words, await pickScope(errand)));
}

async function pin(errand: Errand): Promise<void> {
  const { id } = await pickRule(errand, 'no rule to pin', (rule) => !rule.pinned || rule.lifted);
  await tellPinned(errand, await errand.inBackground('rules.pin', errand.view(), id, await pickScope(errand)));
}

async function edit(errand: Errand): Promise<void> {
  const { id, text } = await pickRule(errand);
  const words = await askFor(errand, { prompt: 'A reworded rule is pinned', value: text, validateInput: required });
  if (words !== text) await tellPinned(errand, await errand.inBackground('rules.edit', errand.view(), id, words));
}

async function dismiss(errand: Errand): Promise<void> {
  const { id, text, pinned } = await pickRule(errand);
  // A pinned rule may be in the user's words alone, and hold in other sessions.
  if (pinned && !(await confirm('Dismiss this pinned rule?', text, 'Dismiss'))) return;
  await errand.inBackground('rules.dismiss', errand.view(), id);
}

async function save(errand: Errand): Promise<void> {
  const { frame, title, view, inBackground } = errand;
  const { id } = await pickRule(errand);
  const file = await pickInstructionFile(frame, view().root ?? (await pickFolder(title)), title);
  const { name, present, creates, section } = await inBackground('rules.previewSave', view(), id, file);
  if (present) return tell({ text: `${name} already has this rule.` });
  const question = creates ? `Create ${name} with this section?` : `Write this section into ${name}?`;
  if (await confirm(question, section, 'Save Rule')) {
    await openFile((await inBackground('rules.save', view(), id, file)).path);
  }
}

async function setTripwire(errand: Errand): Promise<void> {
  const { title, view, inBackground } = errand;
  const rule = await pickRule(errand);
  const proposal = await inBackground('rules.proposeTripwire', view(), rule.id);
  const items = [
    { label: asLabel(`Watch ${proposal.watches}`), choose: () => proposal.tripwire },
    { label: 'Name the paths and commands…', choose: () => askForTripwire(errand, rule.tripwire ?? proposal.tripwire) },
  ].slice(proposal.watches === '' ? 1 : 0);
  const chosen = orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: asLabel(rule.text) }));
  await inBackground('rules.setTripwire', view(), rule.id, await chosen.choose());
  tell({ text: `The tripwire is set. From now on, breaking "${rule.text}" is a strong signal.` });
}

async function askForTripwire(errand: Errand, { paths, commands }: Tripwire): Promise<Tripwire> {
  const ask = async (prompt: string, known: string[]): Promise<string[]> => {
    const typed = await askFor(errand, { prompt: `${prompt}, separated by semicolons`, value: known.join('; ') });
    return typed.split(';').flatMap((pattern) => pattern.trim() || []);
  };
  return {
    paths: await ask('Paths that must not be edited, as in .gitignore', paths),
    commands: await ask('Commands that must not be run', commands),
  };
}

async function removeTripwire(errand: Errand): Promise<void> {
  const { id } = await pickRule(errand, 'no tripwire', ({ tripwire }) => tripwire !== null);
  await errand.inBackground('rules.setTripwire', errand.view(), id, null);
}

async function copyRecital(errand: Errand): Promise<void> {
  const recital = await errand.inBackground('rules.recital', errand.view());
  if (recital === null) tell({ text: `No rule is in force in the ${nameOf(errand.view())}.` });
  else await copyForAgent(errand, 'the recital', recital);
}
