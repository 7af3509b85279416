import * as vscode from 'vscode';
import { clip, counted } from '../../../base/text';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import type { Advance } from '../frame/sessions';
import { isOn } from '../frame/settings';
import { aboutSession, copyForAgent, nameOf, type Errand } from './errand';
import type { Page } from './report/page';

const TITLE = 'What Was Lost?';

export function registerLost(frame: Frame, page: Page): vscode.Disposable {
  const openedAt = Date.now();
  return vscode.Disposable.from(
    frame.displayCommand(
      'whatWasLost',
      aboutSession(frame, TITLE, (errand) => showLost(errand, page)),
    ),
    frame.sessions.onDidAdvance((advance) => {
      if (hasNewSummary(advance, openedAt)) frame.quietly(() => warnOfDroppedRules(frame, advance));
    }),
  );
}

async function showLost(errand: Errand, page: Page): Promise<void> {
  const { headline, message } = await errand.inBackground('anchor.lost', errand.view());
  if (message === null) return tell({ text: headline });
  page.show({
    title: TITLE,
    subject: nameOf(errand.view()),
    paragraphs: [headline],
    buttons: [{ title: 'Copy Message', press: () => copyForAgent(errand, 'the message', message) }],
    text: message,
  });
}

/** A summary is written after its compaction's record. An old session that is taken up again brings old summaries. */
function hasNewSummary({ before, after }: Advance, openedAt: number): boolean {
  const compaction = after.session.compactions.at(-1);
  if (!compaction || compaction.summary === null) return false;
  if (!before) return (compaction.at ?? 0) >= openedAt;
  const { compactionCount, compactions } = before.session;
  return compactionCount < after.session.compactionCount || compactions.at(-1)?.summary === null;
}

async function warnOfDroppedRules({ inBackground, notifyOnce }: Frame, { after }: Advance): Promise<void> {
  const setting = 'notifications.compaction';
  if (!isOn(setting, after.root)) return;
  const { rules } = await inBackground('anchor.lost', after);
  const [first] = rules;
  if (first === undefined) return;
  notifyOnce({
    subject: after.key,
    name: `compaction ${after.session.compactionCount}`,
    setting,
    root: after.root,
    level: 'warning',
    text: `A compaction dropped ${counted(rules.length, 'rule')} from the ${nameOf(after)}: "${clip(first, 120)}"`,
    offers: [{ title: TITLE, command: 'contextSurf.whatWasLost', arguments: [after.key] }],
  });
}
