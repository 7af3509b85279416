// Turns Copilot Chat's records into events. README.md lists the format's quirks.
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { baseName } from '../../base/paths';
import { parseTime } from '../../base/time';
import { timed, type Emit, type EventOf } from '../events';
import type { Parser } from '../files/parser';
import { objectsIn } from '../parsing';
import { applyChange, BULK, CHAT, shapeAt, slim } from './document';
import { callReader, editedPathOf, readAppliedEdit, readParts } from './tools';

const OUR_PARTICIPANT = 'contextSurf.surf';
const CHAT_FIELDS = ['responderUsername', 'requesterUsername', 'initialLocation', 'sessionId', 'creationDate'];
const COPILOT = /^(?:github\.copilot|setup|(?:agent-host-)?copilot-?cli|copilot-cloud-agent)\b/i;
const NAMED_PARTICIPANT = /\.(?:workspace|vscode|terminal\w*)$/;
// Older versions do not mark a click with `confirmation`.
const BUTTON = /^@agent (?:Try Again|(?:Continue|Pause|Cancel|Accept): ".*")$/;
const [PENDING, CANCELLED, FAILED, NEEDS_INPUT] = [0, 2, 3, 4];

export const PARSER: Parser = {
  recognises: (head) => head.some(isOwnRecord),
  open() {
    let chat: JsonObject = {};
    return {
      read(record) {
        if (record.kind === 0) chat = asObject(slim(record.v, CHAT));
        else if (Array.isArray(record.requests)) chat = asObject(slim(record, CHAT));
        else applyChange(chat, record);
      },
      replay: (emit) => replay(chat, emit),
    };
  },
  unread: () => BULK,
  canSkip(head) {
    const path = parseJson(/^\{"kind":[123],"k":(\[[\w",]*\])/.exec(head)?.[1] ?? 'null');
    return Array.isArray(path) && shapeAt(path) === undefined;
  },
};

/** What the requests so far leave for the next. */
export interface History {
  modelId?: string;
  /** The rounds, or else the texts, of the summaries that were counted. */
  summaries: Set<string>;
}

function replay(chat: JsonObject, emit: Emit): void {
  emit({
    kind: 'meta',
    at: parseTime(chat.creationDate),
    sessionId: asString(chat.sessionId),
    title: asString(chat.customTitle),
    cwd: asString(chat.workingDirectory),
  });
  const history: History = { summaries: new Set() };
  const requests = objectsIn(chat.requests);
  // A chat in which only `@surf` was asked has no agent to watch.
  if (requests.every(({ agent }) => asObject(agent).id === OUR_PARTICIPANT)) return;
  requests.forEach((request, index) => readRequest(request, index, history, emit));

  // The limit is that of the model now in the picker, which need not be the one that answered.
  const { identifier, metadata } = asObject(asObject(chat.inputState).selectedModel);
  const limit = asNumber(asObject(metadata).maxInputTokens);
  if (limit && (identifier ?? history.modelId) === (history.modelId ?? identifier)) emit({ kind: 'usage', limit });
}

function isOwnRecord(record: JsonObject): boolean {
  if (record.kind === 0) return Array.isArray(asObject(record.v).requests) || 'sessionId' in asObject(record.v);
  return Array.isArray(record.requests) && CHAT_FIELDS.some((field) => field in record);
}

function readRequest(request: JsonObject, index: number, history: History, emitAt: Emit): void {
  let at = parseTime(request.timestamp);
  const result = asObject(request.result);
  const elapsed = asNumber(asObject(result.timings).totalElapsed);
  const completedAt = parseTime(asObject(request.modelState).completedAt) ?? (at && elapsed && at + elapsed);
  // A call has no time of its own. It ended with its request at the latest.
  const emit: Emit = (event) => emitAt(timed(event, (event.kind === 'tool-end' && completedAt) || at));
  const metadata = asObject(result.metadata);
  const text = asString(request.message)?.trim();
  const participant = asString(asObject(request.agent).id) ?? 'github.copilot';
  const isCopilot = COPILOT.test(participant);

  if (isCopilot && asObject(request.slashCommand).name === 'compact') {
    const instructions = text?.replace(/^(?:@\w+ )?\/compact/, '').trim();
    if (text && instructions) emit({ kind: 'user-words', via: 'command', text });
    return readSummary(asObject(metadata.summary), 'manual', history, emit);
  }
  if (text !== undefined && !request.confirmation && !request.isSystemInitiated && !BUTTON.test(text)) {
    emit({ kind: 'prompt', text, ...((!isCopilot || NAMED_PARTICIPANT.test(participant)) && { aside: true }) });
  }
  // What another extension answers is not the agent's work, and may even quote its canary.
  if (isCopilot) {
    readModel(request, metadata, history, emit);
    readResponse(request, asString(request.requestId) ?? String(index), history, emit);
    const tokens = [request, metadata, asObject(result.usage)].map((each) => asNumber(each.promptTokens)).find(Boolean);
    if (tokens) emit({ kind: 'usage', tokens });
  }
  at = completedAt || at;
  const end = endOf(request);
  if (end) emit(end);
}

function readModel(request: JsonObject, metadata: JsonObject, history: History, emit: Emit): void {
  const modelId = asString(request.modelId);
  if (!modelId) return;
  const picked = baseName(modelId);
  const chosen = history.modelId !== undefined && history.modelId !== modelId && picked !== 'auto';
  history.modelId = modelId;
  const model = (picked === 'auto' && asString(metadata.resolvedModel)) || picked;
  emit({ kind: 'model', model, ...(chosen && { chosen }) });
}

function readResponse(request: JsonObject, id: string, history: History, emit: Emit): void {
  const metadata = asObject(asObject(request.result).metadata);
  const parts = objectsIn(request.response);
  const rounds = objectsIn(metadata.toolCallRounds);
  const listed = [...asArray(metadata.summaries), metadata.summary].map(asObject);
  const summaries = new Map(listed.map((summary) => [summary.toolCallRoundId, summary]));
  const roundIds = new Set(rounds.flatMap((round) => round.id ?? []));
  for (const summary of listed) {
    if (!roundIds.has(summary.toolCallRoundId ?? '')) readSummary(summary, 'auto', history, emit);
  }

  const isEmpty = rounds.every((round) => !round.response && asArray(round.toolCalls).length === 0);
  if (isEmpty) readParts(parts, id, emit);
  const readCall = callReader(metadata, parts, emit);
  const edited = new Set<string>();
  for (const round of rounds) {
    const text = asString(round.response)?.trim();
    if (text) emit({ kind: 'reply', text });
    for (const path of objectsIn(round.toolCalls).flatMap(readCall)) edited.add(pathKey(path));
    const summary = round.summary ?? summaries.get(round.id ?? '')?.text;
    readSummary({ toolCallRoundId: round.id, text: summary }, 'auto', history, emit);
  }
  if (isEmpty) return;
  parts.forEach((part, index) => {
    if (!edited.has(pathKey(editedPathOf(part) ?? ''))) readAppliedEdit(part, `${id}:${index}`, emit);
  });
}

/** A call and its shown edit spell a Windows path differently. */
function pathKey(path: string): string {
  return path.replaceAll('\\', '/').toLowerCase();
}

function readSummary(summary: JsonObject, trigger: 'auto' | 'manual', history: History, emit: Emit): void {
  const text = asString(summary.text);
  const key = asString(summary.toolCallRoundId) ?? text;
  if (!text || key === undefined || (trigger === 'auto' && history.summaries.has(key))) return;
  history.summaries.add(key);
  emit({ kind: 'compaction', trigger });
  emit({ kind: 'summary', text });
}

function endOf(request: JsonObject): EventOf<'turn-end'> | undefined {
  const state = asObject(request.modelState).value;
  const { errorDetails, metadata } = asObject(request.result);
  const error = asString(asObject(errorDetails).message);
  const stopped =
    request.isCanceled || state === CANCELLED || error === 'Canceled' || asObject(metadata).maxToolCallsExceeded;
  if (stopped) return { kind: 'turn-end', outcome: 'interrupted' };
  const limit = asObject(errorDetails).isQuotaExceeded === true && { isLimit: true };
  if (errorDetails || state === FAILED) return { kind: 'turn-end', outcome: 'failed', error, ...limit };
  const running = !request.result && (state === undefined || state === PENDING || state === NEEDS_INPUT);
  return running ? undefined : { kind: 'turn-end', outcome: 'done' };
}
