// How tool calls and their results change a session.
import { mayHaveWorked, type EventOf, type ToolAction } from '../agents/events';
import { resolvePath, samePath } from '../base/paths';
import { asEdit, branchAfter, branchesPushed, checksIn } from '../commands/classify';
import { folderOf, gitCall, startOf, stepsOf } from '../commands/steps';
import { afterToolCall } from './canary';
import { cleanLine, cleanPath } from './clean';
import { detectEditMisses, detectFailingCommand } from './detect';
import { noteInput, noteOpened, noteRequest, updateTurn, type FoldState } from './fold-state';
import { addOperation, addResultSize, continueReply } from './history';
import { KEEP, keepLatest, type Action, type FileTouch, type RunningCall, type Session } from './session';

type Command = Extract<ToolAction, { type: 'command' }>;
type Edit = Extract<ToolAction, { type: 'edit' }>;

const DOCUMENT = /\.(?:md|mdc|mdx|markdown)$/i;

export function foldToolStart(state: FoldState, event: EventOf<'tool-start'>): void {
  const { session, history } = state;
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
    if (!state.aside) session.usageLimit = null;
    session.canary = afterToolCall(session.canary);
  }
  if (history && state.isReplyOpen) continueReply(history);
  state.isReplyOpen = false;
  if (action.type === 'read' || action.type === 'command')
    noteOpened(session, action.type === 'read' ? action.path : action.command);
  const call: RunningCall = { id, turn: session.turns, at, name, action, background: false };
  if (at === null) call.number = session.toolCalls;
  if (history) call.position = history.operations.length;
  keepLatest(session.running, call, KEEP.running);
}

export function foldToolEnd(state: FoldState, event: EventOf<'tool-end'>): void {
  const { session, history } = state;
  const index = session.running.findLastIndex((call) => call.id === event.id);
  const call = index === -1 ? undefined : session.running.splice(index, 1)[0];
  if (!call) return;
  const { outcome, size, exitCode = null } = event;
  if (size) noteInput(state, size);
  if (size && history) addResultSize(history, call, size);
  if (outcome === 'background') {
    session.running.push({ ...call, background: true, ...(event.needsPoll && { polledInTurn: session.turns }) });
    return;
  }

  const { id, turn } = call;
  const at = event.at ?? call.at;
  let action = asEdit(call.name, call.action);
  if (action.type === 'read' && history && mayHaveWorked(outcome) && DOCUMENT.test(action.path)) {
    const path = cleanPath(resolvePath(session.cwd, action.path));
    touch(session, history.documentsRead, { path, at }, KEEP.documentsRead);
  }
  if (action.type === 'read' || action.type === 'other') return;
  if (action.type === 'subagent') {
    if (history) addOperation(history, { id, turn, at, action, outcome, exitCode }, call);
    return;
  }
  if (action.type === 'edit') {
    const paths = (event.paths?.length ? event.paths : action.paths).map((path) => resolvePath(session.cwd, path));
    action = { type: 'edit', paths, ...(action.change && { change: action.change }) };
  }
  const done: Action = { id, turn, at, action, outcome, exitCode };
  if (at === null) done.number = call.number;
  if (action.type === 'command') foldCommand(state, done, action, event);
  else if (call.action.type === 'edit') foldEdit(state, action, event, at);
  keepLatest(session.actions, done, KEEP.actions);
  if (history) addOperation(history, done, call, event.output);
}

function foldCommand(state: FoldState, done: Action, action: Command, event: EventOf<'tool-end'>): void {
  const { session } = state;
  followGit(session, done, action, event);
  const mayBeElsewhere = (action.folder ?? session.cwd) !== session.cwd || action.command.includes('cd ');
  const check = mayBeElsewhere ? checksIn(action.command).at(-1) : undefined;
  const folder = check && folderOf(check.step, startOf(action, session.cwd));
  if (folder) noteFolder(session, folder);
  detectFailingCommand(state, action.command, event, done.at);
}

function foldEdit(state: FoldState, { paths, change }: Edit, event: EventOf<'tool-end'>, at: number | null): void {
  const { session } = state;
  if (event.textNotFound) detectEditMisses(state, paths, at);
  if (!mayHaveWorked(event.outcome)) return;
  for (const path of paths) touch(session, session.filesEdited, { path, at, change }, KEEP.filesEdited);
  if (paths[0] && !DOCUMENT.test(paths[0])) noteFolder(session, paths[0].replace(/[\\/][^\\/]*$/, ''));
}

export function noteFolder(session: Session, folder: string): void {
  const { workedIn } = session;
  if (workedIn.at(-1) === folder) return;
  const known = workedIn.indexOf(folder);
  if (known !== -1) workedIn.splice(known, 1);
  keepLatest(workedIn, folder, KEEP.workedIn);
}

/** Most agents record the branch only at the start, so it is followed through their commands. */
function followGit(
  session: Session,
  done: Action,
  { command, folder }: Command,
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
  if (pushedTo.length > 0) done.pushedTo = pushedTo.slice(0, 20).map((branch) => cleanLine(branch));
  const branch = isHere ? steps.reduce((before, step) => branchAfter(step, before), session.branch) : session.branch;
  // Of a line that failed, it is not known how far it got.
  if (branch !== session.branch) session.branch = branch !== null && outcome === 'ok' ? cleanLine(branch) : null;
}

function touch(
  { turns }: Session,
  files: FileTouch[],
  file: Omit<FileTouch, 'turn' | 'firstTurn'>,
  limit: number,
): void {
  const { path, at, change } = file;
  const index = files.findLastIndex((earlier) => earlier.path === path);
  const earlier = index === -1 ? undefined : files.splice(index, 1)[0];
  const touched: FileTouch = { path, at, firstTurn: earlier?.firstTurn ?? turns, turn: turns };
  if (change) touched.change = change;
  keepLatest(files, touched, limit);
}
