// The search of what was said, and the tab that shows a passage in its dialogue.
import * as vscode from 'vscode';
import { asObject, asString } from '../../base/json';
import { clip } from '../../base/text';
import type { Recalled } from '../../actions/recall';
import type { Span } from '../../recall/excerpt';
import { SPEAKER_NAMES, type Quotation } from '../../recall/wording';
import { orCancel, showProgress } from './commands';
import { asLabel } from './display';
import type { Host } from './host';
import { tell } from './notifications';
import { askFor, pickSession, required } from './pickers';
import { loadPage, openTab, type Page } from './webviews';

const TITLE = 'Search What Was Said';
const TURNS_AROUND = 3;
const MORE_TURNS = 10;
const LONGEST_LABEL = 300;

type Choice = vscode.QuickPickItem & { passage?: Quotation };

export function registerRecall(host: Host): vscode.Disposable {
  const tab = dialogueTab(host);
  let lastQuestion = '';

  /** A session's key or row means that session and its chain. Otherwise the whole workspace is searched. */
  async function recall(argument: unknown): Promise<void> {
    const key = asString(argument) ?? asString(asObject(argument).sessionKey);
    const view = key === undefined ? undefined : await pickSession(host.sessions, key, TITLE);
    const prompt = `A question, a name or an error text to find in ${view ? 'this session' : "this workspace's sessions"}`;
    const question = await askFor({ title: TITLE }, { prompt, value: lastQuestion, validateInput: required });
    lastQuestion = question;
    const { data, report } = await showProgress(TITLE, (control) =>
      host.runAction(view ? 'recall' : 'recall all', { question }, { view, control }),
    );
    for (const text of report.warnings ?? []) tell({ level: 'warning', text, session: view });
    if (data.passages.length === 0) return tell({ text: report.headline ?? '', session: view });
    const placeHolder = data.match === 'good' ? 'Open a passage' : 'No good match. These are the nearest passages';
    const options = { title: asLabel(question), placeHolder, matchOnDetail: true };
    const { passage } = orCancel(await vscode.window.showQuickPick(choicesOf(data), options));
    if (passage) await tab.show(passage);
  }

  return vscode.Disposable.from(
    tab,
    host.displayCommand('recall', recall),
    host.displayCommand('openPassage', (passage) => tab.show(passage as Quotation)),
  );
}

function choicesOf({ sessions, passages }: Recalled): Choice[] {
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  const bestFirst = passages.toSorted((one, other) => one.rank - other.rank);
  return bestFirst.map((passage) => {
    const { session, turn, speaker, at, text, isFollowUp } = passage;
    const place = [`Turn ${turn}`, isFollowUp && 'later, on the same subject', at?.slice(0, 10), titles.get(session)];
    return {
      label: asLabel(`${SPEAKER_NAMES[speaker]}: ${clip(text, LONGEST_LABEL)}`),
      detail: asLabel(place.filter(Boolean).join(' · ')),
      passage,
    };
  });
}

/** One tab, which shows each passage in turn. */
export function dialogueTab(host: Host): vscode.Disposable & { show(passage: Quotation): Promise<void> } {
  let page: Page<'dialogue'> | undefined;
  let shown: { passage: Quotation; span: Span } | undefined;

  function open(): Page<'dialogue'> {
    const opened = loadPage(host.context, 'dialogue', openTab('dialogue', 'Dialogue'), ({ type }) => {
      if (!shown) return;
      const { passage, span } = shown;
      const side = type === 'earlier' ? 'before' : 'after';
      host.quietly(() => draw(passage, { ...span, [side]: span[side] + MORE_TURNS }));
    });
    opened.panel.onDidDispose(() => (page = undefined));
    return opened;
  }

  async function draw(passage: Quotation, span: Span): Promise<void> {
    const excerpt = await host.withProgress(TITLE, 'recall.excerpt', host.place(), passage, span);
    shown = { passage, span };
    page?.panel.reveal();
    page ??= open();
    page.panel.title = asLabel(`Dialogue: ${clip(excerpt.title, 28)}`);
    page.show(excerpt);
  }

  return {
    show: (passage) => draw(passage, { before: TURNS_AROUND, after: TURNS_AROUND }),
    dispose: () => void page?.panel.dispose(),
  };
}
