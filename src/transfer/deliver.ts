// Gives a handoff to a session that is already there, as the hook does after a clear.
import { SurfError } from '../base/errors';
import { countCodePoints } from '../base/text';
import type { Changes } from '../handoff/compare';
import { loadHandoff, packetFor, type LoadedHandoff } from '../handoff/load';
import { sessionKey } from '../record/read-session';
import { recordReceived } from '../record/received';
import { backupPath, changeTransfer, recordTransfer, saveBackup } from './journal';
import { newTransfer } from './settle';
import { promptOf } from './start';
import { bringUpToDate, changesSince } from './up-to-date';

const SMALLEST_PACKET = 2000;

interface Recipient {
  root: string;
  agent: string;
  sessionId: string;
  /** Its first prompt has asked for the work. */
  hasAsked: boolean;
  /** The UTF-8 bytes that the packet and its handshake may take. */
  room: number;
}

interface Delivered extends Changes {
  /** The packet and its handshake. */
  prompt: string;
  goal: string;
}

/** For a caller that cannot ask. An update would accept a loss, which only the user may do. */
export async function catchUp(file: string, root: string): Promise<Changes & { handoff: LoadedHandoff }> {
  const written = loadHandoff(file);
  const changes = await changesSince(written, root);
  const isUpdated = changes.moved.length > 0 && changes.lost.length === 0;
  return { ...changes, handoff: isUpdated ? await bringUpToDate(written, root) : written };
}

/** Brings the handoff up to date, and records the transfer. */
export async function deliver(file: string, recipient: Recipient): Promise<Delivered> {
  const { root, agent, sessionId, hasAsked, room } = recipient;
  const { handoff, moved, lost } = await catchUp(file, root);
  const backup = backupPath(handoff);
  const render = (size?: number): string => packetFor(handoff, { agent, backupPath: backup, size });
  const packet = render();
  const prompt = promptWithin(room, handoff, packet, render);
  saveBackup(backup, packet);
  const transfer = newTransfer(handoff, { way: 'hook', agent, givenId: sessionId, backup, differences: lost });
  if (!recordTransfer(root, transfer)) throw new SurfError('Another session has just taken it.');
  // The user may never type there, so until they do the handoff can still be started elsewhere.
  const waiting = { state: 'copied', reason: 'It waits in the cleared session for your first prompt.' } as const;
  changeTransfer(root, transfer, hasAsked ? { state: 'started' } : waiting);
  recordReceived(sessionKey(agent, sessionId), { handoffId: handoff.id, packet, afterTurn: hasAsked ? 1 : 0 });
  return { prompt, goal: handoff.goal, moved, lost };
}

/** A packet is cut by code points, of which some scripts need several bytes each. */
function promptWithin(room: number, handoff: LoadedHandoff, whole: string, render: (size: number) => string): string {
  for (let packet = whole, size = countCodePoints(whole); ; packet = render(size)) {
    const prompt = promptOf(handoff, packet);
    const excess = Buffer.byteLength(prompt) - room;
    if (excess <= 0) return prompt;
    size = Math.floor(size * Math.min(0.98, 1 - excess / Buffer.byteLength(packet)));
    if (size < SMALLEST_PACKET) throw new SurfError("Its packet does not fit into the hook's answer.");
  }
}
