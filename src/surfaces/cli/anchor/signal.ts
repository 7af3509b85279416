import {
  confirmSignal,
  dismissSignal,
  kindsText,
  reportSignal,
  signalAdvice,
  signalsText,
} from '../../../anchor/drift';
import { logLearning } from '../../../anchor/learnings';
import { REPORTED_KINDS, type Signal } from '../../../health/signal-kinds';
import type { Call } from '../call';
import { sessionOf } from '../session-choice';

function answerRaised(call: Call, signal: Signal): void {
  call.answer(signal, `${signalsText([signal])}\n${signalAdvice(signal)}`);
}

export async function runSignal(call: Call): Promise<void> {
  const view = await sessionOf(call);
  const [kind = 'list', ...evidence] = call.arguments;
  if (kind === 'list') return call.answer({ signals: view.signals }, signalsText(view.signals));
  answerRaised(call, reportSignal(view, kind, evidence.join(' '), call.flag('agent') ? 'agent' : 'user'));
}

export function runKinds(call: Call): void {
  call.answer(REPORTED_KINDS, kindsText());
}

export async function runConfirm(call: Call): Promise<void> {
  answerRaised(call, confirmSignal(await sessionOf(call), call.arguments[0] ?? ''));
}

export async function runDismiss(call: Call): Promise<void> {
  const signal = dismissSignal(await sessionOf(call), call.arguments[0] ?? '');
  call.answer(signal, signalsText([signal]));
}

export async function runLog(call: Call): Promise<void> {
  const learning = logLearning(await sessionOf(call), call.arguments[0] ?? '');
  call.answer(learning, `Logged ${learning.id} in ${learning.file}.`);
}
