import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { agentById } from '../agents/list';
import { describeError, SurfError } from '../base/errors';
import { entriesOf, readJournal, workspaceJournal } from '../base/journal';
import { displayPath } from '../base/paths';
import { clip } from '../base/text';
import { isoSeconds, parseTime } from '../base/time';
import { cleaned } from '../record/story';
import { redactJson } from '../secrets/redact';
import {
  isConsumed,
  listHandoffs,
  readHandoffText,
  workspaceOfHandoff,
  WRITTEN_ENTRY,
  type HandoffFile,
} from './folder';
import { goalOf, sentinelCommands, type Handoff, type HandoffFacts, type Parts } from './model';
import { readOutline } from './outline';
import { renderPacket, type Delivery } from './packet';
import { parseHandoff } from './parse';
import { validateHandoff, validateOutline, type Validation } from './validate';
import { wrapForeign } from './wrap';

/** A handoff as the user last edited it, redacted. Plain JSON. */
export interface LoadedHandoff extends HandoffFacts {
  path: string;
  /** The workspace whose handoff folder holds it. */
  root: string | null;
  goal: string;
  /** Not to be run before the user has seen them. */
  sentinel: string[];
  /** By a record in our own folder, never by what the file says. */
  writtenHere: boolean;
  consumed: boolean;
  /** Of the file as it stands. */
  validation: Validation;
  parts: Parts;
}

export interface Destination extends Omit<Delivery, 'title' | 'file'> {
  /** The agent's id, where it is one that we know. */
  agent?: string;
}

/** Another tool's file is wrapped. Throws for a file that cannot be read, is empty or is from a newer version. */
export function loadHandoff(file: string): LoadedHandoff {
  const path = resolve(file);
  const outline = readOutline(readHandoffText(path));
  const validation = validateOutline(outline);
  const fatal = validation.errors.find(({ code }) => code === 'newer-version' || code === 'empty-file');
  if (fatal) throw new SurfError(`${path}: ${fatal.message}`);
  const { kind, lines, frontMatter } = outline;
  const { facts, parts }: Handoff =
    kind === 'foreign'
      ? wrapForeign(readOutline(cleaned(lines.join('\n'))), cleaned(basename(path)))
      : parseHandoff({ ...readOutline(cleaned(frontMatter.body)), kind, frontMatter });
  const root = workspaceOfHandoff(path) ?? null;
  return {
    ...redactJson(facts),
    path,
    root,
    goal: goalOf(parts),
    sentinel: sentinelCommands(parts),
    writtenHere: root !== null && wasWrittenHere(root, basename(path), facts.id),
    consumed: isConsumed(path),
    validation,
    parts,
  };
}

function wasWrittenHere(root: string, name: string, id: string): boolean {
  const written = entriesOf(readJournal(workspaceJournal(realpathSync(root))), WRITTEN_ENTRY);
  return written.some((entry) => entry.id === id && entry.name === name);
}

/** The packet for one destination. An invalid one is an error that lists the faults, and is not returned. */
export function packetFor(loaded: LoadedHandoff, { agent, ...delivery }: Destination = {}): string {
  const { path, root, validation, parts } = loaded;
  // The packet is redacted and fitted, but the file's other faults would travel, or be papered over.
  refuse(
    path,
    validation.errors.filter(({ code }) => code !== 'oversize' && (code !== 'secret' || validation.kind !== 'foreign')),
  );
  const facts = { ...loaded, created: loaded.created === 'unknown' ? isoSeconds(Date.now()) : loaded.created };
  const packet = renderPacket(
    { facts, parts },
    { ...delivery, title: packetTitleOf(agent), file: displayPath(root === loaded.source?.cwd ? root : null, path) },
  );
  refuse(`The packet of ${path}`, validateHandoff(packet).errors);
  return packet;
}

export function packetTitleOf(agent: string | undefined): string | undefined {
  return agentById(agent ?? '')?.packetTitle;
}

function refuse(what: string, errors: Validation['errors']): void {
  if (errors.length === 0) return;
  const listed = errors.slice(0, 10).map(({ line, message }) => `  line ${line}: ${message}`);
  throw new SurfError([`${what} is not valid:`, ...listed].join('\n'));
}

export function validateHandoffFile(file: string): Validation {
  return validateHandoff(readHandoffText(resolve(file)));
}

export interface HandoffSummary extends HandoffFile {
  /** Null when the file cannot be read. */
  id: string | null;
  task: string;
  agent: string | null;
  agentName: string | null;
  sessionId: string | null;
  createdAt: number;
  writtenHere: boolean;
  valid: boolean;
  /** The errors, or why the file cannot be read. */
  problems: string[];
}

/** The pending handoffs, or with `all` the consumed ones too, the newest first. One bad file hides no other. */
export function describeHandoffs(root: string, { all = false } = {}): HandoffSummary[] {
  return listHandoffs(root)
    .filter(({ consumed }) => all || !consumed)
    .map(describeHandoff);
}

function describeHandoff(file: HandoffFile): HandoffSummary {
  try {
    const { id, goal, source, created, writtenHere, validation } = loadHandoff(file.path);
    return {
      ...file,
      id,
      task: goal === '' || goal.startsWith('[TODO') ? file.name : clip(goal, 160),
      agent: source?.agent ?? null,
      agentName: agentById(source?.agent ?? '')?.name ?? null,
      sessionId: source?.sessionId ?? null,
      createdAt: parseTime(created) ?? file.modifiedAt,
      writtenHere,
      valid: validation.valid,
      problems: validation.errors.map(({ line, message }) => `line ${line}: ${message}`),
    };
  } catch (error) {
    const unknown = { id: null, agent: null, agentName: null, sessionId: null };
    return {
      ...file,
      ...unknown,
      task: file.name,
      createdAt: file.modifiedAt,
      writtenHere: false,
      valid: false,
      problems: [describeError(error)],
    };
  }
}
