// The commands that start, verify, cancel and clean up transfers.
import * as vscode from 'vscode';
import type { Result } from '../../../actions/action';
import { agentById } from '../../../agents/list';
import { SurfError } from '../../../base/errors';
import { baseName } from '../../../base/paths';
import { plainText } from '../../../base/text';
import type { Archival } from '../../../transfer/archive';
import type { Route } from '../../../transfer/clients';
import { agentName, STATE_WORDS } from '../../../transfer/describe';
import { isAtLimit, isUnderWay, latestTransfer, type Transfer } from '../../../transfer/transfer';
import type { Sentinel } from '../../../transfer/verify';
import { orCancel, showProgress } from '../commands';
import type { Host } from '../host';
import { confirm, tell, tellReport } from '../notifications';
import { pickHandoff, pickSession } from '../pickers';
import { problemRow } from '../tree';
import { saveEdits } from '../workspace';
import { chainRows, TransferMonitor, transferRows, type ListedTransfer } from './monitor';
import { COPY, folderFor, handOff, handOffIfDue, openInExtension, pickRoute, resumeFile } from './start';

const RUN = 'Run the Sentinel';
const NOTES_SHOWN = 12;

export function registerTransfer(host: Host): vscode.Disposable {
  const { command, handoffs, sessions, points } = host;
  const monitor = new TransferMonitor(host);

  async function resume(argument: unknown, title: string, chosen?: Route): Promise<void> {
    const file = await pickHandoff(handoffs.pending, argument, title);
    const { agent, sessionId } = handoffs.all.find(({ path }) => path === file) ?? {};
    const source = { agent, isAtLimit: sessions.views.some((view) => view.id === sessionId && isAtLimit(view)) };
    await resumeFile({ host, monitor, route: chosen ?? (await pickRoute(host, source, title)) }, file);
  }

  async function handOffNow(argument: unknown): Promise<void> {
    const view = await pickSession(sessions, argument, 'Hand Off Now');
    const route = await pickRoute(host, { agent: view.agent, isAtLimit: isAtLimit(view) }, 'Hand Off Now');
    await handOff({ host, monitor, route }, view);
  }

  return vscode.Disposable.from(
    monitor,
    command('resumeHandoff', (argument) => resume(argument, 'Resume Handoff')),
    command('copyHandoffPrompt', (argument) => resume(argument, 'Copy Handoff Prompt', COPY)),
    command('handOffNow', handOffNow),
    command('verifyHandoff', async (argument) =>
      verify(host, await pickHandoff(handoffs.all, argument, 'Verify Handoff')),
    ),
    command('cancelTransfer', (argument) => cancel(host, monitor, argument)),
    command('archiveSource', (argument) => archive(host, monitor, argument)),
    command('removeBackup', (argument) => removeBackup(host, monitor, argument)),
    command('showThread', (key) => showThread(monitor, key)),
    sessions.onDidAdvance(({ after }) => {
      if (vscode.workspace.isTrusted) host.quietly(() => handOffIfDue(host, monitor, after));
    }),
    points.statusMenu.add(() => [{ title: '$(arrow-right) Hand Off Now', command: 'contextSurf.handOffNow' }]),
    points.handoffState.add(({ id, path }) => {
      const transfer = latestTransfer(monitor.transfersOf(path), id);
      return transfer ? [STATE_WORDS[transfer.state]] : [];
    }),
    points.handoffRows.add(({ id, path, consumed }) => [
      ...transferRows(
        monitor.transfersOf(path).filter((each) => each.handoffId === id || isUnderWay(each)),
        monitor.transfers,
      ),
      ...(consumed ? [] : monitor.problems.map(problemRow)),
    ]),
    points.sessionRows.add(({ key }) => chainRows(monitor.transfers, key)),
  );
}

