export const copilotChat = {
  name: 'Copilot Chat',
  path: ({ id }) => `.config/Code/User/workspaceStorage/shop/chatSessions/${id}.jsonl`,
  start(scene, write) {
    const { hex, text, uuid, words } = scene;
    const slashCommands = Array.from({ length: 7 }, () => ({ name: scene.word(), description: words(12) }));
    const agent = { id: 'github.copilot.editsAgent', name: 'agent', helpText: text('prose', 600), slashCommands };
    const markdown = (value) => ({ value, supportThemeIcons: false, supportHtml: false });
    let [index, rounds, results] = [-1, [], {}];
    const set = (field, v) => write({ kind: 1, k: ['requests', index, field], v });
    const respond = (...v) => write({ kind: 2, k: ['requests', index, 'response'], v });

    /** A result is stored as the tree of prompt elements that was rendered, one leaf for each line. */
    function rendered(output) {
      const leaf = (line) => ({ type: 2, priority: 1000, text: line, references: [], lineBreakBefore: true });
      return { node: { type: 1, ctor: 2, ctorName: 'ToolResult', children: output.split('\n').map(leaf), props: {} } };
    }
    function call() {
      const [id, name] = [`call_${hex(24)}`, scene.among({ read_file: 4, run_in_terminal: 2, apply_patch: 4 })];
      const [path, code] = [scene.path(), name === 'apply_patch' ? text('code', 1500, 4000) : ''];
      const uri = { $mid: 1, fsPath: path, path, scheme: 'file' };
      const input = {
        read_file: { filePath: path, startLine: 1, endLine: 200 },
        run_in_terminal: { command: scene.command(), explanation: words(8), isBackground: false },
        apply_patch: { input: `*** Begin Patch\n*** Update File: ${path}\n${code}\n*** End Patch` },
      }[name];
      const [response, thinking] = [text('prose', 200, 600), { id: hex(200), encrypted: text('opaque', 600, 1100) }];
      const invocation = { toolCallId: uuid(), toolId: name, isConfirmed: { type: 1 }, isComplete: true };
      respond({ kind: 'thinking', value: scene.remark(), id: hex(300) }, markdown(response));
      respond({ kind: 'toolInvocationSerialized', invocationMessage: { uris: { [path]: uri } }, ...invocation });
      const range = { startLineNumber: 1, startColumn: 1, endLineNumber: 9, endColumn: 1 };
      if (code)
        respond({ kind: 'textEditGroup', uri, edits: [[{ text: code + code.slice(1000), range }]], done: true });
      rounds.push({ response, toolCalls: [{ name, arguments: JSON.stringify(input), id }], id: uuid(), thinking });
      results[id] = { $mid: 20, content: [{ $mid: 23, value: rendered(text('log', 400, 1900)) }] };
      scene.fills();
    }
    function prompt() {
      const said = scene.prompt();
      const message = { text: said, parts: [{ kind: 'text', text: said }] };
      [index, rounds, results] = [index + 1, [], {}];
      write({ kind: 1, k: ['inputState', 'inputText'], v: said });
      const request = { requestId: `request_${uuid()}`, timestamp: scene.time(), agent, modelId: 'copilot/gpt-5' };
      write({ kind: 2, k: ['requests'], v: [{ ...request, modelState: { value: 0 }, response: [], message }] });
    }
    function reply() {
      const response = scene.reply();
      const toolCallRounds = [...rounds, { response, toolCalls: [], id: uuid() }];
      const renderedUserMessage = [{ type: 1, text: text('prose', 2000, 2500) }];
      respond(markdown(response));
      const metadata = { promptTokens: scene.tokens, renderedUserMessage, toolCallRounds, toolCallResults: results };
      set('result', { timings: { totalElapsed: 52_000 }, metadata });
      set('modelState', { value: 1, completedAt: scene.time() });
    }
    write({ kind: 0, v: { version: 3, creationDate: scene.time(), sessionId: scene.id, requests: [] } });
    return { prompt, call, reply, callsInTurn: [4, 7] };
  },
};
