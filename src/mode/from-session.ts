import { isOwnCommand } from '../health/running';
import type { Todo, ToolAction } from '../record/events';
import type { Action, FileTouch, Session } from '../session/session';
import { isOpen } from '../session/todos';
import { clip, oneLine } from '../text/clip';
import { displayPath } from '../text/paths';
import { isoSeconds } from '../text/time';
import { type LogLine, type SessionLog, type Task, UNKNOWN } from './session-log';

const MOST = { files: 100, commands: 40, doneTasks: 20 };
const LONGEST = { subject: 200, request: 60, prompt: 8000 };
const CHANGES = { create: 'created', update: 'edited', delete: 'deleted' };

export interface LogFacts {
  key: string;
  directory: string;
  branch: string | null;
  /** The open tasks of the session that this one resumed. */
  carried: string[];
}

export function logOfSession(session: Session, { key, directory, branch, carried }: LogFacts): SessionLog {
  const files = session.filesEdited.slice(-MOST.files);
  const prompt = session.userWords.findLast(({ via }) => via === 'prompt' || via === 'mid-turn');
  return {
    started: timeOf(session.startedAt),
    branch: branch ?? session.branch ?? UNKNOWN,
    directory: oneLine(directory),
    session: key,
    files: files.map((file) => fileLine(file, session, directory)),
    commands: commandLines(session).slice(-MOST.commands),
    tasks: keepsCarried(session) ? carried.map((text) => ({ text, done: false })) : tasksOf(session.todos),
    lastPrompt: clip(prompt?.text.trim() ?? '', LONGEST.prompt),
    lastAction: lastActionOf(session, directory),
  };
}

/** Looking around is not yet work: a session that has only run commands may be about to resume another's. */
export function hasOwnWork({ filesEdited, todos }: Session): boolean {
  return filesEdited.length > 0 || todos.length > 0;
}

/** Once a session has its own list, or has worked through a whole turn, the tasks that it was given may be done. */
function keepsCarried({ todos, actions, turns, activity }: Session): boolean {
  const isOver = (turn: number): boolean => turn < turns || activity === 'done' || activity === 'closed';
  const isWork = ({ action }: Action): boolean => action.type === 'edit' || !isOwnCommand(action.command);
  return todos.length === 0 && !actions.some((action) => isWork(action) && isOver(action.turn));
}

function tasksOf(todos: Todo[]): Task[] {
  const done = todos.filter(({ status }) => status === 'done').slice(-MOST.doneTasks);
  const open = todos.filter(isOpen).sort((a, b) => Number(a.status === 'pending') - Number(b.status === 'pending'));
  return [...done, ...open].map(({ text, status }) => ({ text, done: status === 'done' }));
}

const timeOf = (at: number | null): string => (at === null ? UNKNOWN : isoSeconds(at));
const short = (text: string): string => clip(oneLine(text), LONGEST.subject);

function fileLine({ path, at, change = 'update', turn }: FileTouch, session: Session, directory: string): LogLine {
  const request = session.turnLog.findLast((record) => record.turn === turn)?.prompt;
  const purpose = request ? `, for "${clip(request, LONGEST.request)}"` : '';
  const subject = short(displayPath(directory, path));
  return { time: timeOf(at), subject, outcome: `${CHANGES[change]} in turn ${turn}${purpose}` };
}

function commandLines({ actions, running }: Session): LogLine[] {
  const line = (action: ToolAction, at: number | null, outcome: string): LogLine[] =>
    action.type === 'command' ? [{ time: timeOf(at), subject: short(action.command), outcome }] : [];
  return [
    ...actions.flatMap((done) => line(done.action, done.at, outcomeOf(done))),
    ...running.flatMap((call) => line(call.action, call.at, 'started, no result recorded')),
  ];
}

function outcomeOf({ outcome, exitCode, reason, judgement }: Action): string {
  if (outcome === 'ok' && judgement?.verdict === 'failed') return `failed, by its output: ${judgement.quote}`;
  if (outcome === 'ok' && judgement?.verdict === 'nothing ran') return 'no test ran';
  if (outcome === 'ok')
    return judgement?.verdict === 'unknown' && judgement.isExitHidden ? 'exit code hidden' : 'success';
  const cause = outcome === 'failed' ? (exitCode === null ? '' : `exit ${exitCode}`) : outcome;
  return `failed${cause && ` (${cause})`}${reason ? `: ${reason}` : ''}`;
}

function lastActionOf({ actions, running }: Session, directory: string): string {
  const objectOf = (action: Action['action']): string =>
    short(
      action.type === 'edit' ? action.paths.map((path) => displayPath(directory, path)).join(', ') : action.command,
    );
  const open = running.findLast(({ background }) => !background)?.action;
  if (open?.type === 'edit' || open?.type === 'command') {
    return `Started ${open.type === 'edit' ? 'editing' : 'running'} ${objectOf(open)}.`;
  }
  const last = actions.at(-1);
  if (!last) return '';
  const verbs = last.action.type === 'edit' ? ['Edited', 'Failed to edit'] : ['Ran', 'Tried'];
  if (last.outcome === 'ok') return `${verbs[0]} ${objectOf(last.action)}.`;
  return `${verbs[1]} ${objectOf(last.action)} — ${outcomeOf(last)}`;
}
