// Rebuilds a chat from VS Code's change log, keeping only the fields that are read.
import { attempt } from '../../base/errors';
import { asArray, asNumber, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import type { Unread } from '../files/parser';
import { objectsIn, patchHeaders } from '../parsing';
import { needsResultText } from './tools';

const FILE_TEXTS = ['content', 'code', 'newCode', 'oldString', 'newString'];
const DEEPEST_RESULT = 60;
const [SET, APPEND, DELETE] = [1, 2, 3];

const scalar = (value: unknown): unknown => (typeof value === 'object' ? undefined : value);

const scalars = (...fields: string[]): Record<string, Shape> =>
  Object.fromEntries(fields.map((field) => [field, scalar]));

/** The largest of the fields that `CHAT` leaves out, which need not even be parsed. */
export const BULK: Unread = {
  openings:
    /"(?:edits|thinking|rendered(?:UserMessage|GlobalContext)|codeBlocks|variableData|contentReferences|slashCommands)":[[{]/g,
};
const SUMMARY = scalars('toolCallRoundId', 'text');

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
    errorDetails: scalars('message', 'isQuotaExceeded'),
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

/** Which parts of a document to keep: a function of a value and its owner, a list of one shape, or named fields. */
export type Shape = Keep | [Shape] | { [field: string]: Shape };

type Keep = (value: unknown, owner: JsonObject) => unknown;

/** The path that a file or remote URI names on its own machine, from its text or its serialised form. */
export function pathOfUri(uri: unknown): string | undefined {
  const { scheme, authority, path } = typeof uri === 'string' ? parseUri(uri) : asObject(uri);
  if (typeof path !== 'string' || !path || (scheme !== 'file' && scheme !== 'vscode-remote')) return undefined;
  if (/^\/[a-z]:/i.test(path)) return path.slice(1).replaceAll('/', '\\');
  const server = scheme === 'file' ? asString(authority) : undefined;
  return server ? `//${server}${path}`.replaceAll('/', '\\') : path;
}

function parseUri(text: string): { scheme?: string; authority?: string; path?: string } {
  const [, scheme, authority, path = ''] = /^([\w+.-]+):\/\/([^/]*)([^?#]*)/.exec(text) ?? [];
  return { scheme, authority, path: attempt(() => decodeURIComponent(path)) ?? path };
}

function slimArguments(value: unknown, call: JsonObject): JsonObject {
  const args = asObject(typeof value === 'string' ? parseJson(value) : value);
  if (call.name === 'apply_patch') return { input: patchHeaders(asString(args.input) ?? asString(args.patch) ?? '') };
  return Object.fromEntries(Object.entries(args).filter(([name]) => !FILE_TEXTS.includes(name)));
}

/** Each result as `{id, size, text}`. */
function slimResults(results: unknown, metadata: JsonObject): JsonObject[] {
  const calls = asArray(metadata.toolCallRounds).flatMap((round) => objectsIn(asObject(round).toolCalls));
  const names = new Map(calls.map(({ id, name }) => [id, asString(name)]));
  return Object.entries(asObject(results)).map(([id, result]) => {
    const text = asArray(asObject(result).content)
      .map((part) => renderedText(asObject(part).value, 0))
      .join('\n');
    const name = names.get(id);
    const kept = name === undefined || needsResultText(name, text);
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

export function slim(value: unknown, shape: Shape, owner: JsonObject = {}): unknown {
  if (typeof shape === 'function') return shape(value, owner);
  if (Array.isArray(shape)) return asArray(value).map((item) => slim(item, shape[0]));
  if (!isObject(value)) return undefined;
  const kept: JsonObject = {};
  for (const field in value) {
    const inner = Object.hasOwn(shape, field) ? shape[field] : undefined;
    if (inner) kept[field] = slim(value[field], inner, value);
  }
  return kept;
}

/** The shape at a path, or undefined where nothing is kept. Only a shape's own fields lead anywhere. */
export function shapeAt(path: unknown[]): Shape | undefined {
  let shape: Shape | undefined = CHAT;
  for (const key of path) {
    if (shape === undefined || typeof shape === 'function') return undefined;
    if (Array.isArray(shape)) shape = Number.isInteger(key) ? shape[0] : undefined;
    else shape = typeof key === 'string' && Object.hasOwn(shape, key) ? shape[key] : undefined;
  }
  return shape;
}

/** Applies one line of VS Code's change log. A change to what is not kept, or to a missing list item, is dropped. */
export function applyChange(document: JsonObject, change: JsonObject): void {
  const path = asArray(change.k);
  const shape = shapeAt(path);
  const key = path.at(-1);
  const owner = shape && key !== undefined ? ownerAt(document, path) : undefined;
  if (!shape || !owner || !holds(owner, key)) return;
  if (change.kind === SET) Reflect.set(owner, key, slim(change.v, shape));
  if (change.kind === DELETE) Reflect.set(owner, key, undefined);
  if (change.kind !== APPEND || !Array.isArray(shape)) return;
  const list = asArray(Reflect.get(owner, key));
  list.splice(Math.max(0, asNumber(change.i) ?? list.length));
  for (const item of asArray(change.v)) list.push(slim(item, shape[0]));
  Reflect.set(owner, key, list);
}

function ownerAt(document: JsonObject, path: unknown[]): object | undefined {
  let owner: object = document;
  for (const [index, key] of path.slice(0, -1).entries()) {
    if (!holds(owner, key)) return undefined;
    const found: unknown = Reflect.get(owner, key);
    const next = typeof path[index + 1] === 'number' ? asArray(found) : asObject(found);
    Reflect.set(owner, key, next);
    owner = next;
  }
  return owner;
}

/** A list may grow by one item, and so never gets holes. */
function holds(owner: object, key: unknown): key is string | number {
  return Array.isArray(owner) ? typeof key === 'number' && key >= 0 && key <= owner.length : typeof key === 'string';
}
