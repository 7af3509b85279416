// What a handoff consists of: its facts, its parts, and the headings that they stand under.

import * as v from 'valibot';
import { oneLine } from '../base/text';
import { fieldValue, isKind, unquoted } from '../rules/handoff-entries';
import { bare, isBullet, renderLine, withoutBullet, type Entry } from '../rules/handoff-labels';

/** Every text in a handoff is redacted. The file holds all of it, so a user's edits reach the other renderings. */
export interface Handoff {
  facts: HandoffFacts;
  parts: Parts;
}

const CHANGE = v.object({
  /** From the top of the repository, or of the folder, with forward slashes. */
  path: v.string(),
  /** Git's two status letters (` M`, `A `, `??`), or `file` and `gone` outside git. */
  status: v.string(),
  /** Of the staged and the working content. */
  hash: v.string(),
  /** Of the working content alone, which staging and committing leave as it is. Release 0.1.0 wrote none. */
  content: v.optional(v.string()),
});

/** The state of a workspace, as a handoff stores it. */
const IDENTITY = v.object({
  kind: v.picklist(['checkout', 'worktree', 'no repository', 'unknown']),
  path: v.nullable(v.string()),
  /** Null when HEAD is detached, or outside git. */
  branch: v.nullable(v.string()),
  /** Null before the first commit, or outside git. */
  head: v.nullable(v.string()),
  /** `rebase`, `merge` and the like, while one is under way. */
  operation: v.nullable(v.string()),
  changes: v.array(CHANGE),
  changeCount: v.number(),
  /** Covers staged, unstaged and untracked content; outside git, the files that the session touched. */
  hash: v.nullable(v.string()),
  /** Covers the working content of the same files, without the system's litter. Release 0.1.0 wrote none. */
  contentHash: v.optional(v.string()),
  /** Why the identity is unknown, or what it does not cover. */
  note: v.nullable(v.string()),
});

const SOURCE = v.object({
  agent: v.string(),
  sessionId: v.string(),
  transcript: v.string(),
  cwd: v.nullable(v.string()),
  turn: v.number(),
});

export const HANDOFF_ID = /^[\w-]{4,80}$/;

/** What programs need from a handoff: its front matter. */
export const FACTS = v.object({
  id: v.pipe(v.string(), v.regex(HANDOFF_ID)),
  /** An ISO time. */
  created: v.string(),
  /** Null for a skeleton, and for another tool's file. */
  source: v.nullable(SOURCE),
  /** The name of the machine on which it was written. */
  host: v.nullable(v.string()),
  /** Null when it is unknown. */
  identity: v.nullable(IDENTITY),
  chosenModel: v.nullable(v.string()),
  /** The source's canary, with the source's generation. */
  canary: v.nullable(v.object({ name: v.string(), form: v.picklist(['full', 'name-only']), generation: v.number() })),
  /** A fingerprint of the `Next` line as it was drafted. Release 0.1.0 wrote none. */
  nextLine: v.optional(v.string()),
  /** The source's last activity and its number of finished calls at drafting, and a mark of each entry. Release 0.1.0 wrote none. */
  drafted: v.optional(v.object({ at: v.nullable(v.number()), calls: v.number(), marks: v.string() })),
  /** Which model has read the source, up to which turn, how many of its entries were dropped, and a mark of each sentence that it struck. */
  review: v.optional(v.object({ by: v.string(), turn: v.number(), dropped: v.number(), withdrawn: v.string() })),
});

export type HandoffFacts = v.InferOutput<typeof FACTS>;
export type WorkspaceIdentity = v.InferOutput<typeof IDENTITY>;
export type Change = v.InferOutput<typeof CHANGE>;

export const FORMAT_VERSION = 1;
export const PACKET_LIMIT = 12_000;

export const FILE_TITLE = 'Context Surf Handoff';
export const PACKET_TITLE = 'Context Handoff';

export interface Heading<Part = PartName> {
  title: string;
  part: Part;
  /** What stands there when the part is empty. */
  none: string;
}

export const NONE = 'None recorded.';
const STANDALONE = 'N/A — standalone session';
const heading = <Part extends string>(title: string, part: Part, none = NONE): Heading<Part> => ({ title, part, none });

