import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { toolEnd, type Emit, type ToolResult } from '../events';
import { isOwnCall, terminalOf } from './parts';
import { asksQuestions, chatAction, chatResult, chatTodos, commandResult } from './tools';

type Terminal = ReturnType<typeof terminalOf>;

/** A reader of one request's calls, as its rounds list them. Returns the paths that each call edited. */
export function callReader(metadata: JsonObject, parts: JsonObject[], emit: Emit): (call: JsonObject) => string[] {
  const results = new Map(
    asArray(metadata.toolCallResults)
      .map(asObject)
      .map((result) => [result.id, result]),
  );
  const terminals = terminalsByCommand(parts);
  return (call) => {
    const id = asString(call.id) ?? '';
    const name = asString(call.name) ?? 'tool';
    const args = asObject(call.arguments);
    const action = chatAction(name, args);
    const terminal = action.type === 'command' ? terminals.get(action.command)?.pop() : undefined;
    emit({ kind: 'tool-start', id, name, action: terminal ? { type: 'command', command: terminal.command } : action });

    const stored = results.get(id);
    const text = asString(stored?.text) ?? '';
    let result: ToolResult = stored ? chatResult(action.type, text) : { outcome: 'interrupted' };
    if (terminal?.exitCode !== undefined) result = commandResult(text, terminal.exitCode);
    emit(toolEnd(id, result, asNumber(stored?.size)));
    if (result.outcome !== 'ok') return [];

    const items = chatTodos(name, args);
    if (items) emit({ kind: 'todos', items });
    if (asksQuestions(name)) readAnswers(args, text, emit);
    return action.type === 'edit' ? (result.paths ?? action.paths) : [];
  };
}

/** Only the shown part has the exit code, and it shares no id with its call. Each list has the earliest run last. */
function terminalsByCommand(parts: JsonObject[]): Map<string, Terminal[]> {
  const terminals = new Map<string, Terminal[]>();
  for (const terminal of parts.filter(isOwnCall).map(terminalOf).reverse()) {
    if (!terminal) continue;
    const runs = terminals.get(terminal.proposed) ?? [];
    runs.push(terminal);
    terminals.set(terminal.proposed, runs);
  }
  return terminals;
}

function readAnswers(args: JsonObject, result: string, emit: Emit): void {
  const questions = new Map(
    asArray(args.questions)
      .map(asObject)
      .map(({ header, question }) => [header, asString(question)]),
  );
  for (const [header, answer] of Object.entries(asObject(asObject(parseJson(result)).answers))) {
    const { selected, freeText } = asObject(answer);
    const text = [...asArray(selected), freeText].flatMap((words) => asString(words) || []).join(', ');
    if (text) emit({ kind: 'user-words', via: 'answer', text, question: questions.get(header) ?? header });
  }
}
