// The commands about a session's rules and their tripwires.
import * as vscode from 'vscode';
import type { Report } from '../../../actions/report';
import type { ListedRule } from '../../../anchor/listed-rules';
import { SurfError } from '../../../base/errors';
import type { Tripwire } from '../../../rules/rule';
import { orCancel } from '../commands';
import { asLabel, nameOf } from '../display';
import type { Host } from '../host';
import { confirm, tellReport } from '../notifications';
import {
  askFor,
  pickFolder,
  pickInstructionFile,
  pickItem,
  required,
  withSession,
  type SessionContext,
} from '../pickers';
import { openFile } from '../workspace';

const SCOPES = [
  { label: 'For this workspace', description: 'It holds in every session here', thisSession: false },
  { label: 'For this session only', thisSession: true },
];

export function registerRules(host: Host): vscode.Disposable {
  const { command } = host;
  return vscode.Disposable.from(
    command('addRule', withSession(host, 'Add Rule', add)),
    command('pinRule', withSession(host, 'Pin Rule', pin)),
    command('editRule', withSession(host, 'Edit Rule', edit)),
    command('dismissRule', withSession(host, 'Dismiss Rule', dismiss)),
    command('saveRule', withSession(host, 'Save Rule', save)),
    command('setTripwire', withSession(host, 'Warn Me If Broken', setTripwire)),
    command('removeTripwire', withSession(host, 'Stop Watching Rule', removeTripwire)),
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

function tellOf({ view }: SessionContext, { report }: { report: Report }): void {
  tellReport(report, view());
}

async function isForThisSession({ title }: SessionContext): Promise<boolean> {
  const placeHolder = 'A pinned rule is kept for reminders and handoffs. Where does it hold?';
  return orCancel(await vscode.window.showQuickPick(SCOPES, { title, placeHolder })).thisSession;
}

async function add(context: SessionContext): Promise<void> {
  const text = await askFor(context, {
    prompt: 'A rule that the agent must not forget',
    placeHolder: 'Never edit the migrations',
    validateInput: required,
  });
  tellOf(context, await context.run('rules add', { text, thisSession: await isForThisSession(context) }));
}

async function pin(context: SessionContext): Promise<void> {
  const { id } = await pickRule(context, 'no rule to pin', (rule) => !rule.pinned || rule.lifted);
  tellOf(context, await context.run('rules pin', { id, thisSession: await isForThisSession(context) }));
}

async function edit(context: SessionContext): Promise<void> {
  const { id, text } = await pickRule(context);
  const words = await askFor(context, {
    prompt: 'The rule in your own words. A reworded rule is pinned.',
    value: text,
    validateInput: required,
  });
  if (words !== text) tellOf(context, await context.run('rules edit', { id, text: words }));
}

async function dismiss(context: SessionContext): Promise<void> {
  const { id, text, pinned, marks } = await pickRule(context);
  // A pinned rule may be in the user's words alone, and hold in other sessions.
  if (pinned && !(await confirm('Dismiss this pinned rule?', `${text}\n\nIt is ${marks}.`, 'Dismiss'))) return;
  await context.run('rules dismiss', { id });
}

async function save(context: SessionContext): Promise<void> {
  const { host, title, view, run } = context;
  const { id } = await pickRule(context);
  const file = await pickInstructionFile(host, view().root ?? (await pickFolder(title)), title);
  const { data, report } = await run('rules save', { id, file, dryRun: true });
  if (data.present) return tellReport(report, view());
  if (!(await confirm(report.headline ?? title, data.section, 'Save Rule'))) return;
  await run('rules save', { id, file, yes: true });
  await openFile(data.path);
}

async function setTripwire(context: SessionContext): Promise<void> {
  const { title, view, inBackground } = context;
  const rule = await pickRule(context);
  const proposal = await inBackground('rules.proposeTripwire', view(), rule.id);
  const items = [
    { label: asLabel(`Warn me of ${proposal.watches}`), choose: () => proposal.tripwire },
    {
      label: 'Name the paths and commands…',
      choose: () => askForTripwire(context, rule.tripwire ?? proposal.tripwire),
    },
  ].slice(proposal.watches === '' ? 1 : 0);
  const chosen = orCancel(
    await vscode.window.showQuickPick(items, { title, placeHolder: asLabel(`What would break "${rule.text}"?`) }),
  );
  const { paths, commands } = await chosen.choose();
  tellOf(context, await context.run('rules tripwire', { id: rule.id, path: paths, command: commands }));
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
  const { id } = await pickRule(context, 'no watched rule', ({ tripwire }) => tripwire !== null);
  await context.run('rules tripwire', { id, remove: true });
}
