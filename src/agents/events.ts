import type { EventOf, SessionEvent, ToolResult } from '../record/events';

// A long transcript has a hundred thousand events, and spreading one object into another is slow in Node 20.

/** Gives the event this time, unless it has its own. */
export function timed(event: SessionEvent, at: number | undefined): SessionEvent {
  if (at !== undefined) event.at ??= at;
  return event;
}

export function toolEnd(id: string, result: ToolResult, size = result.size): EventOf<'tool-end'> {
  const { outcome, exitCode, output, textNotFound, paths, needsPoll } = result;
  return { kind: 'tool-end', at: undefined, id, outcome, exitCode, output, size, textNotFound, paths, needsPoll };
}
