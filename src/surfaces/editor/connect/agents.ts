import * as vscode from 'vscode';
import type { AgentDiagnosis } from '../../../install/doctor';
import type { InstallRequest } from '../../../install/install';
import type { Report } from '../anchor/report/html';
import { offerButton, type Page } from '../anchor/report/page';
import { orCancel } from '../frame/commands';
import { asLabel } from '../frame/escape';
import { workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import type { Outcome } from './jobs';

const DOCTOR = { title: 'Doctor', command: 'contextSurf.doctor' };

const WORDS = {
  install: { title: 'Connect Agents', verb: 'Connect', done: 'connected' },
  uninstall: { title: 'Disconnect Agents', verb: 'Disconnect', done: 'disconnected' },
};

type Direction = InstallRequest['direction'];
type Choice = vscode.QuickPickItem & Pick<InstallRequest, 'agent' | 'project'>;

export async function connect(frame: Frame, page: Page): Promise<void> {
  const { agents } = await frame.inBackground('connect.diagnose', frame.context.extensionPath, null);
  const choices = agents.map((each) => ({
    label: each.agentName,
    description: describeAgent(each),
    picked: isFound(each),
    agent: each.agent,
  }));
  const chosen = await pickAgents('install', choices);
  const project = await pickLevel();
  await preview(
    frame,
    page,
    'install',
    chosen.map((choice) => ({ ...choice, project })),
  );
}

export async function disconnect(frame: Frame, page: Page): Promise<void> {
  const choices: Choice[] = [];
  for (const project of [undefined, ...workspaceRoots()]) {
    const { agents } = await frame.inBackground('connect.diagnose', frame.context.extensionPath, project ?? null);
    const description = project === undefined ? 'your own settings' : asLabel(project);
    const connected = agents.filter((each) => isConnected(each, project === undefined ? 'user' : 'project'));
    choices.push(...connected.map(({ agent, agentName }) => ({ label: agentName, description, agent, project })));
  }
  if (choices.length === 0) return tell({ text: 'No connected agent was found.', offers: [DOCTOR] });
  await preview(frame, page, 'uninstall', await pickAgents('uninstall', choices));
}

function isFound({ program, dataFolder }: AgentDiagnosis): boolean {
  return (program ?? dataFolder) !== null;
}

function isConnected({ connected }: AgentDiagnosis, wanted: 'user' | 'project'): boolean {
  return connected.some(({ scope, state }) => scope === wanted && state !== 'foreign');
}

function describeAgent(agent: AgentDiagnosis): string {
  if (isConnected(agent, 'user')) return 'connected';
  return isFound(agent) ? 'found on this machine' : 'not found on this machine';
}

async function pickAgents(direction: Direction, choices: Choice[]): Promise<Choice[]> {
  const options = {
    title: WORDS[direction].title,
    placeHolder: 'Which agents? A preview follows.',
    ignoreFocusOut: true,
  };
  const chosen = await vscode.window.showQuickPick(choices, { ...options, canPickMany: true });
  return orCancel(chosen?.length ? chosen : undefined);
}

/** A project's folder, or undefined for the user's own settings. */
async function pickLevel(): Promise<string | undefined> {
  const items = [
    { label: 'For me', description: 'in every project', project: undefined },
    ...workspaceRoots().map((project) => ({ label: 'For this project only', description: asLabel(project), project })),
  ];
  if (items.length === 1) return undefined;
  return orCancel(await vscode.window.showQuickPick(items, { title: WORDS.install.title })).project;
}

async function preview(frame: Frame, page: Page, direction: Direction, choices: Choice[]): Promise<void> {
  const { title, verb, done } = WORDS[direction];
  const source = frame.context.extensionPath;
  const requests = choices.map(({ agent, project }) => ({ direction, agent, project, source }));
  const planned = await frame.inBackground('connect.plan', requests);
  const due = planned.plans.filter(({ hasChanges }) => hasChanges).map(({ request }) => request);

  async function apply(): Promise<void> {
    const { plans, refusals } = await frame.inBackground('connect.apply', due);
    page.show({
      title,
      paragraphs: plans.map(({ agentName }) => `${agentName} is ${done}.`),
      buttons: [offerButton(DOCTOR)],
      lists: listsOf({ plans, refusals: [...planned.refusals, ...refusals] }),
    });
  }

  page.show({
    title,
    paragraphs: [due.length > 0 ? 'This is a preview. Nothing has been changed yet.' : 'There is nothing to change.'],
    buttons: due.length > 0 ? [{ title: verb, press: apply }] : [],
    lists: listsOf(planned),
    text: planned.plans.map(({ changes }) => changes).join('\n\n'),
  });
}

function listsOf({ plans, refusals }: Outcome): Report['lists'] {
  return [
    { title: 'Problems', items: refusals },
    ...plans.map(({ agentName, remarks }) => ({ title: agentName, items: remarks })),
  ];
}
