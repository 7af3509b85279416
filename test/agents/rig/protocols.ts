// The four wire formats. `read` gives a request's kind, messages and tool names; `write` gives a reply's events or JSON.

const OUTPUT_TOKENS = 20;

function textOf(content) {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part) => part.text ?? textOf(part.content)).join('\n');
}

function kindOf(messages, tools, asksForSummary) {
  if (asksForSummary.test(messages.findLast((message) => message.role === 'user')?.text ?? '')) return 'compaction';
  return tools.length > 0 ? 'main' : 'side';
}

const ANTHROPIC = {
  path: /\/v1\/messages$/,
  read(body) {
    const messages = body.messages.flatMap(({ role, content }) =>
      (typeof content === 'string' ? [{ text: content }] : content).map((block) => ({
        role: block.type === 'tool_result' ? 'tool' : role,
        text: textOf([block]),
      })),
    );
    const tools = (body.tools ?? []).map((tool) => tool.name);
    return { kind: kindOf(messages, tools, /create a detailed summary/i), messages, tools };
  },
  write({ text, call, tokens }, { id, body }) {
    const content = [
      ...(text ? [{ type: 'text', text }] : []),
      ...(call ? [{ type: 'tool_use', id: `toolu_${id}`, name: call.name, input: call.input }] : []),
    ];
    const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS };
    const ending = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, usage };
    if (!body.stream) return { json: { ...message, content, ...ending } };
    const blocks = content.flatMap((block, index) => {
      const [empty, delta] =
        block.type === 'text'
          ? [{ text: '' }, { type: 'text_delta', text }]
          : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ];
    });
    const start = { type: 'message_start', message: { ...message, content: [], stop_reason: null } };
    return { events: [start, ...blocks, { type: 'message_delta', delta: ending, usage }, { type: 'message_stop' }] };
  },
};

const OPENAI_RESPONSES = {
  path: /\/responses$/,
  read(body) {
    const messages = body.input.map((item) =>
      item.type?.endsWith('_output')
        ? { role: 'tool', text: textOf(item.output) }
        : { role: item.role ?? 'assistant', text: textOf(item.content) },
    );
    const tools = (body.tools ?? []).flatMap(
      (tool) => tool.tools?.map((inner) => `${tool.name}.${inner.name}`) ?? tool.name ?? tool.type,
    );
    return { kind: kindOf(messages, tools, /CONTEXT CHECKPOINT COMPACTION/), messages, tools };
  },
  write({ text, call, tokens }, { id }) {
    const phase = call ? 'commentary' : 'final_answer';
    const content = [{ type: 'output_text', text }];
    const items = text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', phase, content }] : [];
    if (call) {
      const { input, ...naming } = call;
      items.push({ type: 'function_call', call_id: `call_${id}`, arguments: JSON.stringify(input), ...naming });
    }
    const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS, total_tokens: tokens + OUTPUT_TOKENS };
    return {
      events: [
        { type: 'response.created', response: { id: `resp_${id}` } },
        ...items.map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id: `resp_${id}`, usage } },
      ],
    };
  },
};

const OPENAI_CHAT = {
  path: /\/chat\/completions$/,
  read(body) {
    const messages = body.messages.map(({ role, content }) => ({ role, text: textOf(content) }));
    const tools = (body.tools ?? []).map((tool) => tool.function?.name);
    return { kind: kindOf(messages, tools, /<overview>|<\/conversation>/), messages, tools };
  },
  write({ text, call, tokens }, { id, body }) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const calls = call && [{ index: 0, id: `call_${id}`, type: 'function', function: called }];
    const message = { role: 'assistant', content: text ?? null, tool_calls: calls };
    const usage = { prompt_tokens: tokens, completion_tokens: OUTPUT_TOKENS, total_tokens: tokens + OUTPUT_TOKENS };
    const choice = { index: 0, finish_reason: call ? 'tool_calls' : 'stop' };
    const head = { id: `chat_${id}`, created: 1, model: body.model, usage };
    if (!body.stream) return { json: { ...head, object: 'chat.completion', choices: [{ ...choice, message }] } };
    return {
      events: [{ ...head, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] }, '[DONE]'],
    };
  },
};

const GEMINI = {
  path: /generateContent$/i,
  read(body, path) {
    const messages = body.contents.flatMap(({ role, parts }) =>
      parts.map(({ text = '', functionResponse: result }) =>
        result
          ? { role: 'tool', text: result.response.output ?? JSON.stringify(result.response) }
          : { role: role === 'model' ? 'assistant' : role, text },
      ),
    );
    const tools = (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []).map((tool) => tool.name);
    const aside = JSON.stringify(body).includes('state_snapshot') ? 'compaction' : 'side';
    return { kind: path.includes('stream') ? 'main' : aside, messages, tools };
  },
  write({ text, call, tokens }, { path }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...(call ? [{ functionCall: { name: call.name, args: call.input } }] : []),
    ];
    const json = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: tokens,
        candidatesTokenCount: OUTPUT_TOKENS,
        totalTokenCount: tokens + OUTPUT_TOKENS,
      },
    };
    return path.includes('stream') ? { events: [json] } : { json };
  },
};

export const PROTOCOLS = [ANTHROPIC, OPENAI_RESPONSES, OPENAI_CHAT, GEMINI];
