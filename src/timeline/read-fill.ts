// What filled a session's context, from the cache or else from its transcript. It makes no record.
import { sameStamp, type Stamp } from '../agents/loader';
import { stampIfReadable } from '../agents/sessions';
import { readCache, writeCache } from '../base/cache';
import { displayPath, isAbsolutePath } from '../base/paths';
import type { SessionView } from '../health/session-view';
import { readEvents } from '../record/read-session';
import { fillName } from '../record/stored-record';
import { startFill } from './fill';
import type { Fill } from './insights';
import { withoutFirstCd } from './timeline';

/** Throws a `SurfError` when the transcript cannot be read. */
export async function readFill({ file, session }: SessionView): Promise<Fill> {
  const stamp = stampIfReadable(file);
  const known = readCache<{ stamp: Stamp; fill: Fill }>(fillName(file));
  if (known && stamp && sameStamp(known.stamp, stamp)) return known.fill;
  const measure = startFill();
  await readEvents(file, measure.apply);
  const fill = measure.result();
  for (const result of fill.largestResults) {
    const { target } = result;
    result.target = isAbsolutePath(target) ? displayPath(session.cwd, target) : withoutFirstCd(target);
  }
  if (stamp) writeCache(fillName(file), { stamp, fill });
  return fill;
}
