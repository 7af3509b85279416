// Loads a handoff file for sending, and describes the handoffs of a workspace.

import { existsSync, lstatSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { agentById } from '../agents/list';
import { readCache, writeCache } from '../base/cache';
import { attempt, describeError, SurfError } from '../base/errors';
import { entriesOf, readJournal, workspaceJournal } from '../base/journal';
import { collectOutbox } from '../base/outbox';
import { displayPath } from '../base/paths';
import { clip, fingerprint, plainText } from '../base/text';
import { isoSeconds, parseTime } from '../base/time';
import { checkoutsOf, realPath } from '../base/workspace';
import { cleaned } from '../record/clean';
import { redactJson } from '../secrets/redact';
import { withEditedNext } from './draft/opening';
import {
  isConsumed,
  listHandoffs,
  readHandoffText,
  workspaceOfHandoff,
  WRITTEN_ENTRY,
  type HandoffFile,
} from './folder';
import { goalOf, sentinelCommands, type Handoff, type HandoffFacts, type PartName, type Parts } from './model';
import { parseHandoff, readOutline, wrapForeign } from './parse';
import { renderPacket, type Delivery } from './render';
import { validateHandoff, validateOutline, type FaultCode, type Validation } from './validate';
import { formerWorktreeOf, secureHandoffs } from './worktrees';

/** A handoff as the user last edited it, redacted. Plain JSON. */
export interface LoadedHandoff extends HandoffFacts {
  path: string;
  /** The workspace whose handoff folder holds it. */
  root: string | null;
  /** The removed worktree that it was written in. */
  formerWorktree?: string;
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

/** `agent` is the id of one that we know. */
type Destination = Omit<Delivery, 'title' | 'file'> & { agent?: string };

export interface HandoffSummary extends HandoffFile, Content {
  task: string;
  agentName: string | null;
  createdAt: number;
  writtenHere: boolean;
  valid: boolean;
  /** The checkout that it is for, where that is another than the one that was asked about. */
  worktree?: { path: string; isRemoved: boolean };
}

/** What a list shows of a file's content. It is redacted, and cached by the file's stamp. */
interface Content {
  /** Null when the file cannot be read. */
  id: string | null;
  task: string | null;
  agent: string | null;
  sessionId: string | null;
  createdAt: number | null;
  /** The errors, or why the file cannot be read. */
  problems: string[];
  /** The kinds of its errors. */
  faults: FaultCode[];
}

/** A file whose fault leaves nothing to load. */
class Unusable extends SurfError {
  constructor(
    message: string,
    readonly fault: FaultCode,
  ) {
    super(message);
  }
}

const UNREADABLE = { id: null, task: null, agent: null, sessionId: null, createdAt: null };

/** Another tool's file is wrapped. Throws for a file that cannot be read, is empty or is from a newer version. */
export function loadHandoff(file: string): LoadedHandoff {
  const path = resolve(file);
  const { facts, parts, validation } = readHandoff(path);
  const root = workspaceOfHandoff(path) ?? null;
  return {
    ...redactJson(facts),
    path,
    root,
    formerWorktree: root === null ? undefined : formerWorktreeOf(root, path),
    goal: goalOf(parts),
    sentinel: sentinelCommands(parts),
    writtenHere: root !== null && writtenIn(root)(basename(path), facts.id),
    consumed: isConsumed(path),
    validation,
    parts,
  };
}

/** Whether the file is still the handoff with this id. A new task may have been saved over it. */
export function holdsHandoff(file: string, id: string): boolean {
  return attempt(() => readHandoff(file, []).facts.id) === id;
}

/** The validation of the file as it stands, and its redacted content. A list needs only the parts with the goal. */
function readHandoff(path: string, only?: PartName[]): Handoff & { validation: Validation } {
  const outline = readOutline(readHandoffText(path));
  const validation = validateOutline(outline);
  const fatal = validation.errors.find(({ code }) => code === 'newer-version' || code === 'empty-file');
  if (fatal) throw new Unusable(`${path}: ${fatal.message}`, fatal.code);
  const { kind, lines, frontMatter } = outline;
  const text = kind === 'foreign' ? lines.join('\n') : frontMatter.body;
  // Validation has looked for secrets already, and most files have none.
  const isClean = !validation.errors.some(({ code }) => code === 'secret') && plainText(text) === text;
  const head = kind === 'foreign' ? [] : lines.slice(0, frontMatter.bodyLine);
  const body = isClean ? outline : readOutline([...head, cleaned(text)].join('\n'));
  if (kind === 'foreign') return { ...wrapForeign(body, cleaned(basename(path))), validation };
  const handoff = parseHandoff(body, only);
  return { facts: handoff.facts, parts: only ? handoff.parts : withEditedNext(handoff), validation };
}

/** The test of whether our own record has a handoff of this workspace. */
function writtenIn(root: string): (name: string, id: string) => boolean {
  collectOutbox(root);
  const entries = entriesOf(readJournal(workspaceJournal(realPath(root))), WRITTEN_ENTRY);
  const written = new Set(entries.map(({ name, id }) => `${id} ${name}`));
  return (name, id) => written.has(`${id} ${name}`);
}

/** The packet for one destination. An invalid one is an error that lists the faults, and is not returned. */
export function packetFor(loaded: LoadedHandoff, destination: Destination = {}): string {
  const { path, validation, parts } = loaded;
  // The packet is redacted and fitted, but the file's other faults would travel, or be papered over.
  const isMended = (code: string): boolean =>
    code === 'oversize' || (code === 'secret' && validation.kind === 'foreign');
  const faults = validation.errors.filter(({ code }) => !isMended(code));
  refuse(path, faults);
  // The file's time, so that a packet that was shown is the same when it is sent.
  const facts = {
    ...loaded,
    created: loaded.created === 'unknown' ? isoSeconds(statSync(path).mtimeMs) : loaded.created,
  };
  const packet = packetOf({ facts, parts }, { ...destination, path });
  refuse(`The packet of ${path}`, validateHandoff(packet).errors);
  return packet;
}

/**
 * The one way from a handoff to its packet, whether that is printed or sent. `path` is the handoff file, where there is
 * one. The title is that of the destination's agent, or else of the source's.
 */
export function packetOf(handoff: Handoff, { agent, path, ...delivery }: Destination & { path?: string } = {}): string {
  const { source } = handoff.facts;
  const root = path === undefined ? null : workspaceOfHandoff(path);
  const file = path && displayPath(root && root === source?.cwd ? root : null, path);
  return renderPacket(handoff, { ...delivery, title: agentById(agent ?? source?.agent ?? '')?.packetTitle, file });
}

function refuse(what: string, errors: Validation['errors']): void {
  if (errors.length === 0) return;
  const listed = errors.slice(0, 10).map(({ line, message }) => `  line ${line}: ${message}`);
  throw new SurfError([`${what} is not valid:`, ...listed].join('\n'));
}

export function validateHandoffFile(file: string): Validation {
  return validateHandoff(readHandoffText(resolve(file)));
}

/** The pending handoffs, or with `all` the others too, the newest first. One bad file hides no other. */
export function describeHandoffs(root: string, { all = false } = {}): HandoffSummary[] {
  const files = listHandoffs(root);
  if (files.length === 0) return [];
  const wasWrittenHere = writtenIn(root);
  const cacheName = `handoffs-${fingerprint(root)}`;
  const known = readCache<Record<string, Content>>(cacheName) ?? {};
  const current: typeof known = {};
  const summaries = files.flatMap((file) => {
    const key = stampOf(file.path);
    if (known[key]) current[key] = known[key];
    if (file.state !== 'pending' && !all) return [];
    let content: Content;
    try {
      content = current[key] ??= readContent(file.path);
    } catch (error) {
      content = {
        ...UNREADABLE,
        problems: [describeError(error)],
        faults: error instanceof Unusable ? [error.fault] : [],
      };
    }
    const { id, task, agent, sessionId, createdAt, problems, faults } = content;
    const former = formerWorktreeOf(root, file.path);
    return {
      ...file,
      id,
      task: task ?? file.name,
      agent,
      agentName: agentById(agent ?? '')?.name ?? null,
      sessionId,
      createdAt: createdAt ?? file.modifiedAt,
      writtenHere: id !== null && wasWrittenHere(file.name, id),
      ...(former !== undefined && { worktree: { path: former, isRemoved: !existsSync(former) } }),
      valid: problems.length === 0,
      problems,
      faults,
    };
  });
  if (Object.keys(current).join() !== Object.keys(known).join()) writeCache(cacheName, current);
  return summaries;
}

/**
 * The handoffs of these workspace folders, and then those of their repositories' other worktrees. With `mayWrite`, what
 * a removed worktree left is taken in first. A folder that cannot be read is a problem, and hides no other.
 */
export function describeAllHandoffs(
  roots: string[],
  { all = false, mayWrite = true } = {},
): { handoffs: (HandoffSummary & { root: string })[]; problems: string[] } {
  const own = roots.map(realPath);
  const others = [...new Set(own.flatMap(checkoutsOf))].filter((checkout) => !own.includes(checkout));
  const problems = new Set(mayWrite ? [...own, ...others].flatMap(secureHandoffs) : []);
  const seen = new Set<string>();
  const handoffs = [...roots, ...others].flatMap((root) => {
    try {
      const isOther = others.includes(root);
      // Every checkout has the handoffs that were committed.
      const fresh = describeHandoffs(root, { all: all || !isOther }).filter(
        ({ id, name }) => !isOther || !seen.has(`${id} ${name}`),
      );
      for (const { id, name } of fresh) seen.add(`${id} ${name}`);
      return fresh.map((handoff) => ({
        ...(isOther && { worktree: { path: root, isRemoved: false } }),
        ...handoff,
        root,
      }));
    } catch (error) {
      problems.add(describeError(error));
      return [];
    }
  });
  return { handoffs: handoffs.filter(({ state }) => all || state === 'pending'), problems: [...problems] };
}

/** Unlike the time of the content, that of the last change of any kind cannot be set back. */
function stampOf(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}

function readContent(path: string): Content {
  const { facts, parts, validation } = readHandoff(path, ['info', 'request']);
  const goal = goalOf(parts);
  return redactJson({
    id: facts.id,
    task: goal === '' || goal.startsWith('[TODO') ? null : clip(goal, 160),
    agent: facts.source?.agent ?? null,
    sessionId: facts.source?.sessionId ?? null,
    createdAt: parseTime(facts.created) ?? null,
    problems: validation.errors.map(({ line, message }) => `line ${line}: ${message}`),
    faults: [...new Set(validation.errors.map(({ code }) => code))],
  });
}
