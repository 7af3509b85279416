// The commands of Context Mode, and the upkeep of its session log.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeError } from '../../base/errors';
import { asString } from '../../base/json';
import { oneAtATime } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import { INSTRUCTION_BLOCK } from '../../mode/wording';
import type { Host } from './host';
import { confirm, tell, tellReport } from './notifications';
import { pickFolder, pickInstructionFile } from './pickers';
import type { ModeReading } from './worker/jobs';
import { openFile } from './workspace';

const SCHEME = 'context-surf-resume';
const COPY = 'Copy';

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
    host.command('toggleContextMode', async (key, on) => {
      await toggle(host, key, typeof on === 'boolean' ? on : undefined);
      await read();
    }),
    host.command('addModeInstructions', (folder) => addInstructions(host, folder)),
    host.command('removeModeInstructions', (folder) => removeInstructions(host, folder)),
    registerResume(host),
    keepLogsFresh(host),
    sessions.onDidChange(() => host.quietly(read)),
    points.tooltip.add((view) => readingOf(view)?.gauges ?? []),
    points.statusMenu.add((view) => [
      {
        title: `$(filter) Turn Context Mode ${readingOf(view)?.on ? 'Off' : 'On'}`,
        command: 'contextSurf.toggleContextMode',
        // The command line may have switched since the reading, and the entry must do what it says.
        arguments: [view.key, !readingOf(view)?.on],
      },
    ]),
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
          tell({ level: 'warning', text: `The session log is not kept. ${describeError(error)}` });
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

/** `argument` is the key of a session, whose folder is then meant. Without `on`, it goes to the other state. */
export async function toggle(host: Host, argument: unknown, on: boolean | undefined): Promise<void> {
  const folder = host.sessions.byKey(asString(argument))?.root ?? (await pickFolder('Toggle Context Mode'));
  const input = on === undefined ? { toggle: true } : { state: on ? 'on' : 'off' };
  tellReport((await host.runAction('mode', input, { root: folder })).report);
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

/** The text opens read-only, so that closing it asks nothing. */
function registerResume(host: Host): vscode.Disposable {
  let latest = { text: '', serial: 0 };

  async function resume(): Promise<void> {
    const folder = await pickFolder('Resume from Session Log');
    const { log, text } = (await host.runAction('resume', {}, { root: folder })).data;
    if (!log) return tell({ text });
    latest = { text, serial: latest.serial + 1 };
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: SCHEME, path: 'Resume.txt', query: `${latest.serial}` }),
    );
    host.quietly(async () => {
      const answer = await vscode.window.showInformationMessage('Send this text to your agent to carry on.', COPY);
      if (answer === COPY) await vscode.env.clipboard.writeText(text);
    });
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent: () => latest.text }),
    host.displayCommand('resumeFromLog', resume),
  );
}
