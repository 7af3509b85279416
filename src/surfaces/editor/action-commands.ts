// The commands that are made from the table of actions: they choose a session, ask, run, and show the report.
import * as vscode from 'vscode';
import { requireTrust } from './commands';
import type { Host } from './host';
import { copyForAgent, tellReport } from './notifications';
import { askFor, pickFolder, pickSession, required, titleFor } from './pickers';
import { createReportPage, type ReportPage } from './webviews';
import { workspaceRoots } from './workspace';

/** Registers each command of the manifest that has no handler of its own. Call it after every feature. */
export function registerActionCommands(host: Host): vscode.Disposable {
  const page = createReportPage(host, 'report');
  const names = host.contributes.commands.map(({ command }) => command.replace('contextSurf.', ''));
  return vscode.Disposable.from(
    page,
    ...names
      .filter((name) => !host.hasCommand(name))
      .map((name) => host.displayCommand(name, (argument) => runCommand(host, page, name, argument))),
  );
}

async function runCommand(host: Host, page: ReportPage, command: string, argument: unknown): Promise<void> {
  const {
    name,
    title,
    writes,
    hasSession,
    questions = {},
    copies,
  } = await host.inBackground('action.ofCommand', command);
  if (writes) requireTrust();
  const picked = hasSession
    ? await pickSession(host.sessions, argument, title, writes ? 'writes' : 'reads')
    : undefined;
  const root = hasSession || workspaceRoots().length === 0 ? undefined : await pickFolder(title);
  const input: Record<string, string> = {};
  for (const [key, prompt] of Object.entries(questions))
    input[key] = await askFor({ title: titleFor(title, picked) }, { prompt, validateInput: required });
  // The session may have gone on while the user was typing.
  const view = host.sessions.byKey(picked?.key) ?? picked;
  const { report, exitCode } = await host.withProgress(title, 'action.run', name, input, host.place(root), { view });

  const blocks = report.blocks ?? [];
  const verbatim = blocks.find((each) => each.kind === 'verbatim');
  if (copies !== undefined && verbatim) return copyForAgent(view, copies, verbatim.text);
  const isBrief = !exitCode && blocks.every(({ kind }) => kind === 'text' || kind === 'offers');
  if (report.title === undefined || isBrief) return tellReport(report, view);
  const typed = Object.values(input).map((text) => `"${text}"`);
  page.show({ lead: typed.join(' ') || undefined, ...report }, { view, subject: root });
}
