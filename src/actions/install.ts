// Connecting agents to Context Surf, checking the connection, and serving them.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AGENTS } from '../agents/list';
import { SurfError, UsageError } from '../base/errors';
import { counted } from '../base/text';
import { describeDiagnosis, diagnose } from '../install/doctor';
import { applyInstall, describeChanges, describeRemarks, planInstall, type InstallRequest } from '../install/install';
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

const INSTALL = defineAction({
  name: 'install',
  summary: `Add the hooks, MCP server, skill and slash commands to ${alternatives(AGENTS.flatMap(({ id, connection }) => (connection ? id : [])))}`,
  input: CHANGE,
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

const DOCTOR = defineAction({
  name: 'doctor',
  summary: 'Show what is found and connected for each agent, and how to fix what is wrong',
  input: {},
  editor: { command: 'doctor', title: 'Doctor' },
  run(_input, { packageFolder, roots, surface }) {
    const data = diagnose(packageFolder, roots[0] ?? null);
    const { length } = [data, ...data.agents].flatMap(({ problems }) => problems);
    const count = length === 0 ? 'No problem was found.' : `Found ${counted(length, 'problem')}.`;
    const blocks = [
      ...block.text(surface !== 'cli' && count),
      ...block.verbatim(describeDiagnosis(data, Date.now())),
      ...block.offers(commandOffer('Connect Agents', 'connectAgents'), commandOffer('Check Again', 'doctor')),
    ];
    return { data, report: { title: 'Doctor', blocks }, exitCode: length > 0 ? 1 : 0 };
  },
});

const DISMISS = defineAction({
  name: 'dismiss',
  summary: "Stop the reminder that follows a compaction, until the session's next one",
  input: SESSION,
  writes: true,
  editor: { command: 'dismissReminder', title: 'Dismiss Reminder' },
  async run(_input, context) {
    const view = await context.session();
    const dismissed = dismissReminder(view);
    const headline = dismissed
      ? `Dismissed the reminder in "${view.title}" until its next compaction.`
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

export const INSTALL_ACTIONS = [INSTALL, UNINSTALL, DOCTOR, DISMISS, MCP];

async function changeConnection(
  direction: InstallRequest['direction'],
  input: InputOf<typeof CHANGE>,
  context: Context,
): Promise<Result> {
  const terminal = terminalOf(context);
  const request = {
    direction,
    agent: input.agent,
    project: input.project ? context.root : undefined,
    source: context.packageFolder,
  };
  const plan = planInstall(request);
  if (!terminal.isJson) terminal.say(describeChanges(plan));
  const applies = plan.changes.length > 0 && !input.dryRun;
  if (applies && !input.yes) {
    if (!terminal.canAsk || terminal.isJson)
      throw new UsageError('Nothing was changed. Add --yes to make these changes.');
    if (!(await terminal.confirm('Make these changes?'))) throw new SurfError('Nothing was changed.');
  }
  const result = applies ? applyInstall(request) : plan;
  const done = `${plan.agentName} is ${direction === 'install' ? 'connected' : 'disconnected'}.`;
  const outcome = applies ? done : plan.changes.length > 0 && 'This was a dry run: nothing was changed.';
  const text = [outcome, describeRemarks(result)].filter(Boolean).join('\n');
  return { data: { ...result, applied: applies }, report: { blocks: block.text(text && `\n${text}`) } };
}