/** In the packet, each of these also takes in the file's parts that belong under it. */
export const PACKET_HEADINGS = [
  heading('Goal', 'request'),
  heading('Acceptance criteria', 'criteria', 'Those in the requests themselves.'),
  heading('Communication preferences', 'communication'),
  heading('Applicable constraints', 'constraints'),
  heading('Workspace identity', 'workspace'),
  heading('Source lifecycle', 'lifecycle'),
  heading('Completed and verified', 'completed', 'None: no recorded command shows a result that still holds.'),
  heading('Unverified and open', 'open'),
  heading('Failures and discarded approaches', 'failures'),
  heading('Next action', 'next'),
  heading('Destination sentinel', 'sentinel'),
  heading('Recovery', 'recovery'),
];

/** The sections that other tools' handoff files have too. */
export const COMMON_FILE_HEADINGS = [
  heading('Session Info', 'info'),
  heading('Intent Frame', 'intent', STANDALONE),
  heading('Plan', 'plan', STANDALONE),
  heading('Original Task Description', 'request'),
  heading('Completed Work', 'completed'),
  heading('In Progress at Exit', 'inProgress'),
  heading('Pending Work', 'pending'),
  heading('Drift Notes', 'drift'),
  heading('Active Context Files', 'activeContext'),
  heading('Modified Context Files', 'modifiedContext'),
  heading('Scope Notes (Out-of-Band)', 'scope'),
  heading('Recommended Re-entry Point', 'next'),
];

export const FILE_HEADINGS = [
  ...COMMON_FILE_HEADINGS,
  ...PACKET_HEADINGS.filter(({ part }) => !COMMON_FILE_HEADINGS.some((common) => common.part === part)),
];

/** Release 0.1.0 ended a file with all that the agent had said beyond the excerpts. It is read, and never sent. */
export const REST_HEADING = heading("Rest of the Agent's Replies (for look-up only)", 'rest');

/** `extra` holds the sections that the user or another tool added, with their headings. */
export const PART_NAMES = [...FILE_HEADINGS.map(({ part }) => part), 'extra', REST_HEADING.part] as const;

export type PartName = (typeof PART_NAMES)[number];
export type Parts = Record<PartName, Entry[]>;

export function unknownIdentity(path: string | null, note: string): WorkspaceIdentity {
  const position = { branch: null, head: null, operation: null };
  return { kind: 'unknown', path, ...position, changes: [], changeCount: 0, hash: null, note };
}

export function mapParts(change: (name: PartName) => Entry[]): Parts {
  return Object.fromEntries(PART_NAMES.map((name) => [name, change(name)])) as Parts;
}

export function partsWith(some: Partial<Parts>): Parts {
  return mapParts((name) => some[name] ?? []);
}

/** The task in one line. */
export function goalOf({ info, request }: Parts): string {
  const [first] = request;
  const opening = first && (first.form === 'quote' ? first.text : bare(renderLine(first)));
  return unquoted(oneLine((fieldValue([...info, ...request], 'task') ?? opening ?? '').slice(0, 1000)));
}

export const isSentinelCheck = isKind('sentinel', 'stale-sentinel');

/** The commands of the sentinel: bullets that open with a piece of code, and the lines of a fence. */
export function sentinelCommands({ sentinel }: Parts): string[] {
  return sentinel.flatMap((entry) => {
    if (entry.form === 'document') return entry.text.split('\n').filter((line) => /^\s*[^\s#]/.test(line));
    const line = renderLine(entry);
    const text = entry.form === 'line' && isSentinelCheck(entry) ? entry.text : withoutBullet(line);
    const command = /^(?:(?:Check|Run):? )?(`+)(?!`)(.{1,2000}?)\1(?!`)/i.exec(text)?.[2]?.trim();
    return command && isBullet(line) ? [command] : [];
  });
}

/** The sentinel was last seen to pass on earlier code, so its failure proves no regression. */
export function isSentinelStale({ sentinel }: Parts): boolean {
  return sentinel.some(isKind('stale-sentinel'));
}

export const isFileList = isKind('files-edited', 'files-tried', 'files-edited-earlier');

export function editedFilesIn({ completed }: Parts): string[] {
  return completed
    .filter(isFileList)
    .flatMap(({ text }) => [...text.matchAll(/`([^`]+)`/g)].map(([, path = '']) => path));
}

export function isVerified({ status }: Entry): boolean {
  return status === 'verified';
}

export const isNextSetByUser = isKind('given-next', 'recorded-next');

/** What the user has said that the next session is for. */
export function purposeIn({ request, next }: Parts): Entry[] {
  return [...request.filter(({ via }) => via === 'note'), ...next.filter(isNextSetByUser)];
}

/** The task that the user set for the handoff, if they set one. */
export function givenTaskIn(parts: Parts): string | undefined {
  return parts.request.find(({ via, request }) => via === 'note' && request === 'task')?.text;
}
