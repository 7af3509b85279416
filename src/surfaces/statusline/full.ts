// The status line from a full look at the session, which leaves behind what the quick one needs.
import { answerStatusInput } from '../../actions/statusline';
import { readCache, writeCache } from '../../base/cache';
import { asObject, parseJson } from '../../base/json';
import { loadSettings } from '../../base/settings';
import { openRuleBook, pinsIn } from '../../health/pinned-rules';
import { policyOf, type SessionView } from '../../health/session-view';
import { stateSoFar, type ReadMemory, type SessionReading } from '../../record/read-session';
import { eventLimitsOf, storedSources } from '../hook/quiet-limits';
import { lineName, type LastLine } from './quick';

export function fullLine(input: string): string {
  const memory: ReadMemory = new Map();
  const { line, view, step } = answerStatusInput(input, memory);
  const [reading] = memory.values();
  const last = view && reading ? lastLineOf(view, reading, step) : null;
  const name = lineName(asObject(parseJson(input)));
  if (last ?? readCache(name)) writeCache(name, last);
  return line;
}

/** Null where any event may change the state. */
function lastLineOf(view: SessionView, reading: SessionReading, step: string | undefined): LastLine | null {
  const { session, health, root } = view;
  const [cursor, sources] = [reading.reader.cursor(), storedSources(view)];
  const isSettled = health.state !== 'unknown' && health.state !== 'limit';
  if (!cursor || !sources || !isSettled || pinsIn(openRuleBook(view)).some(({ tripwire }) => tripwire)) return null;
  return {
    at: Date.now(),
    cursor,
    ...sources,
    events: eventLimitsOf(view, stateSoFar(reading), policyOf(loadSettings(root).settings)),
    facts: {
      session: { canary: session.canary, turns: session.turns },
      health: { state: health.state, context: health.context, causes: health.causes },
    },
    step,
  };
}
