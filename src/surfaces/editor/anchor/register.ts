import * as vscode from 'vscode';
import type { SessionView } from '../../../health/session-view';
import type { Frame } from '../frame/frame';
import type { Offer } from '../frame/messages';
import { registerChecks } from './checks';
import { registerEdits } from './edit';
import { aboutSession } from './errand';
import { registerLost } from './lost';
import { recover } from './recover';
import { createPage } from './report/page';
import { registerRules } from './rules';
import { registerSignals } from './signals';
import { registerView } from './view/register';

export function registerAnchor(frame: Frame): vscode.Disposable {
  // Recovery has a page of its own, so that a check made on the way does not replace its step.
  const [reports, recovery] = [createPage(frame, 'anchorReport'), createPage(frame, 'recovery')];
  return vscode.Disposable.from(
    reports,
    recovery,
    registerView(frame),
    registerEdits(frame),
    registerChecks(frame, reports),
    registerLost(frame, reports),
    registerRules(frame),
    registerSignals(frame),
    frame.command(
      'recover',
      aboutSession(frame, 'Recover', (errand) => recover({ ...errand, page: recovery })),
    ),
    frame.slots.statusMenu.add(menuEntries),
  );
}

function menuEntries({ session }: SessionView): Offer[] {
  const lost = { title: '$(history) What Was Lost?', command: 'contextSurf.whatWasLost' };
  return [
    { title: '$(target) Show Anchor', command: 'contextSurf.showAnchor' },
    ...(session.compactionCount > 0 ? [lost] : []),
    { title: '$(report) Report Drift', command: 'contextSurf.reportDrift' },
    { title: '$(compass) Recover', command: 'contextSurf.recover' },
    { title: '$(pass) Finish Session', command: 'contextSurf.finishSession' },
  ];
}
