import { loadHandoff, packetFor } from '../../actions/handoff/load';
import { FORMATS, handoffTemplate } from '../../actions/handoff/render';
import { AGENTS } from '../../agents/list';
import { type Call, say } from '../call';

export function template(call: Call): void {
  say(handoffTemplate(call.oneOf('format', FORMATS) ?? 'packet'));
}

export function wrap(call: Call): void {
  const agent = call.oneOf(
    'agent',
    AGENTS.map(({ id }) => id),
  );
  say(packetFor(loadHandoff(call.arguments[0] ?? ''), { agent }));
}
