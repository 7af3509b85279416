const KIND =
  /^\{"timestamp":"[^"\\]*",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)"(?:,(?:"\w+":"[^"\\]*",)*"item":\{"type":"(\w+)")?)?/;

const UNREAD_TYPES = new Set([
  'world_state',
  'token_usage_record',
  'retained_context',
  'security_risk_score',
  'realtime_item',
  'inter_agent_communication',
  'inter_agent_communication_metadata',
]);
/** Messages are read from events; as response items they are mixed with injected text. */
const UNREAD_RESPONSES = /^(?:message|agent_message|reasoning|additional_tools|ghost_snapshot|compaction)$/;
const UNREAD_EVENTS = /^(?:agent_reasoning\w*|mcp_tool_call_end|web_search_end|thread_settings_applied|turn_diff)$/;
const UNREAD_ITEMS = /^(?:Reasoning|McpToolCall|HookPrompt|ImageGeneration)$/;

export function canSkip(head: string): boolean {
  const { 1: type = '', 2: payload = '', 3: item = '' } = KIND.exec(head) ?? [];
  if (type === 'response_item') return UNREAD_RESPONSES.test(payload);
  if (type !== 'event_msg') return UNREAD_TYPES.has(type);
  return payload === 'item_completed' ? UNREAD_ITEMS.test(item) : UNREAD_EVENTS.test(payload);
}
