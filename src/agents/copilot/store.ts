// The size of a session's last request, which older runtimes record only in their store.
import { asNumber, asString } from '../../base/json';
import { parseTime } from '../../base/time';
import { lookUp } from '../files/look-up';
import type { Beside } from '../loader';

// The table holds only counts, and has gained columns over time.
const LAST_REQUESTS = `SELECT * FROM assistant_usage_events
  WHERE session_id = ? AND agent_id IS NULL AND input_tokens > 0 ORDER BY id DESC LIMIT 5`;

export const lastRequestIn = lookUp((store, id): Pick<Beside, 'tokens' | 'measuredAt'> => {
  const row = store.all(LAST_REQUESTS, id).find(({ initiator }) => initiator !== 'compaction');
  // SQLite's own form of a time names no zone, and is UTC.
  const time = asString(row?.created_at)?.replace(/^(\S+) ([\d:.]+)$/, '$1T$2Z');
  return { tokens: asNumber(row?.input_tokens), measuredAt: parseTime(time) };
});
