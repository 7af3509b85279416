// The parts of a handoff that is brought up to date: a later draft, the user's edits, and evidence that has aged.

import { counted } from '../base/text';
import { bullet, changed, code, field, isKind, prefixed } from '../rules/handoff-entries';
import type { Entry } from '../rules/handoff-labels';
import type { Changes } from './compare';
import { withNext } from './draft/opening';
import { isReviewed, type Review } from './draft/reviewed';
import { identityEntries } from './draft/workspace';
import { assumedMarks, editsIn, marksOf, withEdits } from './edits';
import { isVerified, mapParts, type Handoff, type HandoffFacts, type Parts, type WorkspaceIdentity } from './model';

/** What has happened since the handoff was written. */
interface News extends Changes {
  identity: WorkspaceIdentity;
  /** The source session has. */
  hasGoneOn: boolean;
  hasCodeChanged: boolean;
  hasNewTodos: boolean;
}

const MOVED = 'Brought up to date after these changes, which are no mismatch:';
const LOST = 'Known to be lost, which is no mismatch. Redo it where the task needs it:';
const MAY_BE_DONE = 'The source went on after this was set, so first see whether its later turns have done it.';

const isAboutPlace = isKind('path', 'workspace-kind', 'compatibility', 'repository', 'head', 'working-state');

/** The review that the file holds, for a later draft. Once the source has gone on, its job and next step are in doubt. */
export function reviewIn(
  { review, drafted, parts }: HandoffFacts & Pick<Handoff, 'parts'>,
  hasGoneOn: boolean,
): Review | undefined {
  if (!review) return undefined;
  const edits = editsIn(parts, drafted?.marks.split(',') ?? []);
  const holds = (entry: Entry): boolean =>
    isReviewed(entry) &&
    typeof entry.turn === 'number' &&
    !edits.own.has(entry) &&
    !(hasGoneOn && (entry.topic === 'job' || entry.topic === 'next'));
  return { ...review, entries: Object.values(edits.parts).flat().filter(holds) };
}

/** Without a `later` draft, the file's own account stands. `marks` are for the new front matter. */
export function updatedParts(
  handoff: HandoffFacts & Pick<Handoff, 'parts'>,
  later: Parts | undefined,
  news: News,
): { parts: Parts; marks: string[] } {
  const lastTurn = handoff.source?.turn ?? 0;
  const isLater = ({ turn }: Entry): boolean => typeof turn === 'number' && turn > lastTurn;
  const isNew = (entry: Entry): boolean =>
    isLater(entry) || isReviewed(entry) || (news.hasNewTodos && isKind('todo', 'todo-started')(entry));
  const known = handoff.drafted?.marks.split(',') ?? assumedMarks(handoff.parts, later ?? handoff.parts, isNew);
  const edits = editsIn(handoff.parts, known);
  const draft = later ?? mapParts((name) => edits.parts[name].filter((entry) => !edits.own.has(entry)));
  const moved = news.moved.length > 0 ? [bullet([MOVED, ...news.moved].join(' '))] : [];
  const place = identityEntries(news.identity).filter(({ kind }) => handoff.parts.workspace.some(isKind(kind)));
  const merged = withEdits({ ...draft, workspace: [...place, ...moved] }, edits);

  const own = new Set<Entry>();
  const parts = mapParts((name) =>
    merged.parts[name].map((entry) => {
      const current = news.hasCodeChanged && !isLater(entry) ? aged(entry) : entry;
      if (!merged.kept.has(entry)) return entry.kind === 'state' && !later ? withState(current, news) : current;
      const kept = outdated(current, draft, lastTurn);
      own.add(kept);
      return kept;
    }),
  );
  const marks = [...marksOf(parts, (entry) => !own.has(entry)), ...edits.removed];
  // The user's copy of a line on the workspace must not take the place of the true one.
  const workspace = parts.workspace.filter((entry) => own.has(entry) || !isAboutPlace(entry));
  const lost = news.lost.length > 0 ? [bullet([LOST, ...news.lost].join(' '))] : [];
  const isInDoubt = news.hasGoneOn && parts.next.every((entry) => own.has(entry) && entry.text !== MAY_BE_DONE);
  const updated = {
    ...parts,
    workspace: [...place, ...workspace, ...lost],
    // Without a heading, what stood above the first section would become a part of the last.
    extra: [
      ...(parts.extra[0] && parts.extra[0].kind !== 'heading' ? [field('heading', '## Notes')] : []),
      ...parts.extra,
    ],
  };
  return { parts: withNext(updated, [...parts.next, ...(isInDoubt ? [bullet(MAY_BE_DONE)] : [])]), marks };
}

/** What was proved of earlier code is a claim now. A commit or a push that we recorded stays a fact. */
function aged(entry: Entry): Entry {
  if (entry.kind === 'sentinel' && entry.turn !== undefined) return changed(entry, { kind: 'stale-sentinel' });
  if (entry.kind === 'state') {
    return changed(entry, { text: entry.text.replace(/last check .* in turn \d+$/, '$&, before later changes') });
  }
  const isMilestone = entry.kind === 'fact' && entry.turn !== undefined;
  if (!isVerified(entry) || isMilestone) return entry;
  return entry.kind === 'text'
    ? prefixed(entry, 'unverified', 'claimed')
    : changed(entry, { status: 'unverified', origin: 'earlier-code' });
}

/** An entry of the file, without a label that the later draft has given to another. */
function outdated(entry: Entry, draft: Parts, lastTurn: number): Entry {
  if (isAboutPlace(entry)) return changed(entry, { origin: 'earlier-code' });
  const laterOnes = [...draft.request, ...draft.inProgress].filter(({ turn }) => Number(turn) > lastTurn);
  if (entry.kind === 'last-reply' && laterOnes.some(isKind('last-reply'))) return changed(entry, { kind: 'reply' });
  const isReplaced = entry.request && entry.via !== 'note' && laterOnes.some(({ request }) => request);
  return isReplaced ? changed(entry, { request: undefined }) : entry;
}

function withState(entry: Entry, { identity: { branch, changeCount } }: News): Entry {
  const text = entry.text
    .replace(/(?<=; )branch `.*?`+(?=;|$)/, () => (branch === null ? 'no branch' : `branch ${code(branch)}`))
    .replace(
      /\b(?:nothing|[\d,]+ files?)(?= uncommitted)/,
      changeCount === 0 ? 'nothing' : counted(changeCount, 'file'),
    );
  return changed(entry, { text });
}
