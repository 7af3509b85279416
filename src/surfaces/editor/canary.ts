// The commands that install and remove the canary.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { CanaryChoice } from '../../health/canary';
import { orCancel } from './commands';
import { nameOf } from './display';
import type { Host } from './host';
import { confirm, tell, tellReport } from './notifications';
import { pickFolder, pickInstructionFile, pickSessionIfAny } from './pickers';
import { openFile, workspaceRoots } from './workspace';

const TITLE = 'Install Canary';
/** A quick pick has no room for prose but its title and its placeholder. */
const EXPLAINED = {
  title: `${TITLE}: a test of whether the agent still follows your instructions`,
  placeHolder: 'The agent starts each reply with your name. When it forgets to, you are warned.',
};

const WAYS = [
  {
    label: 'Full',
    description: 'recommended',
    detail: 'Copies a message for the agent. Replies then start with name, turn and health.',
    form: 'full',
    isStanding: false,
  },
  {
    label: 'Name only',
    detail: 'Copies a message for the agent. Replies then start with just your name.',
    form: 'name-only',
    isStanding: false,
  },
  {
    label: 'Permanent, full',
    detail: 'Puts it in a file such as CLAUDE.md. A weaker test, as the agent rereads that.',
    form: 'full',
    isStanding: true,
  },
  {
    label: 'Permanent, name only',
    detail: 'The same, with just your name. You see the text before it is added.',
    form: 'name-only',
    isStanding: true,
  },
] as const;

export function registerCanary(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.command('installCanary', (argument) => install(host, argument)),
    host.command('removeStandingCanary', () => removeStanding(host)),
  );
}

async function install(host: Host, argument: unknown): Promise<void> {
  const { form, isStanding } = orCancel(await vscode.window.showQuickPick(WAYS, EXPLAINED));
  const choice = { name: await canaryName(host), form };
  if (isStanding) return addStanding(host, choice);
  const view = await pickSessionIfAny(host.sessions, argument, TITLE);
  const { data } = await host.runAction(
    'canary install',
    { name: choice.name, nameOnly: form === 'name-only' },
    { view },
  );
  if (!('contract' in data)) return;
  await vscode.env.clipboard.writeText(data.contract);
  const where = view ? `the ${nameOf(view)}` : "your agent's chat";
  tell({
    text: `Copied the canary's message. Paste it into ${where} and send it. Replies then start with "${choice.name}", and you are warned when one does not.`,
  });
}

async function canaryName({ inBackground }: Host): Promise<string> {
  const remembered = await inBackground('canary.rememberedName');
  if (remembered) return remembered;
  const [root] = workspaceRoots();
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'Your name. The agent starts each reply with it, and the status bar shows it. You are asked once.',
    value: root && (await inBackground('canary.suggestName', root)),
    validateInput: (name) => inBackground('canary.faultInName', name.trim()),
  });
  const name = orCancel(typed).trim();
  await inBackground('canary.rememberName', name);
  return name;
}

async function addStanding(host: Host, choice: CanaryChoice): Promise<void> {
  const { inBackground } = host;
  const root = await pickFolder(TITLE);
  const name = await pickInstructionFile(host, root, TITLE);
  const preview = await inBackground('canary.standingText', choice);
  if (!(await confirm(`Add this to ${name}?`, preview, 'Add'))) return;
  const input = { name: choice.name, nameOnly: choice.form === 'name-only', standing: name };
  const { report } = await host.runAction('canary install', input, { root });
  await openFile(join(root, name));
  tellReport(report);
}

async function removeStanding(host: Host): Promise<void> {
  const title = 'Remove Canary from Instruction File';
  const root = await pickFolder(title);
  const name = await pickInstructionFile(host, root, title);
  tellReport((await host.runAction('canary remove', { file: name }, { root })).report);
}
