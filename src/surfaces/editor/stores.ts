// The extension host's copy of the workspace's sessions and handoffs.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { oneAtATime } from '../../base/time';
import type { HandoffSummary } from '../../handoff/load';
import type { SessionView } from '../../health/session-view';
import type { Background } from './commands';
import { sessionChoice, type SessionChoice } from './display';
import type { WatchUpdate } from './worker/serve-jobs';
import { workspaceRoots } from './workspace';

const PINNED = 'pinnedSession';
const LONGEST_HOLD = 8;

export interface Advance {
  /** Undefined for a session that has just begun. */
  before: SessionView | undefined;
  after: SessionView;
}

export interface ListedHandoff extends HandoffSummary {
  root: string;
}

/** The workspace's sessions, as last read. */
export class Sessions {
  /** The most recently active first. A view that has not changed stays the same object. */
  views: SessionView[] = [];
  /** What hides sessions or settings, such as a folder that cannot be read. */
  problems: string[] = [];
  /** The workspace has older sessions than these. `reach` gets one. */
  hasOlder = false;

  private readonly reached = new Set<string>();
  private markRead = (): void => undefined;
  /** Until this resolves, no views means only that the first reading has not ended. */
  readonly firstRead = new Promise<void>((resolve) => (this.markRead = resolve));

  private readonly openedAt = Date.now();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly advanced = new vscode.EventEmitter<Advance>();
  readonly onDidChange = this.changed.event;
  /** A live session has changed, and has been active since this window opened. History never fires it. */
  readonly onDidAdvance = this.advanced.event;

  constructor(
    private readonly memory: vscode.Memento,
    private readonly older: { keep(key: string): Promise<void>; listAll(): Promise<SessionChoice[]> },
  ) {}

  /** The keys of the sessions that stay among the views however old they are. */
  get kept(): string[] {
    return [...new Set([...this.reached, this.memory.get<string>(PINNED) ?? []].flat())];
  }

  /** The view of any session of the workspace, also an older one than those listed. It stays among them from now on. */
  async reach(key: string): Promise<SessionView | undefined> {
    await this.firstRead;
    const listed = this.byKey(key);
    if (listed && this.reached.has(key)) return listed;
    this.reached.add(key);
    const keeping = this.older.keep(key);
    if (!listed) await keeping;
    return this.byKey(key);
  }

  /** Every session of the workspace, for a list to pick from. */
  async listAll(): Promise<SessionChoice[]> {
    return this.hasOlder ? this.older.listAll() : this.views.map(sessionChoice);
  }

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

  async apply({ keys, changed, problems, hasOlder = false }: WatchUpdate): Promise<void> {
    const before = new Map(this.views.map((view) => [view.key, view]));
    // Parsing, drawing and reacting each get a turn of their own: together they could hold the extension host too long.
    const fresh = await parseViews(changed);
    await nextTurn();
    this.views = keys.flatMap((key) => fresh.get(key) ?? before.get(key) ?? []);
    this.problems = problems;
    this.hasOlder = hasOlder;
    if (!this.views.some(({ isTailOnly }) => isTailOnly)) this.markRead();
    this.changed.fire();
    for (const after of fresh.values()) {
      const isNews = after.live && !after.isTailOnly && (after.session.lastActivityAt ?? 0) >= this.openedAt;
      if (!isNews) continue;
      await nextTurn();
      const earlier = before.get(after.key);
      this.advanced.fire({ before: earlier?.isTailOnly ? undefined : earlier, after });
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

/** The workspace's handoff files, as last read. */
export class Handoffs {
  /** The pending ones and the latest of the others, the newest first. */
  all: ListedHandoff[] = [];
  /** Folders that cannot be read. */
  problems: string[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly background: Background) {}

  get pending(): ListedHandoff[] {
    return this.all.filter(({ state }) => state === 'pending');
  }

  readonly reload = oneAtATime(async () => {
    const { handoffs, problems } = await this.background.inBackground(
      'handoffs.list',
      workspaceRoots(),
      vscode.workspace.isTrusted,
    );
    this.all = handoffs;
    this.problems = problems;
    this.changed.fire();
  });
}
