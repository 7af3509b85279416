import { describeError } from '../../../base/errors';
import type { SessionView } from '../../../health/session-view';
import { isDueForHandoff } from '../../../transfer/judge';
import { pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import type { Monitor } from './monitor';
import { resumeFile, waitForSource, type Errand } from './resume';
import { availableRoutes } from './routes';

export async function handOff(errand: Errand, view: SessionView): Promise<void> {
  const { frame } = errand;
  const written = await frame.inBackground(
    'transfer.write',
    view.file,
    view.root ?? (await pickFolder('Hand Off Now')),
  );
  if (written.outcome === 'deferred') {
    await waitForSource(errand, written);
    return handOff(errand, view);
  }
  if (written.warnings.length > 0) tell({ level: 'warning', text: written.warnings.join(' ') });
  await frame.handoffs.reload();
  await resumeFile(errand, written.path);
}

/** With the standing authorization, a session that is ready goes to a fresh one of the same agent. */
export async function handOffIfDue(frame: Frame, monitor: Monitor, view: SessionView): Promise<void> {
  if (!isDueForHandoff(view) || !(await frame.inBackground('transfer.claimAutomatic', view))) return;
  const offers = [{ title: 'Hand Off Now', command: 'contextSurf.handOffNow', arguments: [view.key] }];
  const giveUp = (cause: string): void =>
    tell({ level: 'warning', text: `"${view.title}" was not handed off. ${cause}`, offers });
  const [route] = await availableRoutes(frame, view.agent);
  if (route?.agent !== view.agent) return giveUp(`${view.agentName} cannot be started from here.`);
  await handOff({ frame, monitor, route, isAutomatic: true }, view).catch((error: unknown) =>
    giveUp(describeError(error)),
  );
}
