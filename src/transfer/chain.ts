import { leadingTransfer, sourceKeyOf, type Transfer, type TransferState } from './transfer';

export interface ChainedSession {
  key: string;
  agent: string | null;
  sessionId: string;
  /** Of the transfer that began it; null for the first session. */
  state: TransferState | null;
}

/** The sessions that one piece of work has passed through, before and after this one. */
export function chainThrough(transfers: Transfer[], sessionKey: string): ChainedSession[] {
  return linksThrough(transfers, sessionKey).flatMap((link, index): ChainedSession[] => {
    const { source, destination, agent, state } = link;
    const first = index === 0 &&
      source && { key: sourceKeyOf(link) ?? '', agent: source.agent, sessionId: source.sessionId, state: null };
    const next = destination && { key: destination.key, agent, sessionId: destination.sessionId, state };
    return [...(first ? [first] : []), ...(next ? [next] : [])];
  });
}

/** The transfers that lead to a session and on from it, in order. */
function linksThrough(transfers: Transfer[], sessionKey: string): Transfer[] {
  const links = transfers.filter(({ destination }) => destination);
  const follow = (from: (link: Transfer) => string | undefined, to: typeof from, seen: Transfer[]): Transfer[] => {
    const found: Transfer[] = [];
    for (let key: string | undefined = sessionKey; key !== undefined;) {
      const next = leadingTransfer(links.filter((link) => from(link) === key && ![...seen, ...found].includes(link)));
      if (next) found.push(next);
      key = next && to(next);
    }
    return found;
  };
  const destinationKeyOf = ({ destination }: Transfer): string | undefined => destination?.key;
  const earlier = follow(destinationKeyOf, sourceKeyOf, []).reverse();
  return [...earlier, ...follow(sourceKeyOf, destinationKeyOf, earlier)];
}
