import { actionCheckText, checkAgainstAnchor, checkQuotation, quoteCheckText } from '../../anchor/check';
import { reportSignal, signalAdvice } from '../../anchor/drift';
import { finishSession, finishText } from '../../anchor/finish';
import { addNote } from '../../anchor/notes';
import { recitalOf } from '../../anchor/reminder';
import { describeError, SurfError, UsageError } from '../../base/errors';
import { logFault } from '../../base/home';
import { clip, plainText, withThousands } from '../../base/text';
import { writeCheckpoint } from '../../handoff/checkpoint';
import type { SessionView } from '../../health/session-view';
import { describeSignal } from '../../health/signal-kinds';
import { describeStatus } from '../../health/status';
import { redact } from '../../secrets/redact';
import { parseArguments } from './arguments';
import { callingSession, type ToolContext } from './calling-session';
import { isToolName, TOOLS, type ToolInput, type ToolName } from './definitions';
import { validate, verify, write } from './handoffs';
import { recover } from './recovery';

export interface ToolAnswer {
  text: string;
  isError: boolean;
}

type Answer = string | Promise<string>;
type Handler = (given: unknown, context: ToolContext) => Answer;

const LONGEST_ANSWER = 12_000;

/** A tool about the calling session. Its answer says which session that was. */
function aboutSession<Name extends Exclude<ToolName, 'surf_validate_handoff' | 'surf_verify_handoff'>>(
  name: Name,
  answer: (view: SessionView, input: ToolInput<Name>) => Answer,
): Handler {
  return async (given, context) => {
    const input: ToolInput<Name> = parseArguments<(typeof TOOLS)[Name]['input']>(TOOLS[name].input, given);
    const view = await callingSession(context, name, input.session);
    const text = await answer(view, input);
    return text.includes(view.id) ? text : `${view.agentName} ${view.id}\n${text}`;
  };
}

const HANDLERS: Record<ToolName, Handler> = {
  surf_status: aboutSession('surf_status', status),
  surf_anchor_check: aboutSession('surf_anchor_check', checkAnchor),
  surf_report_signal: aboutSession('surf_report_signal', (view, { kind, evidence }) => {
    const signal = reportSignal(view, kind, evidence, 'agent');
    return `Recorded. ${describeSignal({ ...signal, evidence: '' })}. ${signalAdvice(signal)}`;
  }),
  surf_recover: aboutSession('surf_recover', recover),
  surf_add_note: aboutSession(
    'surf_add_note',
    (view, { kind, text }) => `Recorded a ${kind} note in turn ${addNote(view, kind, text).turn}.`,
  ),
  surf_checkpoint: aboutSession('surf_checkpoint', (view, { note, nextAction }) => {
    const { turn, path } = writeCheckpoint(view, { note, nextAction });
    return `Saved turn ${turn} to ${path}`;
  }),
  surf_write_handoff: aboutSession('surf_write_handoff', write),
  surf_validate_handoff: (given, { roots }) =>
    validate(roots, parseArguments(TOOLS.surf_validate_handoff.input, given)),
  surf_verify_handoff: (given, { roots }) => verify(roots, parseArguments(TOOLS.surf_verify_handoff.input, given)),
  surf_finish: aboutSession('surf_finish', async (view) => finishText(await finishSession(view, true))),
};

/** Never throws: a failure is an answer that names its cause. */
export async function runTool(name: string, given: unknown, context: ToolContext): Promise<ToolAnswer> {
  try {
    if (!isToolName(name)) throw new UsageError(`There is no such tool. There are: ${Object.keys(TOOLS).join(', ')}.`);
    return { text: fitted(await HANDLERS[name](given, context)), isError: false };
  } catch (error) {
    if (!(error instanceof SurfError)) logFault(name, (error instanceof Error && error.stack) || describeError(error));
    return { text: fitted(redact(describeError(error))), isError: true };
  }
}

function status(view: SessionView): string {
  const recital = view.health.state === 'ok' ? null : recitalOf(view);
  return [describeStatus(view).replace(/^ +| +(?= )/gm, ''), recital ?? []].flat().join('\n');
}

function checkAnchor(view: SessionView, { action, quotation }: ToolInput<'surf_anchor_check'>): string {
  if ((action ?? quotation) === undefined) throw new UsageError('Give "action" or "quotation".');
  return [
    action === undefined ? [] : actionCheckText(checkAgainstAnchor(view, action)),
    quotation === undefined ? [] : quoteCheckText(checkQuotation(view, quotation)),
  ]
    .flat()
    .join('\n\n');
}

function fitted(answer: string): string {
  const text = plainText(answer);
  if (text.length <= LONGEST_ANSWER) return text;
  return `${clip(text, LONGEST_ANSWER)}\n[Cut at ${withThousands(LONGEST_ANSWER)} characters. Read the rest in the files that it names.]`;
}
