import type { ToolAction } from '../events';
import { withSaved } from '../recent';
import type { TodoChange } from './sql-todos';

/** What the reader carries from one record to the next. It is cached, so its few texts are redacted. */
export interface State {
  model: string;
  /** The latest message asked for no tool, so the end of its step ends the turn. */
  answered: boolean;
  /** The fingerprint of a stop hook's reason, which comes back as if the user had typed it. */
  hookReason: string;
  /** A notification came, and the model has not been called since. */
  notified: boolean;
  calls: OpenCall[];
  /** Calls that returned while their command or subagent goes on. */
  background: { id: string; shell?: string }[];
  todoIds: string[];
}

export interface OpenCall {
  id: string;
  type: ToolAction['type'];
  /** The shell that this call reads or stops. */
  watches?: { shell: string; stops: boolean };
  inBackground?: boolean;
  /** What the user was asked, by a question or for permission. */
  question?: string;
  asksUser?: boolean;
  denied?: boolean;
  /** Applied only if the call succeeds. */
  todos?: TodoChange[];
}

const LONGEST_LIST = 200;

export function restoreState(saved: unknown): State {
  const fresh: State = {
    model: '',
    answered: false,
    notified: false,
    hookReason: '',
    calls: [],
    background: [],
    todoIds: [],
  };
  return withSaved(fresh, structuredClone(saved));
}

export function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > LONGEST_LIST) list.shift();
}

export function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findLastIndex(matches);
  return index === -1 ? undefined : list.splice(index, 1)[0];
}
