// The shares and sizes of records follow public transcripts. By bytes:
// - Codex, 13 files (13 MB) without their encrypted reasoning: outputs 60%, calls 9%, token counts 7%.
// - Copilot, 6 files (2 MB): hook records 33%, results 24%, system messages 19%.
// - Copilot Chat, 13 files (4.6 MB): results and edits. Most are whole documents, so the log's shape is a guess.
// - Gemini CLI, only 2 files (0.2 MB): tool results 68%.
// Public transcripts that are repeated to 100 MB are denser, and take 1.4 to 3.4 times the baseline to read.
const WINDOW = 258_400;
const RATE_LIMITS = {
  limit_id: 'codex',
  limit_name: null,
  primary: { used_percent: 4, window_minutes: 300, resets_at: 1782407153 },
  secondary: { used_percent: 11, window_minutes: 10080, resets_at: 1782942293 },
  credits: null,
  individual_limit: null,
  plan_type: 'pro',
  rate_limit_reached_type: null,
};

export const codex = {
  name: 'Codex',
  path: ({ id }) => `.codex/sessions/2026/01/05/rollout-2026-01-05T00-00-00-${id}.jsonl`,
  start(scene, write) {
    const { hex, odds, text } = scene;
    const metadata = { turn_id: scene.uuid() };
    let spent = 0;
    const record = (type, payload) => write({ timestamp: scene.timestamp(), type, payload });
    const event = (type, fields) => record('event_msg', { type, ...fields });
    const item = (type, fields) => record('response_item', { type, ...fields, metadata });
    const message = (role, said) => ({ role, content: [{ type: 'input_text', text: said }] });
    const usageOf = (tokens) => ({
      input_tokens: tokens,
      cached_input_tokens: tokens - 900,
      output_tokens: 270,
      reasoning_output_tokens: 40,
      total_tokens: tokens + 270,
    });

    function say(said, phase) {
      event('agent_message', { message: said, phase, memory_citation: null });
      item('message', { ...message('assistant', said), phase });
    }
    function command(id) {
      const input = { cmd: scene.command(), workdir: scene.cwd, yield_time_ms: 1000, max_output_tokens: 12_000 };
      item('function_call', { name: 'exec_command', arguments: JSON.stringify(input), call_id: id });
      const header = `Chunk ID: ${hex(6)}\nWall time: 0.2 seconds\nProcess exited with code ${odds(0.06) ? 1 : 0}`;
      item('function_call_output', { call_id: id, output: `${header}\nOutput:\n${text('log', 450, 4600)}` });
    }
    function patch(id) {
      const [path, diff] = [scene.path(), text('code', 700, 1800)];
      const input = `*** Begin Patch\n*** Update File: ${path}\n@@\n${diff}\n*** End Patch`;
      const output = `Success. Updated the following files:\nM ${path}\n`;
      item('custom_tool_call', { status: 'completed', call_id: id, name: 'apply_patch', input });
      const changes = { [path]: { type: 'update', unified_diff: diff, move_path: null } };
      event('patch_apply_end', { call_id: id, stdout: output, stderr: '', success: true, changes });
      item('custom_tool_call_output', { call_id: id, output });
    }
    function call() {
      if (odds(0.5)) item('reasoning', { id: `rs_${hex(50)}`, summary: [], encrypted_content: hex(8) });
      if (odds(0.38)) say(scene.remark(), 'commentary');
      (odds(0.92) ? command : patch)(`call_${hex(24)}`);
      if (odds(0.63)) {
        const totals = { total_token_usage: usageOf((spent += scene.tokens)), last_token_usage: usageOf(scene.tokens) };
        event('token_count', { info: { ...totals, model_context_window: WINDOW }, rate_limits: RATE_LIMITS });
      }
      if (!scene.fills()) return;
      const history = Array.from({ length: 12 }, () => message('user', text('prose', 900, 1600)));
      record('compacted', { message: '', replacement_history: history });
    }
    function prompt() {
      const said = scene.prompt();
      event('task_started', { ...metadata, model_context_window: WINDOW });
      if (odds(0.35)) item('message', message('developer', text('prose', 15_000)));
      record('turn_context', { ...metadata, cwd: scene.cwd, model: 'gpt-5.5', instructions: text('prose', 1300) });
      item('message', message('user', said));
      event('user_message', { message: said, images: [], local_images: [] });
    }
    function reply() {
      const said = scene.reply();
      say(said, 'final_answer');
      event('task_complete', { ...metadata, last_agent_message: said });
    }
    const instructions = { text: text('prose', 22_000) };
    record('session_meta', {
      id: scene.id,
      cwd: scene.cwd,
      originator: 'codex_cli_rs',
      base_instructions: instructions,
    });
    return { prompt, call, reply, callsInTurn: [7, 15.4] };
  },
};

const MODEL = 'claude-sonnet-4.6';

