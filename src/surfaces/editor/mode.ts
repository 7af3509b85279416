// The commands of Context Mode, and the upkeep of its session log.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { block } from '../../actions/report';
import { describeError } from '../../base/errors';
import { asString } from '../../base/json';
import { baseName } from '../../base/paths';
import { oneAtATime } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import { INSTRUCTION_BLOCK, PURPOSE } from '../../mode/wording';
import { nameOf } from './display';
import type { Host } from './host';
import { confirm, tell, tellReport } from './notifications';
import { pickFolder, pickInstructionFile } from './pickers';
import { createReportPage } from './webviews';
import type { ModeReading } from './worker/jobs';
import { openFile } from './workspace';

export function registerMode(host: Host): vscode.Disposable {
  const { sessions, points } = host;
  let readings: ModeReading[] = [];
  const readingOf = ({ key }: SessionView): ModeReading | undefined => readings.find((reading) => reading.key === key);
  const read = oneAtATime(async () => {
    const fresh = await host.inBackground(
      'mode.readings',
      sessions.views.map(({ key, root }) => ({ key, root })),
    );
    const hasChanged = JSON.stringify(fresh) !== JSON.stringify(readings);
    readings = fresh;
    if (hasChanged) points.tooltip.redraw();
  });

  return vscode.Disposable.from(
    host.command('toggleContextMode', async (key) => {
      await toggle(host, key);
      await read();
    }),
    host.command('addModeInstructions', (folder) => addInstructions(host, folder)),
    host.command('removeModeInstructions', (folder) => removeInstructions(host, folder)),
    registerResume(host),
    keepLogsFresh(host),
    sessions.onDidChange(() => host.quietly(read)),
    points.tooltip.add((view) => readingOf(view)?.gauges ?? []),
  );
}

function keepLogsFresh(host: Host): vscode.Disposable {
  const waiting = new Map<string, SessionView>();
  const failedIn = new Set<string | null>();
  const writeWaiting = oneAtATime(async () => {
    for (const view of waiting.values()) {
      waiting.delete(view.key);
      try {
        await host.inBackground('mode.keepLog', view);
      } catch (error) {
        host.log.error(describeError(error));
        if (!failedIn.has(view.root))
          tell({ level: 'warning', text: `The session log is not kept. ${describeError(error)}`, session: view });
        failedIn.add(view.root);
      }
    }
  });
  return host.sessions.onDidAdvance(({ after }) => {
    if (!vscode.workspace.isTrusted) return;
    waiting.set(after.key, after);
    host.quietly(writeWaiting);
  });
}

/** `argument` is the key of a session, whose folder is then meant. */
export async function toggle(host: Host, argument: unknown): Promise<void> {
  const folder = host.sessions.byKey(asString(argument))?.root ?? (await pickFolder('Toggle Context Mode'));
  const { data } = await host.runAction('mode', {}, { root: folder });
  const wasOn = 'on' in data && data.on === true;
  if (!wasOn && !(await confirm(`Turn on Context Mode in ${baseName(folder)}?`, PURPOSE, 'Turn On'))) return;
  tellReport((await host.runAction('mode', { state: wasOn ? 'off' : 'on' }, { root: folder })).report);
}

export async function addInstructions(host: Host, folder: unknown): Promise<void> {
  const { root, name } = await pickFile(host, folder, 'Add Context Mode Instructions');
  if (!(await confirm(`Add this to ${name}?`, INSTRUCTION_BLOCK, 'Add'))) return;
  await host.runAction('mode', { addInstructions: name }, { root });
  await openFile(join(root, name));
}

export async function removeInstructions(host: Host, folder: unknown): Promise<void> {
  const { root, name } = await pickFile(host, folder, 'Remove Context Mode Instructions');
  tellReport((await host.runAction('mode', { removeInstructions: name }, { root })).report);
}

async function pickFile(host: Host, folder: unknown, title: string): Promise<{ root: string; name: string }> {
  const root = asString(folder) ?? (await pickFolder(title));
  return { root, name: await pickInstructionFile(host, root, title) };
}

function registerResume(host: Host): vscode.Disposable {
  const page = createReportPage(host, 'resume');

  async function resume(): Promise<void> {
    const title = 'Resume from Session Log';
    const folder = await pickFolder(title);
    const { log, text } = (await host.runAction('resume', {}, { root: folder })).data;
    if (!log) return tell({ text });
    const view = host.sessions.byKey(log.session ?? undefined);
    const headline =
      "This is where the work stood, by Context Mode's log. Send it to a fresh or cleared session to carry on.";
    const blocks = [...block.verbatim(text), ...block.offers({ title: 'Copy Message', copy: text })];
    // Not as its `view`: the message is for another session.
    page.show({ title, headline, blocks }, { subject: view ? nameOf(view) : folder });
  }

  return vscode.Disposable.from(page, host.displayCommand('resumeFromLog', resume));
}
