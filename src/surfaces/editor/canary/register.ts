import * as vscode from 'vscode';
import type { CanaryChoice } from '../../../health/canary';
import { orCancel } from '../frame/commands';
import { openFile, pickFolder, workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { confirm, tell } from '../frame/messages';
import { pickInstructionFile } from '../frame/pick-instruction-file';
import { pickSessionIfAny } from '../frame/pick-session';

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

export function registerCanary(frame: Frame): vscode.Disposable {
  return vscode.Disposable.from(
    frame.command('installCanary', (argument) => install(frame, argument)),
    frame.command('removeStandingCanary', () => removeStanding(frame)),
    frame.slots.statusMenu.add(({ session: { canary } }) => [
      {
        title: `$(bell) ${canary.state === 'absent' ? 'Install' : 'Reinstall'} Canary`,
        command: 'contextSurf.installCanary',
      },
    ]),
  );
}

async function install(frame: Frame, argument: unknown): Promise<void> {
  const { form, isStanding } = orCancel(await vscode.window.showQuickPick(WAYS, { title: TITLE }));
  const choice = { name: await canaryName(frame), form };
  if (isStanding) return addStanding(frame, choice);
  const view = await pickSessionIfAny(frame.sessions, argument, TITLE);
  const { contract, generation } = await frame.inBackground('canary.contract', choice, view?.session.canary);
  await vscode.env.clipboard.writeText(contract);
  const receiver = view ? `the ${view.agentName} session "${view.title}"` : 'your agent';
  tell({
    text: `Copied the canary's contract${generation > 1 ? `, generation ${generation}` : ''}. Send it to ${receiver}.`,
  });
}

async function canaryName({ inBackground }: Frame): Promise<string> {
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

async function addStanding(frame: Frame, choice: CanaryChoice): Promise<void> {
  const { inBackground } = frame;
  const root = await pickFolder(TITLE);
  const name = await pickInstructionFile(frame, root, TITLE);
  const preview = await inBackground('canary.standingText', choice);
  if (!(await confirm(`Add this to ${name}?`, preview, 'Add'))) return;
  const { file, note } = await inBackground('canary.addStanding', root, name, choice);
  await openFile(file);
  tell({ text: `Added the standing canary to ${name}. ${note}` });
}

async function removeStanding(frame: Frame): Promise<void> {
  const title = 'Remove Standing Canary';
  const root = await pickFolder(title);
  const name = await pickInstructionFile(frame, root, title);
  const isRemoved = await frame.inBackground('canary.removeStanding', root, name);
  tell({ text: isRemoved ? `Removed the standing canary from ${name}.` : `${name} has no standing canary.` });
}
