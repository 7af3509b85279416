// Connecting agents to Context Surf, checking the connection, and serving them.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AGENTS, connections } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { describeDiagnosis, summaryOf } from '../install/diagnosis-text';
import { diagnose } from '../install/doctor';
import {
  applyInstall,
  describeChanges,
  describeRemarks,
  outcomeOf,
  planInstall,
  type InstallRequest,
} from '../install/install';
import { quoted } from '../install/launchers';
import { agentName } from '../install/places';
import { pluginCommand } from '../install/plugin';
import { pluginFolder, refreshCopy } from '../install/stable-copy';
import { dismissReminder } from '../transfer/journal';
import { defineAction, terminalOf, type Context, type Result } from './action';
import { alternatives, field, SESSION, type InputOf } from './input';
import { block, commandOffer } from './report';

const CHANGE = {
  agent: field.argument('AGENT'),
  project: field.flag("Change this project's settings, not the user's"),
  dryRun: field.flag('Show the change, and make none'),
  yes: field.flag('Make the change without asking'),
};

const ADD = { ...CHANGE, statusLine: field.flag('Add the status line too, below any that you have') };

const WHY_CONNECT =
  'Sessions are watched all the same. A connected agent also hears when its context runs thin, and can hand off from its own prompt.';

const INSTALL = defineAction({
  name: 'install',
  summary: `Add the hooks, MCP server, skill and slash commands to ${alternatives(AGENTS.flatMap(({ id, connection }) => (connection ? id : [])))}`,
  input: ADD,
  writes: true,
  run: (input, context) => changeConnection('install', input, context),
});

const UNINSTALL = defineAction({
  name: 'uninstall',
  summary: "Take them out of an agent's settings again",
  input: CHANGE,
  writes: true,
  run: (input, context) => changeConnection('uninstall', input, context),
});

const PLUGIN = defineAction({
  name: 'plugin',
  summary: "Prepare the plugin's folder, and show how each agent installs it",
  input: {},
  writes: true,
  editor: { command: 'showPlugin', title: 'Show How to Install the Plugin' },
  run(_input, { packageFolder }) {
    refreshCopy(packageFolder);
    const folder = pluginFolder();
    const typed = process.platform === 'win32' ? `"${folder}"` : quoted(folder);
    const agents = connections()
      .filter(({ plugin }) => plugin)
      .map((each) => ({
        agent: each.agent,
        agentName: agentName(each),
        commands: [`${each.program} plugin marketplace add ${typed}`, pluginCommand(each, 'add')],
      }));
    const blocks = [
      ...agents.flatMap(({ agentName, commands }) => block.verbatim([`# ${agentName}`, ...commands].join('\n'))),
      ...block.text(
        'Once it is installed, "surf install AGENT" checks it, offers the status line, and removes what the plugin replaces.',
      ),
    ];
    const headline = `The plugin is in ${folder}, and stays there through updates.`;
    return { data: { folder, agents }, report: { title: 'The Plugin', headline, blocks } };
  },
});

const DOCTOR = defineAction({
  name: 'doctor',
  summary: 'Show what is found and connected for each agent, and how to fix what is wrong',
  input: {},
  editor: { command: 'doctor', title: 'Check Setup' },
  run(_input, { packageFolder, roots, surface, isTrusted }) {
    const data = diagnose(packageFolder, roots[0] ?? null, isTrusted);
    const problems = [data, ...data.agents].flatMap((each) => each.problems);
    const isAlone = data.agents.every(({ isConnected }) => isConnected === false);
    const details = block.verbatim(describeDiagnosis(data, Date.now()));
    const exitCode = problems.length > 0 ? 1 : 0;
    if (surface === 'cli') {
      const verdict = `${summaryOf(data)}${isAlone ? ` ${WHY_CONNECT} To connect one: surf install AGENT` : ''}`;
      return { data, report: { blocks: [...details, ...block.text(verdict)] }, exitCode };
    }
    const offers = [commandOffer('Connect Agents', 'connectAgents'), commandOffer('Check Again', 'doctor')];
    const toFix = data.agents.flatMap(({ agentName: label, problems: own }) =>
      own.map(({ what, fix }) => ({ label, text: `${what} ${fix}` })),
    );
    const blocks = [
      ...block.text(isAlone && WHY_CONNECT),
      ...block.lines([...toFix, ...data.problems.map(({ what, fix }) => `${what} ${fix}`)], { title: 'To fix' }),
      ...details,
      ...block.offers(...(isAlone ? offers : offers.toReversed())),
    ];
    return { data, report: { title: 'Check Setup', headline: summaryOf(data), blocks }, exitCode };
  },
});

const DISMISS = defineAction({
  name: 'dismiss',
  summary: "Stop the reminder that follows a compaction, until the session's next one",
  input: SESSION,
  writes: true,
  editor: { command: 'dismissReminder', title: 'Dismiss Compaction Reminder' },
  async run(_input, context) {
    const view = await context.session();
    const dismissed = dismissReminder(view);
    const headline = dismissed
      ? `Dismissed the reminder in "${view.title}" until its next compaction: the agent's rules are not repeated to it.`
      : `"${view.title}" has no reminder to dismiss.`;
    return { data: { sessionId: view.id, dismissed }, report: { headline } };
  },
});

const MCP = defineAction({
  name: 'mcp',
  summary: 'Serve the tools to an agent over standard input and output',
  input: {},
  json: false,
  writes: true,
  run(_input, { packageFolder }) {
    // The server is a bundle of its own, so that no other command has to load its libraries. It ends with its input.
    createRequire(__filename)(join(packageFolder, 'dist', 'mcp', 'main.js'));
    return { data: undefined, report: {} };
  },
});

export const INSTALL_ACTIONS = [INSTALL, UNINSTALL, PLUGIN, DOCTOR, DISMISS, MCP];

async function changeConnection(
  direction: InstallRequest['direction'],
  input: InputOf<typeof CHANGE> & { statusLine?: boolean },
  context: Context,
): Promise<Result> {
  const terminal = terminalOf(context);
  const request: InstallRequest = {
    direction,
    agent: input.agent,
    project: input.project ? context.root : undefined,
    source: context.packageFolder,
    statusLine: input.statusLine,
  };
  let plan = planInstall(request);
  const asks = terminal.canAsk && !terminal.isJson && !input.yes && !input.dryRun;
  if (asks && plan.offersStatusLine) {
    request.statusLine = await terminal.confirm(
      `Show the session's health in ${plan.agentName}'s status line, below any that you have?`,
    );
    plan = planInstall(request);
  }
  if (!terminal.isJson) terminal.say(describeChanges(plan));
  const applies = plan.changes.length > 0 && !input.dryRun;
  if (applies && !input.yes) {
    if (!asks) throw new UsageError('Nothing was changed. Add --yes to make these changes.');
    if (!(await terminal.confirm('Make these changes?'))) throw new SurfError('Nothing was changed.');
  }
  const result = applies ? applyInstall(request) : plan;
  const { text: verdict, ...outcome } = input.dryRun
    ? { text: 'This was a dry run: nothing was changed.', problems: [] }
    : outcomeOf(request, context.root);
  const offer = plan.offersStatusLine && !asks && "Add --status-line to see the session's health in its status line.";
  const text = [verdict, describeRemarks(result), offer].filter(Boolean).join('\n');
  return {
    data: { ...result, applied: applies, ...outcome },
    report: { blocks: block.text(`\n${text}`) },
    exitCode: outcome.problems.length > 0 ? 1 : 0,
  };
}
