// Gathers what a draft needs from the session and the workspace, and saves the handoff.

import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { documentsOf, keyConstraintsOf, type Anchor } from '../anchor/anchor';
import { episodeOf } from '../anchor/drift';
import { entireOf } from '../anchor/entire';
import { readAnchor } from '../anchor/read-anchor';
import { describeError } from '../base/errors';
import { sessionJournal, workspaceJournal } from '../base/journal';
import { postEntry } from '../base/outbox';
import { counted } from '../base/text';
import { realPath } from '../base/workspace';
import { runsOf } from '../health/checks';
import { cutOffOf, workplaceOf, type SessionView } from '../health/session-view';
import { sessionKey } from '../record/read-session';
import type { Session } from '../record/session';
import { recordOf } from '../record/stored-record';
import { fieldValue, renderEntries, unquoted } from '../rules/handoff-entries';
import { countRedactions } from '../secrets/redact';
import { redactThoroughly } from '../secrets/second-pass';
import { factsOf, openSignalKinds } from './checkpoint';
import { keepCopy } from './copies';
import { openSignalNotes, type DraftAnchor } from './draft/anchor';
import { draftParts, withAdditions, type Additions } from './draft/draft';
import { nextLineMark } from './draft/opening';
import type { Review } from './draft/reviewed';
import { blankParts } from './draft/workspace';
import { marksOf } from './edits';
import { createHandoffFile, HANDOFF_ENTRY, workspaceOfHandoff, WRITTEN_ENTRY } from './folder';
import { readIdentity } from './identity';
import { loadHandoff, packetOf } from './load';
import { goalOf, unknownIdentity, type Handoff, type HandoffFacts, type Parts } from './model';
import { parseHandoff, readOutline } from './parse';
import { factsOfFirstDraft, replaceOlderHandoffs } from './repeats';
import { renderFile, renderFileBody, renderFrontMatter, renderNotes } from './render';

export interface DraftRequest extends Additions {
  /** Without a session, the draft is a skeleton with the workspace's state filled in. */
  view?: SessionView;
  /** The workspace to use when there is no session, or its folder is not on this machine. */
  root: string;
  /** Told, in a short sentence, how far a slow step has come. A quick draft says nothing. */
  onProgress?: (text: string) => void;
  review?: Review;
}

export interface Draft {
  handoff: Handoff;
  /** The handoff file. */
  text: string;
  /** How many secrets were removed. */
  redactions: number;
  isSkeleton: boolean;
  missingAnchorFiles: string[];
  /** What the user should know about this draft. */
  warnings: string[];
}

export interface WrittenHandoff extends Pick<Draft, 'redactions' | 'isSkeleton' | 'warnings'> {
  id: string;
  path: string;
  goal: string;
  /** The session's older handoffs that were pending until now. */
  replaced: string[];
}

export const FORMATS = ['file', 'packet', 'notes'] as const;
export type Format = (typeof FORMATS)[number];

export async function writeHandoff(request: DraftRequest): Promise<WrittenHandoff> {
  return saveDraft(await draftHandoff(request), request);
}

/** Writes nothing. */
export async function draftHandoff(request: DraftRequest): Promise<Draft> {
  const { view, review } = request;
  if (!view) return draftSkeleton(request, 'No session was found');
  const { session, health, file } = view;
  if (health.state === 'unknown' && session.turns === 0) {
    return draftSkeleton(request, (health.reasons[0] ?? 'The session cannot be read').replace(/\.$/, ''));
  }
  const edited = session.filesEdited.map(({ path }) => path);
  const [identity, anchor, runs] = await Promise.all([
    readIdentity(workplaceOf(view).checkout, edited, request.onProgress),
    anchorForHandoff(view),
    runsOf(view),
  ]);
  const located = { ...identity, path: identity.path ?? session.cwd };
  const facts = factsOf(randomUUID(), view, located);
  const parts = draftParts(
    {
      session: recordOf(view),
      id: view.id,
      chosenTask: view.chosenTask,
      runs,
      transcript: file,
      anchor,
      identity: facts.identity ?? located,
      healthReasons: health.reasons,
      exitReason: exitReasonOf(view),
      gaps: view.notices,
      review,
    },
    request,
  );
  const warnings = [
    ...health.assessment.unsafeReasons.map((reason) => `The session is not at rest: ${reason}.`),
    ...(identity.kind === 'unknown' ? [`The workspace's branch and files are unknown: ${identity.note}.`] : []),
    ...view.notices,
    ...anchor.problems,
  ];
  const sealed = await sealHandoff(
    { facts: { ...facts, ...(review && { review: factsOfReview(review) }) }, parts },
    session,
  );
  return { ...sealed, missingAnchorFiles: anchor.missingFiles, warnings };
}

