// The commands that connect agents, and put `surf` on the terminals' PATH.
import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import { block, type Block } from '../../actions/report';
import type { AgentDiagnosis } from '../../install/doctor';
import type { InstallRequest } from '../../install/install';
import { orCancel } from './commands';
import { asLabel } from './display';
import type { Host } from './host';
import { tell } from './notifications';
import { createReportPage, type ReportPage } from './webviews';
import type { InstallOutcome } from './worker/jobs';
import { workspaceRoots } from './workspace';

const DOCTOR = { title: 'Check Setup', command: 'contextSurf.doctor' };

const WORDS = {
  install: {
    title: 'Connect Agents',
    verb: 'Connect',
    purpose:
      'A connected agent hears when its context runs thin, is reminded of your rules, and can hand off from its own prompt. Disconnect Agents undoes all of it.',
    question: 'Which agents should hear of their own state? You see each change first.',
  },
  uninstall: {
    title: 'Disconnect Agents',
    verb: 'Disconnect',
    purpose: "This takes Context Surf out of the agents' settings. Their sessions are still watched.",
    question: 'Which agents? You see each change first.',
  },
};

/** The launchers' folder, once the user has asked for `surf`. The editor itself remembers only for one workspace. */
const FOLDER = 'commandLineFolder';

type Direction = InstallRequest['direction'];
type Choice = vscode.QuickPickItem & Pick<InstallRequest, 'agent' | 'project' | 'statusLine'>;

export function registerConnect(host: Host): vscode.Disposable {
  const page = createReportPage(host, 'connection');
  const refreshCopy = (): void =>
    host.quietly(() => {
      const runsPlugin = vscode.workspace.getConfiguration('chat.plugins').get('enabled') === true;
      return host.inBackground('connect.refreshCopy', host.context.extensionPath, runsPlugin);
    });
  if (vscode.workspace.isTrusted) refreshCopy();
  return vscode.Disposable.from(
    page,
    vscode.workspace.onDidGrantWorkspaceTrust(refreshCopy),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('chat.plugins.enabled') && vscode.workspace.isTrusted) refreshCopy();
    }),
    registerCommandLine(host, page),
    host.command('connectAgents', () => connect(host, page)),
    host.command('disconnectAgents', () => disconnect(host, page)),
  );
}

export async function connect(host: Host, page: ReportPage): Promise<void> {
  const { agents } = await host.inBackground('connect.diagnose', host.context.extensionPath, null);
  const choices = agents.map((each) => ({
    label: each.agentName,
    description: describeAgent(each),
    picked: isFound(each),
    agent: each.agent,
  }));
  const chosen = await pickAgents('install', choices);
  const project = await pickLevel();
  const placed = chosen.map((choice) => ({ ...choice, project }));
  await preview(host, page, 'install', await withStatusLines(host, placed));
}

export async function disconnect(host: Host, page: ReportPage): Promise<void> {
  const choices: Choice[] = [];
  for (const project of [undefined, ...workspaceRoots()]) {
    const { agents } = await host.inBackground('connect.diagnose', host.context.extensionPath, project ?? null, false);
    const description = project === undefined ? 'your own settings' : asLabel(project);
    const connected = agents.filter((each) => isInstalled(each, project === undefined ? 'user' : 'project'));
    choices.push(...connected.map(({ agent, agentName }) => ({ label: agentName, description, agent, project })));
  }
  if (choices.length === 0) return tell({ text: 'No connected agent was found.', offers: [DOCTOR] });
  await preview(host, page, 'uninstall', await pickAgents('uninstall', choices));
}

function isFound({ program, dataFolder }: AgentDiagnosis): boolean {
  return (program ?? dataFolder) !== null;
}

function isInstalled({ connected }: AgentDiagnosis, wanted: 'user' | 'project'): boolean {
  return connected.some(({ part, scope, state }) => part !== 'plugin' && scope === wanted && state !== 'foreign');
}

function describeAgent(agent: AgentDiagnosis): string {
  if (agent.isConnected) return 'connected';
  if (isInstalled(agent, 'user')) return 'installed, but not connected';
  return isFound(agent) ? 'found on this machine' : 'not found on this machine';
}

