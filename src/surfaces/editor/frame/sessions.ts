import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { SessionView } from '../../../health/session-view';
import type { WatchUpdate } from '../worker/protocol';

const PINNED = 'pinnedSession';
const LONGEST_HOLD = 8;

export interface Advance {
  /** Undefined for a session that has just begun. */
  before: SessionView | undefined;
  after: SessionView;
}

/** The workspace's sessions, as last read. */
export class Sessions {
  /** The most recently active first. A view that has not changed stays the same object. */
  views: SessionView[] = [];
  /** What hides sessions or settings, such as a folder that cannot be read. */
  problems: string[] = [];

  private markRead = (): void => undefined;
  /** Until this resolves, no views means only that the first reading has not ended. */
  readonly firstRead = new Promise<void>((resolve) => (this.markRead = resolve));

  private readonly openedAt = Date.now();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly advanced = new vscode.EventEmitter<Advance>();
  readonly onDidChange = this.changed.event;
  /** A live session has changed, and has been active since this window opened. History never fires it. */
  readonly onDidAdvance = this.advanced.event;

  constructor(private readonly memory: vscode.Memento) {}

  byKey(key: string | undefined): SessionView | undefined {
    return this.views.find((view) => view.key === key);
  }

  get pinned(): SessionView | undefined {
    return this.byKey(this.memory.get<string>(PINNED));
  }

  async pin(key: string | undefined): Promise<void> {
    await this.memory.update(PINNED, key);
    this.changed.fire();
  }

  async apply({ keys, changed, problems }: WatchUpdate): Promise<void> {
    const before = new Map(this.views.map((view) => [view.key, view]));
    // Parsing, drawing and reacting each get a turn of their own: together they could hold the extension host too long.
    const fresh = await parseViews(changed);
    await nextTurn();
    this.views = keys.flatMap((key) => fresh.get(key) ?? before.get(key) ?? []);
    this.problems = problems;
    this.markRead();
    this.changed.fire();
    for (const after of fresh.values()) {
      const isNews = after.live && (after.session.lastActivityAt ?? 0) >= this.openedAt;
      if (!isNews) continue;
      await nextTurn();
      this.advanced.fire({ before: before.get(after.key), after });
    }
  }
}

async function parseViews(texts: string[]): Promise<Map<string, SessionView>> {
  const views = new Map<string, SessionView>();
  let heldSince = performance.now();
  for (const text of texts) {
    const view = JSON.parse(text) as SessionView;
    views.set(view.key, view);
    if (performance.now() - heldSince < LONGEST_HOLD) continue;
    await nextTurn();
    heldSince = performance.now();
  }
  return views;
}
