import { asArray, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { patchHeaders } from '../patch-paths';
import type { Shape } from './change-log';
import { needsResultText } from './tools';
import { pathOfUri } from './uri';

const scalar = (value: unknown): unknown => (typeof value === 'object' ? undefined : value);
const scalars = (...fields: string[]): Record<string, Shape> =>
  Object.fromEntries(fields.map((field) => [field, scalar]));

const SUMMARY = scalars('toolCallRoundId', 'text');
const FILE_TEXTS = ['content', 'code', 'newCode', 'oldString', 'newString'];
/** Enough of a result to tell a failure and its cause. */
const SHORT_RESULT = 2000;
const DEEPEST_RESULT = 60;

const PART: Shape = {
  ...scalars('kind', 'name', 'toolId', 'toolCallId', 'isComplete', 'subAgentInvocationId', 'fromSubAgent'),
  value: (value, part) => (part.kind === 'thinking' ? undefined : scalar(value)),
  content: scalars('value'),
  uri: pathOfUri,
  inlineReference: (target) => asString(asObject(target).name) ?? pathOfUri(asObject(target).uri ?? target),
  invocationMessage: (message) => pathOfUri(Object.values(asObject(asObject(message).uris))[0]),
  isConfirmed: (confirmed) => (isObject(confirmed) ? scalar(confirmed.type) : scalar(confirmed)),
  resultDetails: scalars('isError'),
  toolSpecificData: {
    ...scalars('kind', 'command', 'description', 'isBackground'),
    commandLine: scalars('original', 'userEdited'),
    terminalCommandState: scalars('exitCode'),
    terminalCommandOutput: scalars('text'),
    todoList: [scalars('id', 'title', 'status')],
  },
};

const REQUEST: Shape = {
  ...scalars('requestId', 'timestamp', 'modelId', 'confirmation', 'isCanceled', 'isSystemInitiated', 'promptTokens'),
  message: (message) => asString(message) ?? asString(asObject(message).text),
  agent: scalars('id'),
  slashCommand: scalars('name'),
  modelState: scalars('value', 'completedAt'),
  response: [PART],
  result: {
    errorDetails: scalars('message'),
    timings: scalars('totalElapsed'),
    usage: scalars('promptTokens'),
    metadata: {
      ...scalars('promptTokens', 'resolvedModel', 'maxToolCallsExceeded'),
      summary: SUMMARY,
      summaries: [SUMMARY],
      toolCallRounds: [
        {
          ...scalars('id', 'response', 'summary', 'timestamp'),
          toolCalls: [{ ...scalars('id', 'name'), arguments: slimArguments }],
        },
      ],
      toolCallResults: slimResults,
    },
  },
};

/** What is kept of a chat. The rest (rendered prompts, attachments, file texts, thinking) is most of its size. */
export const CHAT: Shape = {
  ...scalars('sessionId', 'customTitle', 'creationDate'),
  workingDirectory: pathOfUri,
  inputState: { selectedModel: { identifier: scalar, metadata: scalars('maxInputTokens') } },
  requests: [REQUEST],
};

function slimArguments(value: unknown, call: JsonObject): JsonObject {
  const args = asObject(typeof value === 'string' ? parseJson(value) : value);
  if (call.name === 'apply_patch') return { input: patchHeaders(asString(args.input) ?? asString(args.patch) ?? '') };
  return Object.fromEntries(Object.entries(args).filter(([name]) => !FILE_TEXTS.includes(name)));
}

/** Each result as `{id, size, text}`. */
function slimResults(results: unknown, metadata: JsonObject): JsonObject[] {
  const calls = asArray(metadata.toolCallRounds).flatMap((round) => asArray(asObject(round).toolCalls).map(asObject));
  const names = new Map(calls.map(({ id, name }) => [id, asString(name)]));
  return Object.entries(asObject(results)).map(([id, result]) => {
    const text = asArray(asObject(result).content)
      .map((part) => renderedText(asObject(part).value, 0))
      .join('\n');
    const name = names.get(id);
    const kept = text.length <= SHORT_RESULT || name === undefined || needsResultText(name);
    return { id, size: text.length, text: kept ? text : '' };
  });
}

/** A result is a string, or the tree of prompt elements that was rendered for the model. */
function renderedText(value: unknown, depth: number): string {
  if (!isObject(value) || depth > DEEPEST_RESULT) return asString(value) ?? '';
  if (typeof value.text === 'string') return value.lineBreakBefore ? `\n${value.text}` : value.text;
  const children = value.node ? [value.node] : asArray(value.children);
  return children.map((child) => renderedText(child, depth + 1)).join('');
}
