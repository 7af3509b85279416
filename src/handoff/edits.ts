// Tells a person's edits of a handoff from what was drafted, and carries them into a later draft.
// The front matter keeps a short mark of each drafted entry. An entry without a mark was added or changed, and a mark
// without an entry was changed or deleted.

import { fingerprint } from '../base/text';
import { isKind, renderEntry } from '../rules/handoff-entries';
import { parseLine, renderLine, type Entry } from '../rules/handoff-labels';
import { isFileList, isSentinelCheck, mapParts, PART_NAMES, type PartName, type Parts } from './model';

export interface Edits {
  /** The file's entries. */
  parts: Parts;
  /** Those of them that are not as they were drafted. */
  own: Set<Entry>;
  /** The marks of the drafted entries that the file no longer has. */
  removed: Set<string>;
}

/** These say how things stand at the moment of drafting. */
const isStatus = isKind(
  ...([
    'latest-request',
    'state',
    'last-word',
    'next',
    'recall',
    'ended',
    'source-session',
    'review',
    'drift-gauges',
  ] as const),
  ...(['path', 'workspace-kind', 'compatibility', 'repository', 'head', 'working-state', 'identity'] as const),
  ...(['running', 'background', 'drift-error'] as const),
);
/** Quotation marks, bullets, a list's numbers, a table's rules, emphasis, escapes and spaces. */
const LAYOUT = /^[> ]*(?:[-+] |\d{1,9}[.)] )?|-{2,}|[\s\\*_]/gm;
const isSingle = isKind('task', 'exit-reason', 'language', 'stated-language', 'observed-language', 'locale', 'model');

/** What the user gave when the handoff was written is theirs, like an edit. */
function isGiven({ kind, via, text }: Entry): boolean {
  return via === 'note' || kind === 'given-next' || (kind === 'exit-reason' && text.startsWith('“'));
}

/** What an entry is about, where a later draft may put the same thing in other words. */
function subjectOf(part: PartName, entry: Entry): string | undefined {
  const { kind, speaker, turn, via } = entry;
  if (part === 'next') return 'action';
  if (speaker && typeof turn === 'number') return `${speaker}${turn}${via ?? ''}`;
  if (isSentinelCheck(entry)) return 'check';
  if (isSingle(entry)) return kind.replace(/.*-language/, 'language');
  return isKind('latest-request', 'state', 'last-word', 'next')(entry) ? kind : undefined;
}

/** It leaves out what a Markdown formatter changes. The `Next` line only repeats its section. */
function markOf(part: PartName, entry: Entry): string {
  const words = entry.kind === 'next' ? '' : renderEntry(entry).replace(LAYOUT, '');
  // In a larger alphabet, some marks would spell the name of a secret.
  const mark = fingerprint(`${part} ${words}`).slice(-8);
  const subject = subjectOf(part, entry);
  return subject ? `${subject}/${mark}` : mark;
}

export function marksOf(parts: Parts, wanted: (entry: Entry) => boolean = () => true): string[] {
  return PART_NAMES.flatMap((part) =>
    parts[part].filter((entry) => !isGiven(entry) && wanted(entry)).map((entry) => markOf(part, entry)),
  );
}

/**
 * The marks for a file that has none. Whatever it says may be an edit, and whatever it lacks a deletion, so that only
 * its status lines and what `isNew` in the later draft may change it.
 */
export function assumedMarks(file: Parts, later: Parts, isNew: (entry: Entry) => boolean): string[] {
  const isRenewed = (entry: Entry): boolean => isStatus(entry) || isFileList(entry);
  const isAsDrafted = (entry: Entry): boolean => isRenewed(entry) && !renderLine(entry).includes('\n');
  const firstLines = mapParts((part) => file[part].map((entry) => splitFirstLine(entry)[0] ?? entry));
  return [...marksOf(firstLines, isAsDrafted), ...marksOf(later, (entry) => !isRenewed(entry) && !isNew(entry))];
}

export function editsIn(file: Parts, marks: string[]): Edits {
  const drafted = new Set(marks);
  const isDrafted = (part: PartName, entry?: Entry): boolean => !!entry && drafted.has(markOf(part, entry));
  // Words typed right below a bullet are read as a part of it.
  const parts = mapParts((part) =>
    file[part].flatMap((entry) => {
      const split = splitFirstLine(entry);
      return !isDrafted(part, entry) && isDrafted(part, split[0]) ? split : entry;
    }),
  );
  const present = new Set(marksOf(parts));
  return {
    parts,
    own: new Set(PART_NAMES.flatMap((part) => parts[part].filter((entry) => !isDrafted(part, entry)))),
    removed: new Set(marks.filter((mark) => !present.has(mark))),
  };
}

function splitFirstLine(entry: Entry): Entry[] {
  const [first = '', ...rest] = entry.form === 'line' ? renderLine(entry).split('\n') : [];
  return rest.length > 0 ? [parseLine(first), parseLine(rest.join('\n'))] : [];
}

/** The later draft without what the user deleted, and with what they wrote. `kept` has the entries that are the file's. */
export function withEdits(later: Parts, { parts: file, own, removed }: Edits): { parts: Parts; kept: Set<Entry> } {
  // Where the user has had a say on a subject, the file's entries on it stand, and the draft's do not.
  const taken = new Set([...removed].flatMap((mark) => /^(.*)\//.exec(mark)?.[1] ?? []));
  for (const part of PART_NAMES) {
    for (const entry of file[part].filter(isGiven)) taken.add(subjectOf(part, entry) ?? '');
  }
  // A model must not bring back what the user took out of a turn.
  const turns = new Set([...taken].map((subject) => subject.replace(/\D+$/, '')));
  const isTaken = (part: PartName, entry: Entry): boolean =>
    taken.has(subjectOf(part, entry) ?? '/') || (part !== 'next' && turns.has(`${entry.quotes}${entry.turn}`));
  const kept = new Set<Entry>();
  const parts = mapParts((part) => {
    const marked = (entry: Entry): [string, Entry] => [markOf(part, entry), entry];
    const merged = later[part].map(marked).filter(([mark, entry]) => !removed.has(mark) && !isTaken(part, entry));
    const offered = new Set(merged.map(([mark]) => mark));
    let place = 0;
    for (const [mark, entry] of file[part].map(marked)) {
      if (offered.has(mark)) place = merged.findIndex(([other]) => other === mark) + 1;
      else if (own.has(entry) || isTaken(part, entry)) {
        merged.splice(place++, 0, [mark, entry]);
        kept.add(entry);
      }
    }
    return merged.map(([, entry]) => entry);
  });
  return { parts, kept };
}
