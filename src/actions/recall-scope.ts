// Reads the sessions that a call of recall means.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UsageError } from '../base/errors';
import { counted, withThousands } from '../base/text';
import { chainOf, type ReadSource } from '../recall/chain';
import { idOf, namedSession, SHORT_ID, type NamedSession } from '../recall/dialogue';
import { reachOf, sourcesNamed, type Reach } from '../recall/reach';
import type { SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import type { Context } from './action';

export interface Scope {
  /** The session that is meant comes first, and in a whole history the last written. */
  sessions: { name: NamedSession; record: SessionRecord }[];
  problems: string[];
}

interface Naming {
  session?: string;
  transcript?: string;
}

const BROKEN_CHAIN = 'An earlier session of this chain was not searched: this workspace has no record of it.';

/** Every session of the workspace. */
export async function wholeHistory(context: Context): Promise<Scope> {
  const reach = reachOf(context.roots, context.homes);
  const { sources } = reach;
  const read: ReadSource[] = [];
  for (const [index, source] of sources.entries()) {
    const text = `Reading session ${withThousands(index + 1)} of ${withThousands(sources.length)}.`;
    context.progress(text, index / sources.length);
    if (context.signal) await nextTurn();
    context.signal?.throwIfAborted();
    const record = reach.read(source);
    if (record) read.push({ ...source, record });
  }
  return scopeOf(read, reach.problems, reach);
}

/** The one session that is meant and, unless it is wanted `alone`, those whose work it carries on. */
export async function sessionAndChain(naming: Naming, context: Context, alone = false): Promise<Scope> {
  context.progress('Reading the session.');
  let reach: Reach | undefined;
  const reachFrom = (roots: string[]): Reach => (reach ??= reachOf(roots, context.homes));
  const { session, transcript } = naming;
  const named = session?.trim() && transcript === undefined ? namedIn(reachFrom(context.roots), session) : undefined;
  const start = named ?? (await surfacesSession(context));
  if (alone) return scopeOf([start], [], reach);
  const { sessions, isBroken } = chainOf(start, () => reachFrom([start.root]));
  return scopeOf(sessions, isBroken ? [BROKEN_CHAIN, ...(reach?.problems ?? [])] : [], reach);
}

/** Unlike the surfaces, this finds a session whose transcript is gone or lies elsewhere. */
function namedIn(reach: Reach, name: string): ReadSource | undefined {
  const [source, ...others] = sourcesNamed(reach.sources, name);
  if (source && others.length > 0) {
    const ids = [source, ...others].slice(0, 10).map(idOf).join(', ');
    throw new UsageError(`The ids of ${counted(others.length + 1, 'session')} start so. Give more of one: ${ids}.`);
  }
  const record = source && reach.read(source);
  return record && { ...source, record };
}

async function surfacesSession(context: Context): Promise<ReadSource> {
  const view = await context.session();
  if (view.health.state === 'unknown' && view.session.turns === 0) view.health.reasons.forEach(context.warn);
  return { key: view.key, file: view.file, root: view.root ?? context.root, record: recordOf(view) };
}

function scopeOf(read: ReadSource[], problems: string[], reach: Reach | undefined): Scope {
  const starts = (reach?.sources ?? read).map((source) => idOf(source).slice(0, SHORT_ID)).sort();
  const shared = new Set(starts.filter((start, index) => start === starts[index + 1]));
  const sessions = read.map(({ key, record }) => {
    const name = namedSession(key, record);
    return { name: shared.has(name.shortId) ? { ...name, shortId: name.id } : name, record };
  });
  return { sessions, problems };
}
