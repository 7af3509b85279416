import { SurfError } from '../../../base/errors';
import type { SessionView } from '../../../health/session-view';
import { viewOfFile } from '../../../health/sessions';
import { waitForSession } from '../../../transfer/source';
import { claimAutomaticHandoff, hasStandingAuthorization, writeForTransfer } from '../../../transfer/start';
import { isDueForHandoff } from '../../../transfer/transfer';
import { warn, type Call } from '../call';
import { rootOf, sessionOf } from '../session-choice';
import { interruptible } from './interruptible';
import { resumeFile, waitOrDefer } from './resume';
import { checkRoute, routeOf } from './route';

export async function now(call: Call): Promise<number> {
  const chosen = await sessionOf(call);
  const route = await routeOf(call, chosen.agent);
  checkRoute(route);
  if (call.flag('when-ready')) await waitUntilDue(chosen);
  for (;;) {
    const written = await writeForTransfer(await viewOfFile(chosen.file), rootOf());
    if (written.outcome === 'written') {
      for (const line of [...written.warnings, `Wrote ${written.path}`]) warn(line);
      return resumeFile(call, written.path, route);
    }
    if (!(await waitOrDefer(call, written))) return 1;
  }
}

async function waitUntilDue({ file, title }: SessionView): Promise<void> {
  if (!hasStandingAuthorization()) {
    throw new SurfError('--when-ready needs contextSurf.handoff.standingAuthorization in your own settings.');
  }
  warn(`Waiting until "${title}" is ready to hand off.`);
  const isOver = (view: SessionView): boolean => view.session.activity === 'closed';
  const view = await interruptible((signal) =>
    waitForSession(file, (now) => isDueForHandoff(now) || isOver(now), signal),
  );
  if (isOver(view)) throw new SurfError('The session has ended. Nothing was started.');
  if (!claimAutomaticHandoff(view)) throw new SurfError('This session has been handed off already.');
}
