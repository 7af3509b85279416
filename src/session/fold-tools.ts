import { afterToolCall } from '../canary/track';
import { resolvePath } from '../text/paths';
import { KEEP, keepLatest } from './bounds';
import { detectEditMisses, detectFailingCommand } from './detect';
import type { EventOf, ToolAction } from './events';
import { cleanPath } from './seal';
import type { Action, FileTouch, RunningCall, Session } from './session';
import { type FoldState, updateTurn } from './state';

const DOCUMENT = /\.(?:md|mdc|mdx|markdown)$/i;

export function foldToolStart(state: FoldState, event: EventOf<'tool-start'>): void {
  const { session } = state;
  const { id, name, action, at = null } = event;
  if (!event.uncounted) {
    session.toolCalls += 1;
    session.toolCallsSinceCompaction += 1;
    updateTurn(session, { toolCalls: (session.turnLog.at(-1)?.toolCalls ?? 0) + 1 });
  }
  // A command that is recorded after its turn has ended, such as a background one, does not reopen the turn.
  if (session.activity === 'working') {
    state.replied = false;
    session.canary = afterToolCall(session.canary);
  }
  const call = { id, turn: session.turns, at, name, action, background: false };
  keepLatest(session.running, call, KEEP.running);
}

export function foldToolEnd(state: FoldState, event: EventOf<'tool-end'>): void {
  const { session } = state;
  const index = session.running.findLastIndex((call) => call.id === event.id);
  const call = index === -1 ? undefined : session.running.splice(index, 1)[0];
  if (!call) return;
  noteSize(session, call, event.size ?? 0);
  if (event.outcome === 'background') {
    session.running.push({ ...call, background: true });
    return;
  }
  const at = event.at ?? call.at;
  const { action } = call;
  if (action.type === 'read' && event.outcome === 'ok' && DOCUMENT.test(action.path)) {
    touch(session, session.documentsRead, { path: action.path, at }, KEEP.documentsRead);
  } else if (action.type === 'command') {
    noteAction(session, call, action, event);
    detectFailingCommand(state, action.command, event, at);
  } else if (action.type === 'edit') {
    const paths = (event.paths?.length ? event.paths : action.paths).map((path) => resolvePath(session.cwd, path));
    noteAction(session, call, { ...action, paths }, event);
    if (event.textNotFound) detectEditMisses(state, paths, at);
    if (event.outcome !== 'ok') return;
    for (const path of paths)
      touch(session, session.filesEdited, { path, at, change: action.change }, KEEP.filesEdited);
  }
}

function noteAction(session: Session, call: RunningCall, action: Action['action'], result: EventOf<'tool-end'>): void {
  const { outcome, exitCode = null, output } = result;
  const done: Action = { id: call.id, turn: call.turn, at: result.at ?? call.at, action, outcome, exitCode };
  // Sealing picks the one line of this that is kept.
  if (outcome !== 'ok' && output) done.reason = output;
  keepLatest(session.actions, done, KEEP.actions);
}

function touch(session: Session, files: FileTouch[], file: Omit<FileTouch, 'turn' | 'firstTurn'>, limit: number): void {
  const absolute = resolvePath(session.cwd, file.path);
  let index = files.findLastIndex((earlier) => earlier.path === absolute);
  // A path that is in the list is clean already, which spares most edits the redaction.
  const path = index === -1 ? cleanPath(absolute) : absolute;
  if (path !== absolute) index = files.findLastIndex((earlier) => earlier.path === path);
  const earlier = index === -1 ? undefined : files.splice(index, 1)[0];
  const touched: FileTouch = { path, at: file.at, firstTurn: earlier?.firstTurn ?? session.turns, turn: session.turns };
  if (file.change) touched.change = file.change;
  keepLatest(files, touched, limit);
}

function noteSize({ largestResults }: Session, call: RunningCall, size: number): void {
  if (size <= (largestResults[KEEP.largestResults - 1]?.size ?? 0)) return;
  const result = { turn: call.turn, tool: call.name, target: targetOf(call.action), size };
  largestResults.push(result);
  largestResults.sort((first, second) => second.size - first.size).splice(KEEP.largestResults);
}

function targetOf(action: ToolAction): string {
  if (action.type === 'command') return action.command;
  if (action.type === 'edit') return action.paths.join(', ');
  if (action.type === 'read') return action.path;
  return action.type === 'subagent' ? action.task : (action.target ?? '');
}
