// The commands that open a session's page, and its tabs.
import * as vscode from 'vscode';
import { asObject, asString } from '../../base/json';
import type { Section } from '../webview/session/messages';
import { runOrFallBack, type Host } from './host';
import { accept, copyForAgent, tell } from './notifications';
import { pickSession, withSession, type SessionContext } from './pickers';
import { followSession, type FollowedSession, type SessionSource } from './session-page';
import { onRestored, openTab } from './webviews';

/** The tab's type is that of release 0.1.0, whose tabs the editor restores by it. */
const TAB = 'timeline';

export interface SessionTabs extends vscode.Disposable {
  /** The key of the session whose page is in sight. The sidebar then shows the same session. */
  keyInSight(): string | undefined;
  onDidChange: vscode.Event<void>;
}

export function registerSessionTabs(host: Host): SessionTabs {
  const changed = new vscode.EventEmitter<void>();
  const pages = new Map<string, FollowedSession>();

  function adopt(key: string, panel: vscode.WebviewPanel): FollowedSession {
    const page = followSession(host.context, panel, sourceOf(host, key));
    pages.set(key, page);
    panel.onDidChangeViewState(() => changed.fire());
    panel.onDidDispose(() => {
      if (pages.get(key) === page) pages.delete(key);
      changed.fire();
    });
    changed.fire();
    return page;
  }

  const opener = (title: string, section?: Section) => (argument: unknown) =>
    runOrFallBack(host, 'timeline', async () => {
      const { key } = await pickSession(host.sessions, argument, title, 'reads');
      const page = pages.get(key) ?? adopt(key, openTab(TAB, 'Session'));
      page.panel.reveal();
      if (section) page.goTo(section);
    });

  function keyInSight(): string | undefined {
    const visible = [...pages].filter(([, { panel }]) => panel.visible);
    return (visible.find(([, { panel }]) => panel.active) ?? visible[0])?.[0];
  }

  const registrations = vscode.Disposable.from(
    { dispose: () => [...pages.values()].forEach(({ panel }) => void panel.dispose()) },
    onRestored(TAB, (panel, state) => {
      const key = asString(asObject(state).sessionKey);
      if (key === undefined) panel.dispose();
      else adopt(key, panel);
    }),
    host.displayCommand('showTimeline', opener('Show Session')),
    host.displayCommand('recover', opener('Get Back on Track', 'recovery')),
    host.displayCommand('whatWasLost', opener('What Was Lost?', 'lost')),
    host.displayCommand('copyWhatWasLost', withSession(host, 'Copy a Reminder', copyWhatWasLost)),
  );
  return { keyInSight, onDidChange: changed.event, dispose: () => void registrations.dispose() };
}

function sourceOf(host: Host, key: string): SessionSource {
  const { sessions, inBackground } = host;
  let reached: Promise<unknown> | undefined;
  return {
    key,
    // Once reached, it stays among the views while it exists.
    view: () => (reached ??= sessions.reach(key)).then(() => sessions.byKey(key)),
    onDidChange: sessions.onDidChange,
    inBackground,
    place: () => host.place(),
    accept,
  };
}

async function copyWhatWasLost({ run, view }: SessionContext): Promise<void> {
  const { message } = (await run('anchor lost', {})).data;
  if (message === null) return tell({ text: `Nothing is missing from the session "${view().title}" any more.` });
  await copyForAgent(view(), 'a reminder of what the compaction dropped', message);
}
