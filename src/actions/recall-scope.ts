// Reads the sessions that a call of recall means.
import { join } from 'node:path';
import { SurfError, UsageError } from '../base/errors';
import { counted, withThousands } from '../base/text';
import { chainOf, type ReadSource } from '../recall/chain';
import { idOf, namedSession, SHORT_ID, type NamedSession } from '../recall/dialogue';
import { digestsOf } from '../recall/digests';
import { reachOf, sourcesNamed, type Reach } from '../recall/reach';
import { queryOf } from '../recall/terms';
import { likeliest } from '../recall/vocabulary';
import type { SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import type { Context } from './action';

export interface Scope {
  /** The session that is meant comes first, and in a whole history the last written. */
  sessions: { name: NamedSession; record: SessionRecord }[];
  /** Of all that is searched, read or not. */
  size: { sessions: number; turns: number };
  problems: string[];
}

interface Naming {
  session?: string;
  transcript?: string;
}

const BROKEN_CHAIN = 'An earlier session of this chain was not searched: this workspace has no record of it.';

/** Every session of the workspace. Only those that are likeliest to answer the question are read. */
export async function wholeHistory(question: string, context: Context): Promise<Scope> {
  const reach = reachOf(context.roots, context.homes);
  const digests = await digestsOf(reach.sources, {
    helperFile: join(context.packageFolder, 'dist', 'cli', 'main.js'),
    onProgress: (done, total) =>
      context.progress(`Reading session ${withThousands(done + 1)} of ${withThousands(total)}.`, done / total),
    onProblem: (text) => reach.problems.push(text),
    signal: context.signal,
  });
  const own = digests.filter((digest) => reach.belongs(digest.source, digest));
  const read = likeliest(own, queryOf(question)).flatMap(({ source, name }) => {
    const record = reach.read(source);
    return record ? { ...source, record, name } : [];
  });
  return { ...scopeOf(read, reach.problems, reach), size: sizeOf(own) };
}

/** The one session that is meant and, unless it is wanted `alone`, those whose work it carries on. */
export async function sessionAndChain(naming: Naming, context: Context, alone = false): Promise<Scope> {
  context.progress('Reading the session.');
  let reach: Reach | undefined;
  const reachFrom = (roots: string[]): Reach => (reach ??= reachOf(roots, context.homes));
  const { session, transcript } = naming;
  const named = session?.trim() && transcript === undefined ? namedIn(reachFrom(context.roots), session) : undefined;
  const start = named ?? (await surfacesSession(context, !alone));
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
  const known = reach.problems.length;
  const record = source && reach.read(source);
  const problem = reach.problems[known];
  if (problem) throw new SurfError(`${problem} There is nothing to search, as no whole record of it is left.`);
  return record && { ...source, record };
}

async function surfacesSession(context: Context, withChain: boolean): Promise<ReadSource> {
  const view = await context.session({ withChain });
  if (view.health.state === 'unknown' && view.session.turns === 0) view.health.reasons.forEach(context.warn);
  return { key: view.key, file: view.file, root: view.root ?? context.root, record: recordOf(view) };
}

function scopeOf(read: (ReadSource & { name?: NamedSession })[], problems: string[], reach: Reach | undefined): Scope {
  const starts = (reach?.sources ?? read).map((source) => idOf(source).slice(0, SHORT_ID)).sort();
  const shared = new Set(starts.filter((start, index) => start === starts[index + 1]));
  const sessions = read.map(({ key, record, name = namedSession(key, record) }) => {
    return { name: shared.has(name.shortId) ? { ...name, shortId: name.id } : name, record };
  });
  return { sessions, size: sizeOf(read.map(({ record }) => record)), problems };
}

function sizeOf(sessions: { turns: number }[]): Scope['size'] {
  return { sessions: sessions.length, turns: sessions.reduce((sum, { turns }) => sum + turns, 0) };
}