async function pickAgents(direction: Direction, choices: Choice[]): Promise<Choice[]> {
  const options = {
    title: WORDS[direction].title,
    placeHolder: WORDS[direction].question,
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

/** Asks once, for those of the agents that could show our status line and do not. */
async function withStatusLines(host: Host, choices: Choice[]): Promise<Choice[]> {
  const source = host.context.extensionPath;
  const requests = choices.map(({ agent, project }) => ({ direction: 'install' as const, agent, project, source }));
  const offers = (await host.inBackground('connect.plan', requests)).plans.filter((plan) => plan.offersStatusLine);
  if (offers.length === 0) return choices;
  const items = [
    { label: 'Add the status line', description: 'below any that you have', isWanted: true },
    { label: 'Leave the status line as it is', isWanted: false },
  ];
  const placeHolder = `Show the session's health in ${offers.map(({ agentName }) => agentName).join(' and ')}?`;
  const { isWanted } = orCancel(await vscode.window.showQuickPick(items, { title: WORDS.install.title, placeHolder }));
  const isOffered = ({ agent }: Choice): boolean => offers.some(({ request }) => request.agent === agent);
  return choices.map((choice) => ({ ...choice, statusLine: isWanted && isOffered(choice) }));
}

async function preview(host: Host, page: ReportPage, direction: Direction, choices: Choice[]): Promise<void> {
  const { title, verb, purpose } = WORDS[direction];
  const source = host.context.extensionPath;
  const requests = choices.map(({ agent, project, statusLine }) => ({ direction, agent, project, statusLine, source }));
  const planned = await host.inBackground('connect.plan', requests);
  const due = planned.plans.filter(({ hasChanges }) => hasChanges).map(({ request }) => request);

  async function apply(): Promise<void> {
    const { plans, refusals } = await host.inBackground('connect.apply', due);
    const blocks = [...remarksOf({ plans, refusals: [...planned.refusals, ...refusals] }), ...block.offers(DOCTOR)];
    page.show({ title, blocks });
  }

  const headline = due.length > 0 ? 'This is a preview. Nothing has been changed yet.' : 'There is nothing to change.';
  const blocks = [...remarksOf(planned), ...block.verbatim(planned.plans.map(({ changes }) => changes).join('\n\n'))];
  const lead = due.length > 0 ? purpose : undefined;
  page.show({ title, lead, headline, blocks }, { buttons: due.length > 0 ? [{ title: verb, press: apply }] : [] });
}

function remarksOf({ plans, refusals }: InstallOutcome): Block[] {
  return [
    ...plans.flatMap(({ outcome }) => outcome.flatMap(block.text)),
    ...block.lines(refusals, { title: 'Problems' }),
    ...plans.flatMap(({ agentName, remarks }) => block.lines(remarks, { title: agentName })),
  ];
}

/** `surf` in the editor's terminals. No shell profile is edited. */
function registerCommandLine({ context, command, inBackground }: Host, page: ReportPage): vscode.Disposable {
  const { globalState, environmentVariableCollection: variables } = context;

  function applyToTerminals(): void {
    const folder = globalState.get<string>(FOLDER);
    if (folder === undefined) return variables.clear();
    variables.description = 'Puts the surf command on the PATH.';
    // A login shell may set its PATH anew, so the folder is added after its profile too.
    variables.append('PATH', `${delimiter}${folder}`, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  }

  applyToTerminals();
  return vscode.Disposable.from(
    command('installCommandLine', async () => {
      const { folder, isOnPath } = await inBackground('connect.installCommandLine', context.extensionPath);
      await globalState.update(FOLDER, folder);
      applyToTerminals();
      const headline = 'New terminals of this editor have the surf command.';
      if (isOnPath) return tell({ text: `${headline} A surf that is on your PATH already comes first.` });
      const blocks = [...block.text('For other terminals, add this folder to your PATH:'), ...block.verbatim(folder)];
      page.show({ title: 'The surf command', headline, blocks });
    }),
    command('removeCommandLine', async () => {
      await globalState.update(FOLDER, undefined);
      applyToTerminals();
      tell({ text: 'Context Surf no longer adds surf to the PATH of new terminals.' });
    }),
  );
}
