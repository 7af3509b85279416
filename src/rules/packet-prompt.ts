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