export const copilot = {
  name: 'Copilot',
  path: ({ id }) => `.copilot/session-state/${id}/events.jsonl`,
  start(scene, write) {
    const { hex, odds, text, uuid } = scene;
    const step = { interactionId: uuid(), turnId: '3' };
    let parentId = null;

    function record(type, data) {
      const id = uuid();
      write({ type, data, id, timestamp: scene.timestamp(), parentId });
      parentId = id;
    }
    function hook(hookType, input) {
      const call = { hookInvocationId: uuid(), hookType };
      record('hook.start', { ...call, input: { sessionId: scene.id, cwd: scene.cwd, ...input } });
      record('hook.end', { ...call, success: true });
    }
    function respond(content, toolRequests, act = () => {}) {
      const ids = { messageId: uuid(), requestId: uuid(), serviceRequestId: uuid(), apiCallId: hex(28) };
      const reasoning = { reasoningText: text('prose', 120, 320), reasoningOpaque: text('opaque', 100, 200) };
      record('assistant.turn_start', step);
      record('assistant.message', { ...ids, model: MODEL, content, toolRequests, ...step, ...reasoning });
      act();
      record('assistant.turn_end', { turnId: step.turnId });
    }
    function call() {
      const [toolCallId, toolName] = [`toolu_${hex(24)}`, scene.among({ bash: 5, view: 3, edit: 2 })];
      const input = {
        bash: { command: scene.command(), description: scene.words(8) },
        view: { path: scene.path() },
        edit: { path: scene.path(), old_str: text('code', 300, 800), new_str: text('code', 500, 1400) },
      }[toolName];
      const content = text('log', 200, 1250);
      const toolTelemetry = { properties: { command: toolName, options: hex(57) }, metrics: { resultLength: 173 } };
      respond(odds(0.4) ? scene.remark() : '', [{ toolCallId, name: toolName, arguments: input }], () => {
        const toolArgs = JSON.stringify(input);
        record('tool.execution_start', { toolCallId, toolName, arguments: input, model: MODEL, turnId: step.turnId });
        if (odds(0.45)) hook('preToolUse', { toolCalls: [{ id: toolCallId, name: toolName, args: toolArgs }] });
        const toolResult = { textResultForLlm: content, resultType: 'success', sessionLog: content, toolTelemetry };
        hook('postToolUse', { toolName, toolArgs, toolResult });
        const result = { content, detailedContent: content };
        record('tool.execution_complete', { toolCallId, model: MODEL, ...step, success: true, result, toolTelemetry });
      });
      if (scene.fills()) record('session.compaction_complete', { success: true, summaryContent: scene.summary() });
    }
    function prompt() {
      const content = scene.prompt();
      if (odds(0.9)) record('system.message', { role: 'system', content: text('prose', 43_000) });
      record('user.message', { content, transformedContent: content, attachments: [] });
    }
    record('session.start', { sessionId: scene.id, selectedModel: MODEL, context: { cwd: scene.cwd, branch: 'main' } });
    return { prompt, call, reply: () => respond(scene.reply(), []), callsInTurn: [8, 14.6] };
  },
};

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

export const gemini = {
  name: 'Gemini CLI',
  path: ({ id }) => `.gemini/tmp/shop/chats/session-2026-01-05T00-00-${id.slice(0, 8)}.jsonl`,
  start(scene, write) {
    const { hex, text, timestamp, uuid, words } = scene;

    function message(fields) {
      const written = { id: uuid(), timestamp: timestamp(), ...fields };
      write(written);
      write({ $set: { lastUpdated: written.timestamp } });
      return written;
    }
    function model(content) {
      const thoughts = [{ subject: words(4), description: text('prose', 350, 420), timestamp: timestamp() }];
      const tokens = { input: scene.tokens, output: 900, cached: 0, thoughts: 230, tool: 0, total: scene.tokens + 900 };
      return message({ type: 'gemini', content, thoughts, tokens, model: 'gemini-3-pro-preview' });
    }
    function call() {
      const [id, name] = [hex(8), scene.among({ read_file: 5, run_shell_command: 3, write_file: 2 })];
      const content = name === 'write_file' ? text('code', 2400, 3000) : undefined;
      const args = name === 'run_shell_command' ? { command: scene.command() } : { file_path: scene.path(), content };
      const output = content ? `Successfully wrote ${args.file_path}.` : text('code', 1500, 14_000);
      const result = [{ functionResponse: { id, name, response: { output } } }];
      const resultDisplay = content ? { fileDiff: content, originalContent: content, newContent: content } : '';
      const done = { id, name, args, result, status: 'success', timestamp: timestamp(), resultDisplay };
      write({ ...model(scene.odds(0.4) ? scene.remark() : ''), toolCalls: [{ ...done, description: words(8) }] });
      if (scene.fills()) message({ type: 'user', content: [{ text: `<state_snapshot>${scene.summary()}` }] });
    }
    write({ sessionId: scene.id, projectHash: hex(64), startTime: timestamp(), kind: 'main' });
    return {
      prompt: () => message({ type: 'user', content: [{ text: scene.prompt() }] }),
      call,
      reply: () => model(scene.reply()),
      callsInTurn: [4, 8],
    };
  },
};
