// The sessions whose work a session carries on, however it came by that work.
import { samePath } from '../base/paths';
import { workspaceOfHandoff } from '../handoff/folder';
import { modeSessions } from '../mode/journal';
import type { SessionRecord } from '../record/session';
import { handoffIdIn } from '../rules/sentences';
import { handoffReceivedBy, readTransfers } from '../transfer/journal';
import { sourceKeyOf } from '../transfer/transfer';
import { idOf } from './dialogue';
import { handoffsFrom, type Reach, type Source } from './reach';

export interface ReadSource extends Source {
  record: SessionRecord;
}

export interface Chain {
  /** The session itself, then those before it. */
  sessions: ReadSource[];
  /** Some session of it received a handoff whose source cannot be read here. */
  isBroken: boolean;
}

/** What tells of one earlier session. Any part may be unknown. */
interface Link {
  handoffId?: string;
  sessionId?: string;
  key?: string;
  /** Of a handoff that the agent read. */
  path?: string;
}

const SOURCE_LINE = /^[-*+ ]{0,6}Source thread:[*` ]{1,6}([\w-]{4,200})/im;

/** `reach` is asked only when there is a link to follow. A link never leads outside it. */
export function chainOf(start: ReadSource, reach: () => Reach): Chain {
  const sessions = [start];
  const seen = new Set([start.key]);
  let isBroken = false;
  // The loop goes on over the sessions that it adds.
  for (const session of sessions) {
    for (const link of linksOf(session)) {
      const source = sourceOf(link, reach());
      if (source && seen.has(source.key)) continue;
      const record = source && reach().read(source);
      if (source) seen.add(source.key);
      if (record) sessions.push({ ...source, record });
      else isBroken ||= link.path === undefined;
    }
  }
  return { sessions, isBroken };
}

function linksOf({ key, root, record }: ReadSource): Link[] {
  const pasted = record.userWords.flatMap(({ text }): Link[] => {
    const handoffId = handoffIdIn(text);
    return handoffId === undefined ? [] : [{ handoffId, sessionId: SOURCE_LINE.exec(text)?.[1] }];
  });
  const handoffId = handoffReceivedBy(root, { key, session: record }, {});
  const transfer = readTransfers(root).transfers.findLast((each) => each.handoffId === handoffId);
  const isPasted = pasted.some((link) => link.handoffId === handoffId);
  const resumed = modeSessions(root).get(key)?.resumed;
  return [
    ...pasted,
    ...(transfer && !isPasted ? [{ handoffId, key: sourceKeyOf(transfer) }] : []),
    ...(resumed ? [{ key: resumed.from }] : []),
    ...record.documentsRead.filter(({ path }) => workspaceOfHandoff(path)).map(({ path }) => ({ path })),
  ];
}

function sourceOf(link: Link, { sources }: Reach): Source | undefined {
  const isLinked = ({ id, path }: { id: string; path: string }): boolean =>
    id === link.handoffId || (link.path !== undefined && samePath(path, link.path));
  return (
    sources.find((source) => source.key === link.key || idOf(source) === link.sessionId) ??
    sources.find((source) => handoffsFrom(source).some(isLinked))
  );
}
