import type { JsonObject } from '../base/json';
import { isoSeconds } from '../base/time';
import type { SessionView } from '../health/session-view';
import { modeReport } from '../mode/journal';
import { lastPromptOf } from '../record/session';

const COMMANDS_SHOWN = 20;

/** A session as `surf status --json` prints it. These keys are public. */
export function statusReport(view: SessionView): JsonObject {
  const { session, health } = view;
  const { tokens, limit, limitSource, scale, ratio, compactsAt } = health.context;
  const { state, name, counter, generation, selfCheck, reason } = session.canary;
  return {
    agent: view.agent,
    sessionId: view.id,
    title: view.title,
    cwd: session.cwd,
    transcript: view.file,
    model: session.model,
    live: view.live,
    lastActivity: session.lastActivityAt === null ? null : isoSeconds(session.lastActivityAt),
    turns: session.turns,
    lastPrompt: lastPromptOf(session),
    toolCalls: session.toolCalls,
    toolCallsSinceCompaction: session.toolCallsSinceCompaction,
    zone: health.zone,
    compactions: session.compactionCount,
    context: { tokens, limit, limitSource, scale, ratio: ratio === null ? null : Number(ratio.toFixed(4)), compactsAt },
    filesEdited: session.filesEdited.map((file) => file.path),
    commands: session.actions
      .flatMap(({ action, exitCode }) => (action.type === 'command' ? [{ command: action.command, exitCode }] : []))
      .slice(-COMMANDS_SHOWN),
    canary: { state, name, turn: counter, generation, selfCheck, reason },
    state: health.state,
    decision: health.state === 'unknown' ? null : health.assessment.decision,
    reasons: health.reasons,
    unsafe: health.assessment.unsafeReasons,
    signals: view.signals.filter((signal) => signal.status === 'open'),
    contextMode: modeReport(view),
    nextStep: health.nextStep,
    notices: view.notices,
  };
}
