// The session log: made from a record, and rendered as its file or as a resume text.
import { outcomeWords, type Todo, type ToolAction } from '../agents/events';
import { displayPath } from '../base/paths';
import { clip, oneLine } from '../base/text';
import { isoSeconds } from '../base/time';
import { isOwnCommand } from '../health/health';
import { isOpen, lacks, type Action, type Operation, type Session, type SessionRecord } from '../record/session';

/** One session's running log. Every text in it is redacted, and only the prompt has several lines. */
export interface SessionLog {
  started: string;
  branch: string;
  directory: string;
  /** The session's key. Null in a log that an agent wrote by itself, and `''` in ours before the first session. */
  session: string | null;
  files: LogLine[];
  commands: LogLine[];
  /** In the agent's order, with the one in progress before the other open ones. */
  tasks: Task[];
  lastPrompt: string;
  lastAction: string;
}

export interface LogLine {
  time: string;
  subject: string;
  outcome: string;
}

export interface Task {
  text: string;
  done: boolean;
}

export const LOG_VERSION = 1;
export const LOG_TITLE = 'SESSION LOG';
export const SECTION_TITLES = {
  files: 'FILES EDITED',
  commands: 'COMMANDS RUN',
  tasks: 'TASKS IN PROGRESS',
  lastPrompt: 'LAST USER PROMPT',
  lastAction: 'LAST ACTION TAKEN',
};
export const UNKNOWN = 'unknown';

export function openTasks({ tasks }: Pick<SessionLog, 'tasks'>): string[] {
  return tasks.filter(({ done }) => !done).map(({ text }) => text);
}

export function isBlank({ files, commands, tasks, lastPrompt, lastAction }: SessionLog): boolean {
  return [files, commands, tasks, lastPrompt, lastAction].every((part) => part.length === 0);
}

export function renderLog(log: SessionLog): string {
  const listed = (lines: LogLine[]): string[] =>
    lines.map(({ time, subject, outcome }) => `${time} ${subject} — ${outcome}`);
  const section = (title: string, lines: string[]): string[] => ['', title, '─'.repeat(title.length), ...lines];
  const tasks = log.tasks.map(({ text, done }) => `[${done ? 'x' : ' '}] ${text}`);
  return [
    LOG_TITLE,
    '='.repeat(LOG_TITLE.length),
    `Started:    ${log.started}`,
    `Branch:     ${log.branch}`,
    `Directory:  ${log.directory}`,
    ...(log.session ? [`Session:    ${log.session}`] : []),
    `Kept by:    Context Surf, format ${LOG_VERSION}`,
    ...section(SECTION_TITLES.files, listed(log.files)),
    ...section(SECTION_TITLES.commands, listed(log.commands)),
    ...section(SECTION_TITLES.tasks, tasks),
    ...section(SECTION_TITLES.lastPrompt, log.lastPrompt ? [log.lastPrompt] : []),
    ...section(SECTION_TITLES.lastAction, log.lastAction ? [log.lastAction] : []),
    '',
  ].join('\n');
}

const MOST = { files: 100, commands: 40, doneTasks: 20 };
const LONGEST = { subject: 200, request: 60, prompt: 8000 };
const CHANGES = { create: 'created', update: 'edited', delete: 'deleted' };

interface LogFacts {
  key: string;
  directory: string;
  branch?: string;
  /** The open tasks of the session that this one resumed. */
  carried?: string[];
}

