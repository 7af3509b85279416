/** The id on a packet's `Handoff id:` line. */
export function handoffIdIn(prompt: string): string | undefined {
  return /^[-*+ ]{0,6}Handoff id:[*` ]{1,6}([\w-]{4,80})/im.exec(prompt)?.[1];
}

/** Whether a prompt holds a packet, rather than only naming one. */
export function isHandoffPacket(prompt: string): boolean {
  return prompt.includes('\n## Goal') && handoffIdIn(prompt) !== undefined;
}

/** The body of one of a packet's sections. */
export function packetSection(packet: string, title: string): string {
  const [, rest = ''] = packet.split(`\n## ${title}\n`, 2);
  return rest.split('\n## ', 1)[0]?.trim() ?? '';
}

export const INTENT_LABEL = 'Intent frame';

const LABELLED_FRAME = new RegExp(`^- ${INTENT_LABEL}, from .{1,400}:\\n\\n?(\`{3,})\\n([^]*?)\\n\\1$`, 'm');

/** The intent frame that one of our packets or handoff files hands on. */
export function intentFrameIn(handoff: string): string | undefined {
  const frame = LABELLED_FRAME.exec(handoff)?.[2]?.trim();
  return frame === '' ? undefined : frame;
}
