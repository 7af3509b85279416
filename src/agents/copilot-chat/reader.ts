import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { parseTime } from '../../base/time';
import type { Parser } from '../files/parser';
import type { Emit } from '../events';
import { applyChange, shapeAt, slim } from './change-log';
import { CHAT } from './document';
import { readRequest, type History } from './request';

const OUR_PARTICIPANT = 'contextSurf.surf';

export const READER: Omit<Parser, 'recognises'> = {
  open() {
    let chat: JsonObject = {};
    return {
      read(record) {
        if (record.kind === 0) chat = asObject(slim(record.v, CHAT));
        else if (Array.isArray(record.requests)) chat = asObject(slim(record, CHAT));
        else applyChange(chat, CHAT, record);
      },
      replay: (emit) => replay(chat, emit),
    };
  },
  canSkip(head) {
    const path = parseJson(/^\{"kind":[123],"k":(\[[\w",]*\])/.exec(head)?.[1] ?? 'null');
    return Array.isArray(path) && shapeAt(CHAT, path) === undefined;
  },
};

function replay(chat: JsonObject, emit: Emit): void {
  emit({
    kind: 'meta',
    at: parseTime(chat.creationDate),
    sessionId: asString(chat.sessionId),
    title: asString(chat.customTitle),
    cwd: asString(chat.workingDirectory),
  });
  const history: History = { summaries: new Set() };
  const requests = asArray(chat.requests).map(asObject);
  // A chat in which only `@surf` was asked has no agent to watch.
  if (requests.every(({ agent }) => asObject(agent).id === OUR_PARTICIPANT)) return;
  requests.forEach((request, index) =>
    readRequest(request, asString(request.requestId) ?? String(index), history, emit),
  );

  // The limit is that of the model now in the picker, which need not be the one that answered.
  const { identifier, metadata } = asObject(asObject(chat.inputState).selectedModel);
  const limit = asNumber(asObject(metadata).maxInputTokens);
  if (limit && (identifier ?? history.modelId) === (history.modelId ?? identifier)) emit({ kind: 'usage', limit });
}