export function logOfSession(session: SessionRecord, { key, directory, branch, carried = [] }: LogFacts): SessionLog {
  const prompt = session.userWords.findLast(({ via }) => via === 'prompt' || via === 'mid-turn');
  return {
    started: timeOf(session.startedAt),
    branch: branch ?? session.branch ?? UNKNOWN,
    directory: oneLine(directory),
    session: key,
    files: fileLines(session, directory),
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
function keepsCarried({ todos, actions, turns, activity }: SessionRecord): boolean {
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
const short = (text: string): string => clip(oneLine(text.slice(0, 1000)), LONGEST.subject);

function fileLines(session: SessionRecord, directory: string): LogLine[] {
  const { filesEdited, userWords } = session;
  const doubt = lacks(session, 'results') ? ` (${outcomeWords('unknown')})` : '';
  return filesEdited.slice(-MOST.files).map(({ path, at, change = 'update', turn }) => {
    const request = userWords.findLast((said) => said.turn === turn && said.via === 'prompt')?.text;
    const purpose = request ? `, for "${clip(short(request), LONGEST.request)}"` : '';
    const subject = short(displayPath(directory, path));
    return { time: timeOf(at), subject, outcome: `${CHANGES[change]} in turn ${turn}${doubt}${purpose}` };
  });
}

function commandLines({ operations, running }: SessionRecord): LogLine[] {
  const line = (action: ToolAction, at: number | null, outcome: string): LogLine[] =>
    action.type === 'command' ? [{ time: timeOf(at), subject: short(action.command), outcome }] : [];
  return [
    ...operations
      .filter(({ action }) => action.type === 'command')
      .slice(-MOST.commands)
      .flatMap((done) => line(done.action, done.at, outcomeOf(done))),
    ...running.flatMap((call) => line(call.action, call.at, 'started, no result recorded')),
  ];
}

function outcomeOf({ outcome, exitCode, reason, judgement }: Operation): string {
  if (outcome === 'ok' && judgement?.verdict === 'failed') return `failed, by its output: ${judgement.quote}`;
  if (outcome === 'ok' && judgement?.verdict === 'nothing ran') return 'no test ran';
  if (outcome === 'ok')
    return judgement?.verdict === 'unknown' && judgement.isExitHidden ? 'exit code hidden' : 'success';
  if (outcome === 'unknown') return outcomeWords(outcome);
  const cause = outcome === 'failed' ? (exitCode === null ? '' : `exit ${exitCode}`) : outcome;
  return `failed${cause && ` (${cause})`}${reason ? `: ${reason}` : ''}`;
}

function lastActionOf({ actions, operations, running }: SessionRecord, directory: string): string {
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
  const unsuccessful = last.outcome === 'unknown' ? 'Tried to edit' : 'Failed to edit';
  const verbs = last.action.type === 'edit' ? ['Edited', unsuccessful] : ['Ran', 'Tried'];
  if (last.outcome === 'ok') return `${verbs[0]} ${objectOf(last.action)}.`;
  return `${verbs[1]} ${objectOf(last.action)} — ${outcomeOf(operations.findLast(({ id }) => id === last.id) ?? last)}`;
}

// With these, the text fits an agent's 10,000 bytes of hook context beside a health check.
const MOST_RESUMED = { files: 15, tasks: 12 };
const LONGEST_RESUMED = { line: 160, path: 100, prompt: 1500, reply: 800 };
const LABEL_WIDTH = 'Last working on: '.length;

export const FRESH_START = 'There is no session log to resume, so this is a fresh start.';
const PROMPT_FIRST = "If the user's prompt asks for something else, follow the prompt.";
export const CARRY_ON = `Carry on with the open work, without asking what to do. Check the files first, as some of it may be done.\n${PROMPT_FIRST}`;

/** In place of `CARRY_ON`, where only the last reply can show whether anything is left. */
export function withoutTaskList(lastReply: string): string {
  const reply = oneLine(lastReply);
  const end = reply.length > LONGEST_RESUMED.reply ? `…${reply.slice(-LONGEST_RESUMED.reply)}` : reply;
  return `It kept no task list. If the user wants it continued, go on from its last reply: "${end}"\n${PROMPT_FIRST}`;
}

/** `notes` say where the log comes from and what to do. They precede the quotes, so that a cut spares them. */
export function resumeText(log: SessionLog, notes: string[]): string {
  const tasks = openTasks(log).map((task) => clip(task, LONGEST_RESUMED.line));
  const files = [...new Set(log.files.map(({ subject }) => clip(subject, LONGEST_RESUMED.path)))];
  const latestFiles = [...files.slice(-MOST_RESUMED.files), ...more(files.length - MOST_RESUMED.files)];
  const boxes = tasks.slice(0, MOST_RESUMED.tasks).map((task) => `[ ] ${task}`);
  const pending = [...boxes, ...more(tasks.length - MOST_RESUMED.tasks)];
  return [
    'Resuming session.',
    ...notes,
    '',
    row('Branch', clip(log.branch, LONGEST_RESUMED.line)),
    row('Last working on', tasks[0] ?? clip(log.lastAction, LONGEST_RESUMED.line * 2)),
    row('Files edited', latestFiles.join(', ')),
    row('Tasks pending', pending.join('\n')),
    row('Last prompt', log.lastPrompt && `"${clip(log.lastPrompt, LONGEST_RESUMED.prompt)}"`),
  ].join('\n');
}

const more = (count: number): string[] => (count > 0 ? [`and ${count} more`] : []);

/** A value's later lines are indented, so that none can pass for a label. */
function row(label: string, value: string): string {
  return `${label}:`.padEnd(LABEL_WIDTH) + (value || 'none').replace(/\n(?=.)/g, '\n  ');
}
