import { AGENTS } from '../../../agents/list';
import { loadHandoff, packetFor } from '../../../handoff/load';
import { FORMATS, handoffTemplate } from '../../../handoff/write';
import { say, type Call } from '../call';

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
