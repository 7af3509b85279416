// Turns Cursor's records into events. README.md lists the format's quirks.
import { asObject, asString, isObject, type JsonObject } from '../../base/json';
import { parseTime } from '../../base/time';
import type { Parser } from '../files/parser';
import { endTurn, objectsIn, planPrompt, tagged, textOf, withoutWrappers, withSaved } from '../parsing';
import { endCalls, FIRST_MARKS, readCall, type State } from './tools';

const [OPENING, CLOSING] = ['<user_query>', '</user_query>'];
const ATTACHMENT = /^<(?!user_query>)([a-z_]+)[ >]/;
const CLOCK = /^\w+, (\w+ \d+, \d+, \d+:\d\d\s[AP]M) \(UTC(?:([+-]\d\d?)(?::(\d\d))?)?\)$/;
/** What Cursor asks in the user's name when a background task or a subagent has ended. */
const FOLLOW_UP =
  /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions|The beginning of the above subagent result)/;
const PLAN_APPROVAL = /^Implement the plan as specified, it is attached for your reference\./m;
const STOPPED_BY_USER = /^(?:new_message_submitted|User (?:aborted|cancell?ed)\b)/i;
const HIDDEN_REASONING = '[REDACTED]';

export const PARSER: Parser = {
  recognises: (head) =>
    head.some(({ type, role, message }) =>
      type === undefined
        ? (role === 'user' || role === 'assistant') && isObject(message) && 'content' in message
        : type === 'turn_ended',
    ),
  open(emit, saved) {
    const state: State = { emit, marks: withSaved(FIRST_MARKS, saved) };
    return { read: (record) => readRecord(record, state), save: () => ({ ...state.marks }) };
  },
  unread: (head) =>
    head.startsWith('{"role":"assistant"') ? { openings: /"(?:contents|old_string|new_string)":"/g } : undefined,
};

function readRecord(record: JsonObject, state: State): void {
  const { marks, emit } = state;
  if (!marks.hasBegun) emit({ kind: 'meta', unrecorded: ['results', 'compactions', 'ends'] });
  marks.hasBegun = true;
  endCalls(state);
  const { content } = asObject(record.message);
  if (record.type === 'turn_ended') readEnd(record, state);
  else if (record.role === 'user') readUser(textOf(content), state);
  else if (record.role === 'assistant') readAssistant(content, state);
}

function readUser(whole: string, { marks, emit }: State): void {
  // An attachment may quote the tag, and so may the user inside it.
  const rest = withoutWrappers(whole, ATTACHMENT);
  const [start, end] = [rest.indexOf(OPENING), rest.lastIndexOf(CLOSING)];
  if (start === -1 || end < start) return;
  const typed = rest.slice(start + OPENING.length, end).trim();
  if (FOLLOW_UP.test(typed)) return;
  const approval = typed.search(PLAN_APPROVAL);
  marks.working = true;
  emit({
    kind: 'prompt',
    at: timeOf(tagged(whole, 'timestamp')),
    text: approval === -1 ? typed : planPrompt(typed.slice(0, approval)),
  });
}

/** `Monday, Aug 24, 2026, 3:01 PM (UTC-5)`. */
function timeOf(clock = ''): number | undefined {
  const [, local, hours = '+0', minutes = '00'] = CLOCK.exec(clock) ?? [];
  return local ? parseTime(`${local.replace(/\s/g, ' ')} UTC${hours}:${minutes}`) : undefined;
}

function readAssistant(content: unknown, state: State): void {
  const calls = objectsIn(content).filter(({ type }) => type === 'tool_use');
  let text = textOf(content).trim();
  while (text.endsWith(HIDDEN_REASONING)) text = text.slice(0, -HIDDEN_REASONING.length).trimEnd();
  state.marks.working = true;
  if (text) state.emit({ kind: 'reply', text, ...(calls.length > 0 ? { isInterim: true } : { mayBeLast: true }) });
  for (const { name, input } of calls) readCall(asString(name) ?? '', input, state);
}

function readEnd({ status, error }: JsonObject, state: State): void {
  const cause = asString(error);
  if (status === 'success') return endTurn(state, 'done');
  if (status === 'aborted' || STOPPED_BY_USER.test(cause ?? '')) return endTurn(state, 'interrupted');
  if (status !== 'error') return;
  // The prompt of a turn that fails at once is not stored.
  state.marks.working = true;
  endTurn(state, 'failed', { error: cause });
}
