// The commands about a session's rules and their tripwires.
import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import type { PinnedRule, Tripwire } from '../../../rules/rule';
import { orCancel } from '../commands';
import { asLabel } from '../display';
import type { Host } from '../host';
import { confirm, tell } from '../notifications';
import {
  askFor,
  copyForAgent,
  nameOf,
  offerFor,
  pickFolder,
  pickInstructionFile,
  pickItem,
  required,
  withSession,
  type SessionContext,
} from '../pickers';
import type { ListedRule } from '../worker/anchor-rows';
import { openFile } from '../workspace';

const SCOPES: (vscode.QuickPickItem & { scope: PinnedRule['scope'] })[] = [
  { label: 'For this workspace', description: 'It holds in every session here', scope: 'workspace' },
  { label: 'For this session only', scope: 'session' },
];

export function registerRules(host: Host): vscode.Disposable {
  const { command, displayCommand } = host;
  return vscode.Disposable.from(
    command('addRule', withSession(host, 'Add Rule', add)),
    command('pinRule', withSession(host, 'Pin Rule', pin)),
    command('editRule', withSession(host, 'Edit Rule', edit)),
    command('dismissRule', withSession(host, 'Dismiss Rule', dismiss)),
    command('saveRule', withSession(host, 'Save Rule', save)),
    command('setTripwire', withSession(host, 'Set Tripwire', setTripwire)),
    command('removeTripwire', withSession(host, 'Remove Tripwire', removeTripwire)),
    displayCommand('copyRecital', withSession(host, 'Copy Recital', copyRecital)),
  );
}

async function pickRule(
  context: SessionContext,
  none = 'no rules',
  fits: (rule: ListedRule) => boolean = () => true,
): Promise<ListedRule> {
  const rules = await context.inBackground('rules.list', context.view());
  const items = rules.filter(fits).map(({ id, text, marks }) => ({ id, label: text, description: marks }));
  const id = await pickItem(context, items, none);
  const rule = rules.find((each) => each.id === id);
  if (!rule) throw new SurfError(`The ${nameOf(context.view())} no longer has that rule.`);
  return rule;
}

async function pickScope({ title }: SessionContext): Promise<PinnedRule['scope']> {
  return orCancel(await vscode.window.showQuickPick(SCOPES, { title })).scope;
}

async function tellPinned(context: SessionContext, { id, text, scope, tripwire }: PinnedRule): Promise<void> {
  const { watches } = await context.inBackground('rules.proposeTripwire', context.view(), id);
  const isOffered = watches !== '' && tripwire === null;
  tell({
    text: `Pinned for this ${scope}: "${text}"${isOffered ? ` A tripwire could watch ${watches}.` : ''}`,
    offers: isOffered ? [offerFor(context, 'Set Tripwire', 'setTripwire', id)] : [],
  });
}

async function add(context: SessionContext): Promise<void> {
  const words = await askFor(context, { prompt: 'A rule that must survive every compaction', validateInput: required });
  await tellPinned(context, await context.inBackground('rules.add', context.view(), words, await pickScope(context)));
}

async function pin(context: SessionContext): Promise<void> {
  const { id } = await pickRule(context, 'no rule to pin', (rule) => !rule.pinned || rule.lifted);
  await tellPinned(context, await context.inBackground('rules.pin', context.view(), id, await pickScope(context)));
}

async function edit(context: SessionContext): Promise<void> {
  const { id, text } = await pickRule(context);
  const words = await askFor(context, { prompt: 'A reworded rule is pinned', value: text, validateInput: required });
  if (words !== text) await tellPinned(context, await context.inBackground('rules.edit', context.view(), id, words));
}

async function dismiss(context: SessionContext): Promise<void> {
  const { id, text, pinned } = await pickRule(context);
  // A pinned rule may be in the user's words alone, and hold in other sessions.
  if (pinned && !(await confirm('Dismiss this pinned rule?', text, 'Dismiss'))) return;
  await context.inBackground('rules.dismiss', context.view(), id);
}

async function save(context: SessionContext): Promise<void> {
  const { host, title, view, inBackground } = context;
  const { id } = await pickRule(context);
  const file = await pickInstructionFile(host, view().root ?? (await pickFolder(title)), title);
  const { name, present, creates, section } = await inBackground('rules.previewSave', view(), id, file);
  if (present) return tell({ text: `${name} already has this rule.` });
  const question = creates ? `Create ${name} with this section?` : `Write this section into ${name}?`;
  if (await confirm(question, section, 'Save Rule')) {
    await openFile((await inBackground('rules.save', view(), id, file)).path);
  }
}

async function setTripwire(context: SessionContext): Promise<void> {
  const { title, view, inBackground } = context;
  const rule = await pickRule(context);
  const proposal = await inBackground('rules.proposeTripwire', view(), rule.id);
  const items = [
    { label: asLabel(`Watch ${proposal.watches}`), choose: () => proposal.tripwire },
    {
      label: 'Name the paths and commands…',
      choose: () => askForTripwire(context, rule.tripwire ?? proposal.tripwire),
    },
  ].slice(proposal.watches === '' ? 1 : 0);
  const chosen = orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: asLabel(rule.text) }));
  await inBackground('rules.setTripwire', view(), rule.id, await chosen.choose());
  tell({ text: `The tripwire is set. From now on, breaking "${rule.text}" is a strong signal.` });
}

async function askForTripwire(context: SessionContext, { paths, commands }: Tripwire): Promise<Tripwire> {
  const ask = async (prompt: string, known: string[]): Promise<string[]> => {
    const typed = await askFor(context, { prompt: `${prompt}, separated by semicolons`, value: known.join('; ') });
    return typed.split(';').flatMap((pattern) => pattern.trim() || []);
  };
  return {
    paths: await ask('Paths that must not be edited, as in .gitignore', paths),
    commands: await ask('Commands that must not be run', commands),
  };
}

async function removeTripwire(context: SessionContext): Promise<void> {
  const { id } = await pickRule(context, 'no tripwire', ({ tripwire }) => tripwire !== null);
  await context.inBackground('rules.setTripwire', context.view(), id, null);
}

async function copyRecital(context: SessionContext): Promise<void> {
  const recital = await context.inBackground('rules.recital', context.view());
  if (recital === null) tell({ text: `No rule is in force in the ${nameOf(context.view())}.` });
  else await copyForAgent(context, 'the recital', recital);
}
