import type { ContractRequest } from '../record/canary';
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

/** One bullet or paragraph. Words from elsewhere go in `quote` or `document`, where no Markdown of theirs has effect. */
export interface Entry {
  /** Markdown, with its bullet. */
  lead: string;
  quote?: string;
  document?: string;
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
