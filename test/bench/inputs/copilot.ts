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
