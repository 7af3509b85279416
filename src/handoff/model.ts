import { oneLine } from '../base/text';
import type { ContractRequest } from '../record/canary';
import { fieldValue, isKind, unquoted } from '../rules/handoff-entries';
import { bare, isBullet, renderLine, withoutBullet, type Entry } from '../rules/handoff-labels';
import type { WorkspaceIdentity } from './identity';

/** Every text in a handoff is redacted. The file holds all of it, so a user's edits reach the other renderings. */
export interface Handoff {
  facts: HandoffFacts;
  parts: Parts;
}

/** What programs need from a handoff: its front matter. */
export interface HandoffFacts {
  id: string;
  /** An ISO time. */
  created: string;
  /** Null for a skeleton, and for another tool's file. */
  source: HandoffSource | null;
  /** The name of the machine on which it was written. */
  host: string | null;
  /** Null when it is unknown. */
  identity: WorkspaceIdentity | null;
  chosenModel: string | null;
  /** The source's canary, with the source's generation. */
  canary: ContractRequest | null;
}

export interface HandoffSource {
  agent: string;
  sessionId: string;
  transcript: string;
  cwd: string | null;
  turn: number;
}

export const PART_NAMES = [
  'info',
  'intent',
  'plan',
  'request',
  'completed',
  'inProgress',
  'pending',
  'drift',
  'activeContext',
  'modifiedContext',
  'scope',
  'next',
  'criteria',
  'communication',
  'constraints',
  'workspace',
  'lifecycle',
  'open',
  'failures',
  'sentinel',
  'recovery',
  /** Sections that the user or another tool added, with their headings. */
  'extra',
  /** What the agent said beyond the excerpts. Only the file has it. */
  'rest',
] as const;

export type PartName = (typeof PART_NAMES)[number];
export type Parts = Record<PartName, Entry[]>;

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

export const isFileList = isKind('files-edited', 'files-edited-earlier');

export function editedFilesIn({ completed }: Parts): string[] {
  return completed
    .filter(isFileList)
    .flatMap(({ text }) => [...text.matchAll(/`([^`]+)`/g)].map(([, path = '']) => path));
}

export function isVerified({ status }: Entry): boolean {
  return status === 'verified';
}
