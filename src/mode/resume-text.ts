import { clip } from '../text/clip';
import { openTasks, type SessionLog } from './session-log';

// With these, the text fits an agent's 10,000 bytes of hook context beside a health check.
const MOST = { files: 15, tasks: 12 };
const LONGEST = { line: 160, path: 100, prompt: 1500 };
const LABEL_WIDTH = 'Last working on: '.length;

export const FRESH_START = 'There is no session log to resume, so this is a fresh start.';
export const CARRY_ON =
  'Carry on with the open work, without asking what to do. Check the files first, as some of it may be done.\n' +
  "If the user's prompt asks for something else, follow the prompt.";

/** `notes` say where the log comes from and what to do. They precede the quotes, so that a cut spares them. */
export function resumeText(log: SessionLog, notes: string[]): string {
  const tasks = openTasks(log).map((task) => clip(task, LONGEST.line));
  const files = [...new Set(log.files.map(({ subject }) => clip(subject, LONGEST.path)))];
  const latestFiles = [...files.slice(-MOST.files), ...more(files.length - MOST.files)];
  const pending = [...tasks.slice(0, MOST.tasks).map((task) => `[ ] ${task}`), ...more(tasks.length - MOST.tasks)];
  return [
    'Resuming session.',
    ...notes,
    '',
    row('Branch', clip(log.branch, LONGEST.line)),
    row('Last working on', tasks[0] ?? clip(log.lastAction, LONGEST.line * 2)),
    row('Files edited', latestFiles.join(', ')),
    row('Tasks pending', pending.join('\n')),
    row('Last prompt', log.lastPrompt && `"${clip(log.lastPrompt, LONGEST.prompt)}"`),
  ].join('\n');
}

const more = (count: number): string[] => (count > 0 ? [`and ${count} more`] : []);

/** A value's later lines are indented, so that none can pass for a label. */
function row(label: string, value: string): string {
  return `${label}:`.padEnd(LABEL_WIDTH) + (value || 'none').replace(/\n(?=.)/g, '\n  ');
}
