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