function factsOfReview({ entries: _, ...facts }: Review): HandoffFacts['review'] {
  return facts;
}

async function draftSkeleton(request: DraftRequest, why: string): Promise<Draft> {
  const identity = await readIdentity(request.view?.root ?? request.root, [], request.onProgress);
  const facts = factsOf(randomUUID(), undefined, identity);
  const sealed = await sealHandoff({ facts, parts: withAdditions(blankParts(identity), request) });
  const warnings = [`${why}, so this is a skeleton. Fill in its placeholders.`];
  return { ...sealed, isSkeleton: true, warnings };
}

/**
 * The file after the second pass for secrets, and the handoff as that file reads. Every other rendering starts here.
 * `draftedFrom` is for parts that nobody has edited yet.
 */
export async function sealHandoff({ facts: given, parts: drafted }: Handoff, draftedFrom?: Session): Promise<Draft> {
  const body = renderFileBody(drafted);
  const redacted = await redactThoroughly(body);
  const parts = redacted === body ? drafted : parseHandoff(readOutline(renderFrontMatter(given) + redacted)).parts;
  const nextLine = given.nextLine ?? nextLineMark(parts);
  const handoff = {
    facts: {
      ...given,
      ...(nextLine && { nextLine }),
      ...(draftedFrom && { drafted: draftedFacts(draftedFrom, parts) }),
    },
    parts,
  };
  const text = renderFrontMatter(handoff.facts) + redacted;
  // The task, the criteria and the next action repeat words that stand elsewhere.
  const { info, criteria, next } = handoff.parts;
  const repeats = renderEntries([...info, ...criteria, ...next.filter(({ kind }) => kind !== 'given-next')]);
  const redactions = countRedactions(redacted) - countRedactions(repeats);
  return { handoff, text, redactions, isSkeleton: false, missingAnchorFiles: [], warnings: [] };
}

function draftedFacts({ lastActivityAt, toolCalls, running }: Session, parts: Parts): HandoffFacts['drafted'] {
  return {
    at: lastActivityAt,
    calls: toolCalls - running.filter(({ background }) => !background).length,
    marks: marksOf(parts).join(),
  };
}

export async function anchorForHandoff(
  view: SessionView,
): Promise<DraftAnchor & Pick<Anchor, 'strength' | 'problems'>> {
  const anchor = readAnchor(view);
  const { intent, plan, handoff } = anchor;
  const files = [...documentsOf(anchor), ...anchor.otherFiles].filter(({ path }) => path !== null);
  const notInstructions = new Set<unknown>([intent, plan, handoff]);
  return {
    ...anchor,
    openQuestions: plan?.openQuestions.map(({ text }) => text) ?? [],
    criteria: [intent?.fields.criteria ?? []].flat(),
    plan: plan && {
      ...plan,
      criteria: plan.criteria.map(({ text }) => text),
      isDone: plan.items.length > 0 && anchor.openItems.length === 0,
    },
    contextFiles: files.map((file) => ({
      name: file.name,
      keyConstraints: 'text' in file && !notInstructions.has(file) ? keyConstraintsOf(file.text) : [],
      modified: file.changedSinceRead || file.editedBySession,
    })),
    missingFiles: anchor.missing,
    driftNotes: [...openSignalNotes(view.signals), ...episodeOf(view).history],
    entire: await entireOf(view),
  };
}

