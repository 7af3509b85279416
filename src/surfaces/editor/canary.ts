// The commands that install and remove the canary.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { CanaryChoice } from '../../health/canary';
import { orCancel } from './commands';
import type { Host } from './host';
import { confirm, copyForAgent, tellReport } from './notifications';
import { pickFolder, pickInstructionFile, pickSessionIfAny } from './pickers';
import { openFile, workspaceRoots } from './workspace';

const TITLE = 'Install Canary';
const STANDING = 'In an instruction file, for every session. It no longer measures compaction.';

const WAYS = [
  {
    label: 'Full',
    detail: 'Your name, a turn counter and a self-check lead each reply.',
    form: 'full',
    isStanding: false,
  },
  { label: 'Name only', detail: 'Just your name leads each reply.', form: 'name-only', isStanding: false },
  { label: 'Standing, full', detail: STANDING, form: 'full', isStanding: true },
  { label: 'Standing, name only', detail: STANDING, form: 'name-only', isStanding: true },
] as const;

export function registerCanary(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.command('installCanary', (argument) => install(host, argument)),
    host.command('removeStandingCanary', () => removeStanding(host)),
    host.points.statusMenu.add(({ session: { canary } }) => [
      {
        title: `$(bell) ${canary.state === 'absent' ? 'Install' : 'Reinstall'} Canary`,
        command: 'contextSurf.installCanary',
      },
    ]),
  );
}

async function install(host: Host, argument: unknown): Promise<void> {
  const { form, isStanding } = orCancel(await vscode.window.showQuickPick(WAYS, { title: TITLE }));
  const choice = { name: await canaryName(host), form };
  if (isStanding) return addStanding(host, choice);
  const view = await pickSessionIfAny(host.sessions, argument, TITLE);
  const { data } = await host.runAction(
    'canary install',
    { name: choice.name, nameOnly: form === 'name-only' },
    { view },
  );
  if (!('contract' in data)) return;
  const { contract, generation } = data;
  await copyForAgent(view, `the canary's contract${generation > 1 ? `, generation ${generation}` : ''}`, contract);
}

async function canaryName({ inBackground }: Host): Promise<string> {
  const remembered = await inBackground('canary.rememberedName');
  if (remembered) return remembered;
  const [root] = workspaceRoots();
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: 'The name that leads each reply. You are asked once.',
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
