// What happens when a session is handed off more than once: a double click writes one file, and a newer replaces the older.
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors';
import { readText } from '../base/files';
import { entriesOf, entryKind, readJournal, sessionJournal, workspaceJournal } from '../base/journal';
import { collectOutbox, postEntry } from '../base/outbox';
import { samePath } from '../base/paths';
import { fingerprint } from '../base/text';
import { MINUTE } from '../base/time';
import { realPath, SURFING_FOLDER } from '../base/workspace';
import { HANDOFF_ENTRY, markHandoff, WRITTEN_ENTRY } from './folder';
import { contentOf, stateOf } from './marker';
import type { HandoffFacts } from './model';
import { renderFrontMatter } from './render';

/** A draft that is about to be saved. `digest` covers all of it but the other two fields. */
const DRAFTED = entryKind('handoff-drafted', v.object({ digest: v.string(), id: v.string(), created: v.string() }));
const REPEATS_WITHIN = MINUTE;

/**
 * The facts to save a draft with. One that repeats another takes over its id and time, so that every writer, in
 * whichever process, arrives at the same file. The journal's order says which came first, and nobody has to wait.
 */
export function factsOfFirstDraft(root: string, facts: HandoffFacts, body: string): HandoffFacts {
  collectOutbox(root);
  const id = workspaceJournal(realPath(root));
  const digest = fingerprint(renderFrontMatter({ ...facts, id: '', created: '' }) + body);
  attempt(() => postEntry(root, id, DRAFTED, { digest, id: facts.id, created: facts.created }));
  const journal = readJournal(id);
  const same = entriesOf(journal, DRAFTED).filter((draft) => draft.digest === digest);
  const now = same.find((draft) => draft.id === facts.id)?.at ?? Date.now();
  // A file that has since been used, edited or deleted no longer stands for its draft.
  const standsAsSaved = (first: HandoffFacts): boolean => {
    const name = entriesOf(journal, WRITTEN_ENTRY).find((written) => written.id === first.id)?.name;
    if (name === undefined) return true;
    const path = join(root, SURFING_FOLDER, name);
    return stateOf(path) === 'pending' && attempt(() => readText(path)) === renderFrontMatter(first) + body;
  };
  const recent = same.filter(({ at }) => Math.abs(now - at) < REPEATS_WITHIN);
  return recent.map(({ id: first, created }) => ({ ...facts, id: first, created })).find(standsAsSaved) ?? facts;
}

/**
 * Marks the pending handoffs that a session wrote into the same folder before the one with this id, and returns their
 * paths. `upToTurn` spares those that know more than a handoff which was made from an old checkpoint.
 */
export function replaceOlderHandoffs(sessionKey: string, id: string, upToTurn = Infinity): string[] {
  const written = entriesOf(readJournal(sessionJournal(sessionKey)), HANDOFF_ENTRY);
  const place = written.findIndex((entry) => entry.id === id);
  const folderOf = (path = ''): string => realPath(dirname(path));
  return written
    .slice(0, Math.max(0, place))
    .filter(({ path, turn }) => turn <= upToTurn && samePath(folderOf(path), folderOf(written[place]?.path)))
    .filter((older) => stateOf(older.path) === 'pending' && contentOf(older.path)?.id === older.id)
    .flatMap(({ path }) => (markHandoff(path, 'replaced') ? [path] : []));
}
