import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import type { Emit } from '../events';
import { Recent, withSaved } from '../recent';

const CALL_KINDS = ['command', 'edit', 'poll', 'script', 'wait', 'question', 'subagent', 'other'] as const;

/** Leads the process that a script's step polls. */
export const POLL = 'poll:';

export interface OpenCall {
  kind: (typeof CALL_KINDS)[number];
  /**
   * For a poll its process, and for a wait its script's cell. For a script, each step that prints a result: a call's
   * id, or a poll. For a question, ids and redacted texts in turn.
   */
  parts: string[];
}

/** Counters and flags. Most say what was last emitted, so that only changes are. */
const NO_MARKS = {
  hasHeader: false,
  /** A fingerprint of the thread's folder. */
  folder: '',
  /** Completed operations are recorded as items, those of scripts too. */
  paginated: false,
  /** Records below this ordinal are a subagent's copy of its parent. */
  firstOrdinal: 0,
  model: '',
  tokens: 0,
  spentTokens: 0,
  limit: 0,
  compactsAt: 0,
  turns: 0,
  working: false,
  reviewing: false,
  /** The client records the start and the end of each turn. */
  hasTurnEvents: false,
  /** A fingerprint of the goal's objective. */
  goal: '',
  /** For calls that have no id. */
  unnamedCalls: 0,
};

export interface State {
  emit: Emit;
  marks: typeof NO_MARKS;
  calls: Recent<OpenCall>;
  /** Calls that have ended, as an end is recorded twice in either order. */
  ended: Recent<number>;
  /** The call that started each process that still runs. */
  processes: Recent<string>;
  /** The call of each script that yielded before its end, by its cell. */
  cells: Recent<string>;
  /** A fingerprint of each script step's command, until the step's own record arrives. */
  awaited: Recent<string>;
  /** How many documents each running command prints. */
  reads: Recent<number>;
}

function reviveCall(saved: unknown): OpenCall | undefined {
  const stored = asObject(saved);
  const kind = CALL_KINDS.find((known) => known === stored.kind);
  return kind && { kind, parts: asArray(stored.parts).map(String) };
}

export function openState(emit: Emit, saved: unknown): State {
  const stored = asObject(saved);
  return {
    emit,
    marks: withSaved(NO_MARKS, stored.marks),
    calls: new Recent(128, stored.calls, reviveCall),
    ended: new Recent(128, stored.ended, asNumber),
    processes: new Recent(64, stored.processes, asString),
    cells: new Recent(32, stored.cells, asString),
    awaited: new Recent(64, stored.awaited, asString),
    reads: new Recent(64, stored.reads, asNumber),
  };
}

export function saveState({ emit: _emit, marks, ...lists }: State): JsonObject {
  return { marks: { ...marks }, ...Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, [...list]])) };
}

/** The id of a process, a cell or a question, which may be a number. */
export function idText(id: unknown): string {
  return typeof id === 'number' || typeof id === 'string' ? String(id).slice(0, 64) : '';
}