function exitReasonOf(view: SessionView): string {
  const cutOff = cutOffOf(view);
  if (cutOff === 'limit') return 'the agent stopped at its usage limit';
  if (cutOff === 'error') return 'the last turn ended in an error';
  if (cutOff) return 'the session stopped in mid-turn';
  return view.health.state === 'thin' ? "the session's context is thin" : 'a handoff was requested';
}

/** `isOurs` is false for a draft made from a file of unknown origin, which must be shown before it is sent. */
export function saveDraft(draft: Draft, { view, root: fallback }: DraftRequest, isOurs = true): WrittenHandoff {
  const { handoff, redactions, isSkeleton } = draft;
  const root = view?.root ?? fallback;
  const body = draft.text.slice(renderFrontMatter(handoff.facts).length);
  const facts = isOurs ? factsOfFirstDraft(root, handoff.facts, body) : handoff.facts;
  const { id, created, source } = facts;
  const goal = isSkeleton ? '' : goalOf(handoff.parts);
  const text = renderFrontMatter(facts) + body;
  const { path, isNew } = createHandoffFile(root, { task: goal, at: Date.parse(created), text });
  keepCopy(path);
  const warnings = [...draft.warnings];
  const replaced: string[] = [];
  try {
    if (isOurs) postEntry(root, workspaceJournal(realPath(root)), WRITTEN_ENTRY, { id, name: basename(path) });
    if (isNew) recordInSession({ ...draft, handoff: { ...handoff, facts } }, path, view);
    if (isNew && isOurs && source) {
      const key = view?.key ?? sessionKey(source.agent, source.sessionId);
      replaced.push(...replaceOlderHandoffs(key, id, view ? undefined : source.turn));
    }
  } catch (error) {
    // The handoff itself is safe, and the user must still be told where.
    warnings.push(`The handoff was written but not recorded. ${describeError(error)}`);
  }
  return { id, path, goal, redactions, isSkeleton, warnings, replaced };
}

export function recordInSession({ handoff, missingAnchorFiles }: Draft, path: string, view?: SessionView): void {
  const { id, source } = handoff.facts;
  if (!source) return;
  const exitReason = unquoted(fieldValue(handoff.parts.info, 'exit-reason') ?? '');
  const signals = view ? openSignalKinds(view) : [];
  const entry = { id, path, turn: source.turn, exitReason, signals, missingAnchorFiles };
  const journal = sessionJournal(view?.key ?? sessionKey(source.agent, source.sessionId));
  postEntry(workspaceOfHandoff(path) ?? null, journal, HANDOFF_ENTRY, entry);
}

/** `file` is the handoff file, where one was written. */
export function renderAs(format: Format, handoff: Handoff, file?: string): string {
  if (format === 'file') return renderFile(handoff);
  return format === 'notes' ? renderNotes(handoff) : packetOf(handoff, { path: file });
}

/** Saves a packet or notes beside the handoff file, under a name that is no second pending handoff. */
export function saveRendering(format: Exclude<Format, 'file'>, file: string): string {
  const { root, parts, goal: task, ...facts } = loadHandoff(file);
  const text = renderAs(format, { facts, parts }, file);
  return createHandoffFile(root ?? '.', { prefix: format, task, at: Date.parse(facts.created), text }).path;
}

export function handoffTemplate(format: Format): string {
  const facts = factsOf(randomUUID(), undefined, unknownIdentity(null, 'it was written by hand'));
  return renderAs(format, { facts: { ...facts, host: null }, parts: blankParts() });
}

export function describeRedactions(count: number): string {
  return count === 0 ? 'No secrets were found.' : `Removed ${counted(count, 'secret')}.`;
}

/** For a list of notes, which says nothing where nothing was removed. */
export function redactionNotes(count: number): string[] {
  return count === 0 ? [] : [describeRedactions(count)];
}

export function replacementNotes({ replaced }: WrittenHandoff): string[] {
  return replaced.length === 0 ? [] : [`It replaces ${counted(replaced.length, 'older handoff')} of this session.`];
}
