import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { textOf } from '../content';
import { endTurn } from '../turn';
import { readCall } from './calls';
import { uuidKey, type State } from './state';
import { WIDE } from './windows';

const MODEL_LENGTH = 200;
const FINAL_STOPS = new Set<unknown>(['end_turn', 'stop_sequence', 'refusal']);

export function readAssistant(state: State, record: JsonObject): void {
  const message = asObject(record.message);
  if (record.isApiErrorMessage === true) {
    state.marks.working = true;
    return endTurn(state, 'failed', textOf(message.content));
  }
  if (message.model === '<synthetic>') return;
  readModel(state, asString(message.model)?.slice(0, MODEL_LENGTH));
  readUsage(state, asObject(message.usage), uuidKey(message.id));
  for (const block of asArray(message.content).map(asObject)) {
    if (block.type === 'tool_use') readCall(state, block);
  }
  const text = textOf(message.content).trim();
  // Every line of a reply repeats the stop reason, so the thinking that precedes the text must not end the turn.
  if (text === '' || text === '(no content)') return;
  state.marks.working = true;
  // Older clients write no stop reason. A text that ends in a colon announces a call.
  const mayBeLast = !message.stop_reason && !/[:：]$/.test(text);
  state.emit(mayBeLast ? { kind: 'reply', text, mayBeLast } : { kind: 'reply', text });
  if (FINAL_STOPS.has(message.stop_reason)) endTurn(state, 'done');
}

/** The only record that keeps a model's `[1m]`. */
export function readModelAttachment(state: State, attachment: JsonObject): void {
  const model = asString(asObject(attachment.identity).modelId)?.slice(0, MODEL_LENGTH);
  if (!model) return;
  const plain = model.replace(WIDE, '');
  state.marks.wideModel = plain === model ? '' : plain;
  readModel(state, plain);
}

function readModel({ marks, emit }: State, plain: string | undefined): void {
  if (!plain) return;
  if (marks.wideModel === 'next') marks.wideModel = plain;
  const model = marks.wideModel !== '' && plain.startsWith(marks.wideModel) ? `${plain}[1m]` : plain;
  if (marks.modelChosen) emit({ kind: 'model', model, chosen: true });
  else if (model !== marks.model) emit({ kind: 'model', model });
  marks.model = model;
  marks.modelChosen = false;
}

function readUsage({ marks, emit }: State, usage: JsonObject, request: string): void {
  // The top level is the sum of the iterations, where one reply took several requests.
  const requests = asArray(usage.iterations).map(asObject);
  const last = requests.filter((request) => request.type === 'message').at(-1) ?? usage;
  const tokens =
    (asNumber(last.input_tokens) ?? 0) +
    (asNumber(last.cache_creation_input_tokens) ?? 0) +
    (asNumber(last.cache_read_input_tokens) ?? 0);
  if (tokens <= 0 || (tokens === marks.tokens && request === marks.request)) return;
  marks.request = request;
  marks.tokens = tokens;
  emit({ kind: 'usage', tokens });
}
