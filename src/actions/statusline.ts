// The line for an agent's own status line, from the JSON that the agent sends.
import { readFileSync } from 'node:fs';
import { AGENTS } from '../agents/list';
import { sessionExists } from '../agents/sessions';
import { describeError, SurfError, UsageError } from '../base/errors';
import { decodeText } from '../base/files';
import { logFault } from '../base/home';
import { asObject, asString, isObject, parseJson, type JsonObject } from '../base/json';
import { isAbsolutePath } from '../base/paths';
import { SECOND } from '../base/time';
import { briefCause } from '../health/causes';
import { recordSetup, type SessionView } from '../health/session-view';
import { viewInPlace } from '../health/sessions';
import { countsAsDrift } from '../health/signal-kinds';
import { statusLine } from '../health/status';
import { slashCommand } from '../install/connected';
import { belowUsersLine } from '../install/users-status-line';
import { readSession, type ReadMemory, type TrackedSession } from '../record/read-session';
import { defineAction } from './action';
import { field } from './input';

/** The next call reads on from where this one stopped. */
const READ_BUDGET = SECOND;
const UNKNOWN = { line: 'ctx ?' };
const NOT_STARTED = { line: 't0 · ctx ok' };

interface StatusAnswer {
  line: string;
  view?: SessionView;
  /** What follows the percentage: the cause, where that is something else, and the one thing to do. */
  step?: string;
}

export const STATUSLINE = defineAction({
  name: 'statusline',
  summary: "Print a session's line for Claude Code's or Copilot's status line, from their JSON on standard input",
  input: { after: field.text('COMMAND', 'Run your own status line command with the same input, and print it first') },
  json: false,
  async run({ after }) {
    if (process.stdin.isTTY)
      throw new UsageError("surf statusline reads an agent's JSON on standard input. For the status, run surf.");
    const input = decodeText(readFileSync(0));
    const ourLine = (): string => answerStatusInput(input).line;
    return { data: undefined, report: { headline: after ? await belowUsersLine(after, input, ourLine) : ourLine() } };
  },
});

/** Never throws: a fault goes to the log, and not to the agent's screen. */
export function answerStatusInput(input: string, memory?: ReadMemory): StatusAnswer {
  try {
    const payload = parseJson(input);
    if (!isObject(payload)) throw new SurfError('the input is no JSON object');
    return answerFor(payload, memory);
  } catch (error) {
    logFault('statusline', describeError(error));
    return UNKNOWN;
  }
}

function answerFor(payload: JsonObject, memory?: ReadMemory): StatusAnswer {
  const path = asString(payload.transcript_path) ?? '';
  const [sent] = isAbsolutePath(path) ? AGENTS.flatMap((agent) => agent.readStatusInput?.(path, payload) ?? []) : [];
  const tracked =
    sent && sessionExists(sent.transcript)
      ? readSession(sent.transcript, { budgetMs: READ_BUDGET, memory })
      : undefined;
  // An agent writes no transcript before the first prompt.
  if (!tracked || tracked.isBlank)
    return asObject(payload.context_window).total_input_tokens === 0 ? NOT_STARTED : UNKNOWN;
  if (tracked.problem === undefined) noteSetup(tracked, sent?.window);
  const { view } = viewInPlace(tracked);
  const step = view.continuedIn ? 'handed off' : [briefCause(view), stepFor(view)].filter(Boolean).join(' · ');
  return { line: statusLine(view, step), view, step };
}

/** So that every other surface goes by the same window. The line itself must not need a disk that can be written. */
function noteSetup({ key, agent, session }: TrackedSession, window: number | undefined): void {
  try {
    recordSetup(key, agent.id, { window, model: session.model });
  } catch (error) {
    logFault('statusline', describeError(error));
  }
}

/** The one thing to do, in few enough words for a status line. */
function stepFor({ health, signals, agent, root }: SessionView): string | undefined {
  const { state, limit } = health;
  if (limit) return limit.hasReset ? 'tell the agent to continue' : `go on with ${limit.command}`;
  if (state === 'thin') return `hand off with ${slashCommand(agent, 'handoff', root) ?? 'surf handoff now'}`;
  if (state !== 'aging') return undefined;
  const isDrifting = signals.some(countsAsDrift);
  return isDrifting ? 'run surf recover' : 'finish this piece of work';
}
