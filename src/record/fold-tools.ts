import type { EventOf, ToolAction } from '../agents/events';
import { resolvePath, samePath } from '../base/paths';
import { asEdit, branchAfter, branchesPushed, checksIn, mayHoldCheck } from '../commands/classify';
import { folderOf, gitCall, startOf, stepsOf } from '../commands/steps';
import { afterToolCall } from './canary';
import { detectEditMisses, detectFailingCommand } from './detect';
import { cleanLine, cleanPath, noteInput, noteRequest, updateTurn, type FoldState } from './fold-state';
import { KEEP, keepLatest, type Action, type FileTouch, type RunningCall, type Session } from './session';

const DOCUMENT = /\.(?:md|mdc|mdx|markdown)$/i;

export function foldToolStart(state: FoldState, event: EventOf<'tool-start'>): void {
  const { session } = state;
  const { id, name, action, at = null } = event;
  if (!event.uncounted) {
    session.toolCalls += 1;
    session.toolCallsSinceCompaction += 1;
    updateTurn(session, { toolCalls: (session.turnLog.at(-1)?.toolCalls ?? 0) + 1 });
  }
  noteRequest(state);
  if (session.isEndAssumed) Object.assign(session, { activity: 'working', isEndAssumed: false });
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
  if (event.size) noteInput(state, event.size);
  if (event.outcome === 'background') {
    session.running.push({ ...call, background: true, ...(event.needsPoll && { polledInTurn: session.turns }) });
    return;
  }
  const at = event.at ?? call.at;
  const { action } = call;
  if (action.type === 'read' && event.outcome === 'ok' && DOCUMENT.test(action.path)) {
    touch(session, session.documentsRead, { path: action.path, at }, KEEP.documentsRead);
  } else if (action.type === 'command') {
    followGit(session, noteAction(session, call, action, event), action, event);
    const check =
      (action.folder ?? session.cwd) !== session.cwd || action.command.includes('cd ')
        ? checksIn(action.command).at(-1)
        : undefined;
    const folder = check && folderOf(check.step, startOf(action, session.cwd));
    if (folder) noteFolder(session, folder);
    detectFailingCommand(state, action.command, event, at);
  } else if (action.type === 'edit') {
    const paths = (event.paths?.length ? event.paths : action.paths).map((path) => resolvePath(session.cwd, path));
    noteAction(session, call, { ...action, paths }, event);
    if (event.textNotFound) detectEditMisses(state, paths, at);
    if (event.outcome !== 'ok') return;
    for (const path of paths)
      touch(session, session.filesEdited, { path, at, change: action.change }, KEEP.filesEdited);
    if (paths[0] && !DOCUMENT.test(paths[0])) noteFolder(session, paths[0].replace(/[\\/][^\\/]*$/, ''));
  } else if (action.type === 'other') {
    const edit = asEdit(call.name, action);
    if (edit.type === 'edit') noteAction(session, call, edit, event);
  }
}

export function noteFolder(session: Session, folder: string): void {
  const { workedIn } = session;
  if (workedIn.at(-1) === folder) return;
  const known = workedIn.indexOf(folder);
  if (known !== -1) workedIn.splice(known, 1);
  keepLatest(workedIn, known === -1 ? cleanPath(folder) : folder, KEEP.workedIn);
}

/** Most agents record the branch only at the start, so it is followed through their commands. */
function followGit(
  session: Session,
  done: Action,
  { command, folder }: Extract<ToolAction, { type: 'command' }>,
  { outcome, output = '' }: EventOf<'tool-end'>,
): void {
  if (outcome === 'denied' || !/\b(?:push|checkout|switch)\b/.test(command)) return;
  const { cwd } = session;
  const steps = stepsOf(command).filter(({ program }) => program === 'git' || program === 'gh');
  const isHere = steps.every((step) => {
    const place = folderOf(gitCall(step), startOf({ folder }, cwd));
    return place !== null && samePath(cwd ?? '.', place);
  });
  const pushedTo = branchesPushed(command, output, isHere && outcome === 'ok' ? session.branch : null);
  if (pushedTo.length > 0) done.pushedTo = pushedTo;
  const branch = isHere ? steps.reduce((before, step) => branchAfter(step, before), session.branch) : session.branch;
  // Of a line that failed, it is not known how far it got.
  if (branch !== session.branch) session.branch = branch !== null && outcome === 'ok' ? cleanLine(branch) : null;
}

function noteAction(
  session: Session,
  call: RunningCall,
  action: Action['action'],
  result: EventOf<'tool-end'>,
): Action {
  const { outcome, exitCode = null, output } = result;
  const done: Action = { id: call.id, turn: call.turn, at: result.at ?? call.at, action, outcome, exitCode };
  // Sealing judges this, and picks the one line that is kept.
  if (output && (outcome !== 'ok' || (action.type === 'command' && mayHoldCheck(action.command)))) done.reason = output;
  keepLatest(session.actions, done, KEEP.actions);
  return done;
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
