import * as vscode from 'vscode';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';
import { aboutSession, askFor, copyForAgent, nameOf, offerFor, required, type Errand } from './errand';
import { offerButton, type Page } from './report/page';

const CHECKS = {
  'anchor.checkAction': 'What is the agent about to do?',
  'anchor.checkQuotation': 'Which words does the agent say that the anchor holds?',
};

/** The commands that compare something with the anchor. They only read. */
export function registerChecks(frame: Frame, page: Page): vscode.Disposable {
  const register = (name: string, title: string, run: (errand: Errand) => Promise<void>): vscode.Disposable =>
    frame.displayCommand(name, aboutSession(frame, title, run));
  return vscode.Disposable.from(
    register('checkAnchor', 'Anchor Check', (errand) => check(errand, page, 'anchor.checkAction')),
    register('checkQuotation', 'Check a Quotation', (errand) => check(errand, page, 'anchor.checkQuotation')),
    register('finishSession', 'Finish Session', (errand) => finish(errand, page)),
    register('copyAnchor', 'Copy Anchor', async (errand) =>
      copyForAgent(errand, 'the anchor', await errand.inBackground('anchor.message', errand.view())),
    ),
  );
}

async function check(errand: Errand, page: Page, job: keyof typeof CHECKS): Promise<void> {
  const { title, view, inBackground } = errand;
  const asked = await askFor(errand, { prompt: CHECKS[job], validateInput: required });
  const { passes, headline, lines, rules, problems } = await inBackground(job, view(), asked);
  const items = lines.map(({ place, text, path, line }) =>
    path === null
      ? `${place}: ${text}`
      : { text, link: offerButton({ title: place, command: 'contextSurf.openAnchorFile', arguments: [path, line] }) },
  );
  const offers = [offerFor(errand, 'Report Drift', 'reportDrift'), offerFor(errand, 'Recover', 'recover')];
  page.show({
    title,
    subject: nameOf(view()),
    paragraphs: [`"${asked}"`, headline],
    buttons: passes ? [] : offers.map(offerButton),
    lists: [
      { title: 'From the anchor', items },
      { title: 'Rules in force', items: rules },
      { title: 'Notes', items: problems },
    ],
  });
}

async function finish({ frame, title, view }: Errand, page: Page): Promise<void> {
  const { ready, text } = await frame.withProgress('Checking the work', 'anchor.finish', view());
  if (ready) tell({ text });
  else page.show({ title, subject: nameOf(view()), paragraphs: ['The work is not ready for review yet.'], text });
}
