import { randomUUID } from 'node:crypto';
import { isSentinelStale } from '../../handoff/labels';
import { clip } from '../../text/clip';
import type { Transfer } from '../../transfer/transfer';
import { realPath } from '../../workspace/root';
import type { LoadedHandoff } from '../handoff/load';

/** The record of a transfer of which nothing is known yet but `facts`. */
export function newTransfer(handoff: LoadedHandoff, facts: Partial<Transfer> & Pick<Transfer, 'way'>): Transfer {
  const { id, path, goal, source, host, sentinel } = handoff;
  return {
    key: randomUUID(),
    handoffId: id,
    file: realPath(path),
    goal: clip(goal, 160),
    startedAt: Date.now(),
    agent: null,
    givenId: null,
    source: source && {
      agent: source.agent,
      sessionId: source.sessionId,
      transcript: source.transcript,
      turn: source.turn,
      hostName: host,
    },
    destination: null,
    state: facts.way === 'copy' ? 'copied' : 'starting',
    reason: null,
    differences: null,
    sentinel,
    isSentinelStale: isSentinelStale(handoff.parts),
    sentinelRun: null,
    editedBeforeVerdict: false,
    owner: null,
    ending: null,
    backup: null,
    goalStatus: 'unknown',
    thread: null,
    archival: null,
    sourceEdits: [],
    ...facts,
  };
}