export async function cancel(host: Host, monitor: TransferMonitor, argument: unknown): Promise<void> {
  const { root, file } = await pickTransfer(host, monitor, {
    argument,
    title: 'Stop Waiting for Fresh Session',
    fits: isUnderWay,
  });
  const { data, report } = await host.runAction('handoff cancel', { file }, { root });
  await monitor.refresh();
  if (data.transfer?.state !== 'verified') tellReport(report);
}

export async function archive(host: Host, monitor: TransferMonitor, argument: unknown): Promise<void> {
  const title = 'Archive Old Session';
  const fits = ({ state, source }: Transfer): boolean => state === 'verified' && source !== null;
  const { root, file, agent, destination } = await pickTransfer(host, monitor, { argument, title, fits });
  const run = (waiveVisibility: boolean): Promise<Result<Archival>> =>
    showProgress(title, (control) =>
      host.runAction('handoff archive-source', { file, waiveVisibility }, { root, control }),
    );
  let result = await run(false);
  const doubt = `The title and pin of ${agentName(agent)} session ${destination?.sessionId} are not confirmed. Go on only if you can find it.`;
  if (result.data.needsWaiver && (await confirm('Archive the source anyway?', doubt, 'Archive')))
    result = await run(true);
  await monitor.refresh();
  tellReport(result.report);
}

export async function removeBackup(host: Host, monitor: TransferMonitor, argument: unknown): Promise<void> {
  const fits = ({ backup }: Transfer): boolean => backup !== null;
  const { root, file } = await pickTransfer(host, monitor, { argument, title: 'Remove Handoff Backup', fits });
  const { report } = await host.runAction('handoff remove-backup', { file }, { root });
  await monitor.refresh();
  tellReport(report);
}

export async function showThread({ transfers }: TransferMonitor, key: unknown): Promise<void> {
  const { agent, destination } = transfers.find((transfer) => transfer.key === key) ?? {};
  const view = agentById(agent)?.launch?.threads?.view;
  if (view && destination) await openInExtension(view.extension, view.path(destination.sessionId));
}

async function pickTransfer(
  { handoffs }: Host,
  monitor: TransferMonitor,
  { argument, title, fits }: { argument: unknown; title: string; fits: (transfer: Transfer) => boolean },
): Promise<ListedTransfer> {
  await monitor.refresh();
  const ofFile = (path: string): ListedTransfer | undefined => monitor.transfersOf(path).findLast(fits);
  const file = await pickHandoff(
    handoffs.all.filter(({ path }) => ofFile(path)),
    argument,
    title,
  );
  const transfer = ofFile(file);
  if (!transfer) throw new SurfError(`${baseName(file)} has no transfer for "${title}".`);
  return transfer;
}

export async function verify(host: Host, file: string): Promise<void> {
  await saveEdits(file);
  const approve = await askApproval(await host.inBackground('transfer.sentinel', file));
  const root = await folderFor(file);
  const { data } = await showProgress('Verifying the handoff', (control) =>
    host.runAction('handoff verify', { file, approve }, { root, control }),
  );
  const { verified, verdict, notes, sentinel } = data;
  const tails = sentinel.results.flatMap(({ tail }) => tail || []);
  host.log.info([`${verdict}: ${file}`, ...notes, ...tails].map(plainText).join('\n'));
  // The last note says whether the sentinel ran.
  const shown =
    notes.length > NOTES_SHOWN ? [...notes.slice(0, NOTES_SHOWN - 2), 'more in the log', ...notes.slice(-1)] : notes;
  tell({
    level: verified ? 'information' : 'warning',
    text: [verdict, ...shown].map((note) => `${note.replace(/\.$/, '')}.`).join(' '),
    offers: verified ? [] : [{ title: 'Show Log', command: 'contextSurf.showLog' }],
  });
}

async function askApproval({ commands, approval }: Sentinel): Promise<string | undefined> {
  if (commands.length === 0) return undefined;
  const detail = commands.map(plainText).join('\n');
  const question = "Run the handoff's sentinel in a shell?";
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    'Check the Identity Only',
    RUN,
  );
  return orCancel(answer) === RUN ? approval : undefined;
}
