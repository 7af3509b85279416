// Keeps one session's page current, and answers it. Opening the page changes nothing: only its buttons do.
import { unwatchFile, watchFile } from 'node:fs';
import type * as vscode from 'vscode';
import type { Recalled } from '../../actions/recall';
import { commandOffer, type CommandOffer } from '../../actions/report';
import { describeError } from '../../base/errors';
import { clip, counted } from '../../base/text';
import { oneAtATime, SECOND } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import { SPEAKER_NAMES, type Quotation } from '../../recall/wording';
import type { Answer, Guide, Section, ToSession } from '../webview/session/messages';
import type { Background } from './commands';
import { asLabel } from './display';
import { loadPage } from './webviews';
import type { Place } from './worker/action-jobs';

const GONE = 'This session is no longer among those of the workspace, so this page has stopped following it.';
const LONGEST_TAB_TITLE = 28;

/** Where a page gets its session: from the workspace, or from the demo. */
export interface SessionSource extends Pick<Background, 'inBackground'> {
  /** The page keeps it through a reload. */
  key: string;
  /** The session as it is now. Undefined once it is gone. */
  view(): Promise<SessionView | undefined>;
  onDidChange: vscode.Event<unknown>;
  place(): Place;
  /** Does what a button offers. */
  accept(offer: CommandOffer): Promise<void>;
  /** A caption above the page. */
  guide?(): (Omit<Guide, 'buttons'> & { offers: CommandOffer[] }) | undefined;
}

export interface FollowedSession {
  panel: vscode.WebviewPanel;
  goTo(section: Section): void;
  /** Puts a question to the session's history, as if the user had typed it. */
  ask(question: string): Promise<void>;
}

export function followSession(
  context: vscode.ExtensionContext,
  panel: vscode.WebviewPanel,
  source: SessionSource,
): FollowedSession {
  const page = loadPage(context, 'session', panel, (message) => {
    if (message.type === 'press') void press(message.id);
    if (message.type === 'ask') void ask(message.question);
    if (message.type === 'turn') select(message.turn, passages[message.passage ?? -1]);
  });
  const files = fileWatch(drawAnew);
  const pressed = new Set<string>();
  let shown: ToSession = { sessionKey: source.key };
  let offers = new Map<string, CommandOffer>();
  let drawn: SessionView | undefined;
  let selected: { turn: number; passage?: Quotation } | undefined;
  let passages: Quotation[] = [];
  let isOpen = true;

  function show(changes: Partial<ToSession>): void {
    page.show((shown = { ...shown, ...changes }), { sessionKey: source.key, ...changes });
  }

  const draw = oneAtATime(async () => {
    try {
      const view = await source.view();
      if (!isOpen || !panel.visible) return;
      if (!view) show({ problem: GONE });
      const before = drawn;
      drawn = view;
      if (!view || (view === before && !source.guide)) return;
      const fresh = await source.inBackground('page.draw', view);
      if (!isOpen) return;
      const guide = source.guide?.();
      const guideOffers = guide?.offers.map((offer): [string, CommandOffer] => [`guide ${offer.title}`, offer]) ?? [];
      const buttons = guideOffers.map(([id, { title }]) => ({ id, title }));
      offers = new Map([...fresh.offers, ...guideOffers]);
      panel.title = asLabel(`Session: ${clip(view.title, LONGEST_TAB_TITLE)}`);
      show({ page: fresh.page, problem: null, guide: guide ? { ...guide, buttons } : null });
      files.follow(fresh.watch);
      // Only the latest turn grows, and only a rewind changes an earlier one.
      if (selected && selected.turn >= Math.min(before?.session.turns ?? Infinity, view.session.turns))
        void drawDialogue();
    } catch (error) {
      show({ problem: describeError(error) });
    }
  });

  function drawAnew(): Promise<void> {
    drawn &&= { ...drawn };
    return draw();
  }

  const drawDialogue = oneAtATime(async () => {
    if (!drawn || !selected) return;
    const { turn, passage } = selected;
    const dialogue = await source
      .inBackground('page.dialogue', drawn, turn, passage)
      .catch((error: unknown) => ({ number: turn, at: null, messages: [], problem: describeError(error) }));
    show({ dialogue });
  });

  function select(turn: number, passage: Quotation | undefined): void {
    if (passage && passage.session !== drawn?.id)
      return void source.accept(commandOffer('Open the Passage', 'openPassage', passage));
    selected = { turn, passage };
    void drawDialogue();
  }

  async function press(id: string): Promise<void> {
    const offer = offers.get(id);
    // A double click must not take two steps.
    if (!offer || pressed.has(id)) return;
    pressed.add(id);
    try {
      await source.accept(offer);
      await drawAnew();
    } finally {
      pressed.delete(id);
    }
  }

  async function ask(question: string): Promise<void> {
    const answer = (text: string): Answer => ({ question, text, passages: [] });
    show({ answer: answer('Searching…') });
    try {
      const view = await source.view();
      const result = await source.inBackground('action.run', 'recall', { question }, source.place(), { view });
      if (shown.answer?.question !== question) return;
      const recalled = result.data as Recalled;
      passages = recalled.passages.toSorted((one, other) => one.rank - other.rank);
      const text = [describeSearch(recalled), ...(result.report.warnings ?? [])].join(' ');
      show({ answer: { question, text, passages: passages.map((passage) => shownPassage(passage, view)) } });
    } catch (error) {
      if (shown.answer?.question === question) show({ answer: answer(describeError(error)) });
    }
  }

  const listeners = [source.onDidChange(() => void draw()), panel.onDidChangeViewState(() => void draw())];
  panel.onDidDispose(() => {
    isOpen = false;
    for (const listener of listeners) listener.dispose();
    files.follow([]);
  });
  void draw();
  return { panel, ask, goTo: (section) => show({ goTo: { section, serial: Date.now() } }) };
}

function describeSearch({ match, searched: { turns, sessions } }: Recalled): string {
  const range = `${counted(turns, 'turn')}${sessions > 1 ? ` of ${sessions} sessions` : ''}`;
  if (match === 'good') return `Searched ${range}. Choose a passage to read around it.`;
  return `No good match in ${range}.${match === 'weak' ? ' These are the nearest passages.' : ''}`;
}

function shownPassage(passage: Quotation, view: SessionView | undefined): Answer['passages'][number] {
  const { session, turn, speaker, text, start, isCut, isFollowUp } = passage;
  const isOwn = session === view?.id;
  const place = `${SPEAKER_NAMES[speaker]}, turn ${turn}${isOwn ? '' : ' of an earlier session'}`;
  return {
    place: isFollowUp ? `${place}, later on the same subject` : place,
    text: `${start > 0 ? '…' : ''}${text.trim()}${isCut ? '…' : ''}`,
    turn: isOwn ? turn : null,
  };
}

/** Calls `onChange` when one of the files that it follows comes, goes or changes. */
function fileWatch(onChange: () => unknown): { follow(paths: string[]): void } {
  const listener = (): void => void onChange();
  let watched: string[] = [];
  return {
    follow(paths) {
      const wanted = [...new Set(paths)];
      for (const path of watched.filter((each) => !wanted.includes(each))) unwatchFile(path, listener);
      for (const path of wanted.filter((each) => !watched.includes(each)))
        watchFile(path, { interval: SECOND }, listener);
      watched = wanted;
    },
  };
}
