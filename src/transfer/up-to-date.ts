// Says how the workspace and the source session have moved on since a handoff was written, and brings it up to date.
import { statSync } from 'node:fs';
import { mayHaveWorked } from '../agents/events';
import { SurfError } from '../base/errors';
import { replaceFile } from '../base/files';
import { baseName, isCode, samePath } from '../base/paths';
import { counted } from '../base/text';
import { isoSeconds, parseTime, SECOND } from '../base/time';
import { realPath, relatedCheckout, SURFING_FOLDER } from '../base/workspace';
import { checksIn } from '../commands/classify';
import { compareWorkspace, type Changes, type Comparison } from '../handoff/compare';
import { keepCopy } from '../handoff/copies';
import type { Review } from '../handoff/draft/reviewed';
import { readHandoffText } from '../handoff/folder';
import { readIdentity } from '../handoff/identity';
import { loadHandoff, type LoadedHandoff } from '../handoff/load';
import {
  editedFilesIn,
  FILE_TITLE,
  givenTaskIn,
  unknownIdentity,
  type Handoff,
  type HandoffFacts,
  type WorkspaceIdentity,
} from '../handoff/model';
import { readOutline } from '../handoff/parse';
import { reviewIn, updatedParts } from '../handoff/update';
import { adoptHandoff } from '../handoff/worktrees';
import { draftHandoff, recordInSession, sealHandoff, type Draft } from '../handoff/write';
import { isOwnCommand } from '../health/health';
import type { SessionView } from '../health/session-view';
import { receivedBy } from '../record/received';
import type { Action } from '../record/session';
import { recordOf } from '../record/stored-record';
import { redactJson } from '../secrets/redact';
import { changeTransfer, transfersOfFile } from './journal';
import { checkoutFor, isFolderOf, viewIfPresent } from './source';

/** An agent that has written its own handoff ends the turn by saying so, in no more characters than this. */
const CLOSING_REPLY = 1000;

interface SourceFindings {
  /** Undefined when the transcript is gone. */
  view: SessionView | undefined;
  /** What the source has done since. */
  actions: Action[];
  inSource: string[];
}

/** `lost` is work that the handoff recorded and that is gone. All else that has changed has `moved`. */
export async function changesSince(handoff: LoadedHandoff, root: string): Promise<Changes> {
  const { inSource, workspace } = await compare(handoff, root);
  return { moved: [...inSource, ...workspace.moved], lost: workspace.lost };
}

/** As `changesSince`, or null for a file that records nothing to compare the workspace with. */
export async function changesIfRecorded(file: string, root: string): Promise<Changes | null> {
  const handoff = loadHandoff(file);
  return handoff.identity && handoff.identity.kind !== 'unknown' ? changesSince(handoff, root) : null;
}

/**
 * Rewrites the file for the workspace and the source as they are now, with the user's edits. Work that is lost is noted
 * in it as lost. It keeps its id and its name, so it is no more and no less ours than it was.
 */
export async function bringUpToDate({ path }: LoadedHandoff, root: string): Promise<LoadedHandoff> {
  const before = readHandoffText(path);
  const handoff = loadHandoff(path);
  const { view, inSource, workspace } = await compare(handoff, root);
  if (inSource.length + workspace.moved.length + workspace.lost.length === 0) return handoff;
  const hasGoneOn = inSource.length > 0;
  const isRedrafted = view && (hasGoneOn || handoff.drafted);
  const later = isRedrafted ? await redraft(handoff, view, root, reviewIn(handoff, hasGoneOn)) : undefined;
  const identity = await identityNow(handoff, root, later?.facts.identity);
  const { parts, marks } = updatedParts(handoff, later?.parts, {
    ...workspace,
    identity,
    hasGoneOn,
    hasCodeChanged: workspace.lost.length > 0 || workspace.files.some(isCode),
    hasNewTodos: !!view && hasGoneOn && recordOf(view).todosChangedIn > (handoff.source?.turn ?? 0),
  });
  const source = later?.facts.source ?? handoff.source;
  const seen = later?.facts.drafted ?? handoff.drafted;
  const facts: HandoffFacts = {
    id: handoff.id,
    created: isoSeconds(Date.now()),
    source: source && {
      ...source,
      cwd: identity.kind === 'unknown' || isFolderOf(root, source.cwd ?? '') ? source.cwd : identity.path,
    },
    host: handoff.host,
    identity,
    chosenModel: handoff.chosenModel ?? later?.facts.chosenModel ?? null,
    canary: hasGoneOn && later ? later.facts.canary : handoff.canary,
    ...(seen && { drafted: { ...seen, marks: marks.join() } }),
    ...(handoff.review && { review: handoff.review }),
  };
  const sealed = await rewrite(path, before, { facts, parts });
  if (handoff.formerWorktree && samePath(identity.path ?? '', root)) adoptHandoff(root, path);
  if (hasGoneOn && handoff.writtenHere) recordInSession(sealed, path, view);
  return loadHandoff(path);
}

/** Rewrites the file with a model's review of `view`, and with the user's edits. An earlier review gives way to it. */
export async function rewriteWithReview(
  { path }: LoadedHandoff,
  view: SessionView,
  root: string,
  review: Review,
): Promise<void> {
  const before = readHandoffText(path);
  const handoff = loadHandoff(path);
  const later = await redraft(handoff, view, root, review);
  const { id, created, source, host, identity, chosenModel, canary } = handoff;
  const nothingNew = { moved: [], lost: [], hasGoneOn: false, hasCodeChanged: false, hasNewTodos: false };
  const { parts, marks } = updatedParts(handoff, later.parts, {
    ...nothingNew,
    identity: identity ?? unknownIdentity(null, 'none was recorded'),
  });
  const seen = handoff.drafted ?? later.facts.drafted;
  const drafted = seen && { ...seen, marks: marks.join() };
  await rewrite(path, before, {
    facts: { id, created, source, host, identity, chosenModel, canary, drafted, review: later.facts.review },
    parts,
  });
}

async function redraft({ parts }: LoadedHandoff, view: SessionView, root: string, review?: Review): Promise<Handoff> {
  return (await draftHandoff({ view, root, task: givenTaskIn(parts), review })).handoff;
}

/** `before` is the file's text as it was read. */
async function rewrite(path: string, before: string, handoff: Handoff): Promise<Draft> {
  const sealed = await sealHandoff(handoff);
  const text = sealed.text.replace(`\n# ${FILE_TITLE}\n`, () => `\n# ${readOutline(before).title ?? FILE_TITLE}\n`);
  if (readHandoffText(path) !== before) throw new SurfError(`${path} was edited just now, so it stands as it is.`);
  replaceFile(path, text, { like: statSync(path), mode: 0o600 });
  keepCopy(path);
  return sealed;
}

/** As `changesSince`, for the source session alone. */
export async function changesInSource(handoff: LoadedHandoff): Promise<string[]> {
  return (await compareSource(handoff)).inSource;
}

/** After the user has updated a handoff: a session that got it from the hook or the file is held to it as it now stands. */
export function acceptDifferences({ id, path }: LoadedHandoff, root: string): void {
  for (const transfer of transfersOfFile(root, path)) {
    const hasReceived = transfer.way === 'hook' || (transfer.destination && receivedBy(transfer.destination.key));
    if (hasReceived && transfer.handoffId === id) changeTransfer(root, transfer, { differences: [] });
  }
}

async function compareSource(handoff: LoadedHandoff): Promise<SourceFindings> {
  const view = await viewIfPresent(handoff.source);
  if (!view || view.health.state === 'unknown') return { view: undefined, actions: [], inSource: [] };
  const actions = laterActions(handoff, view);
  return { view, actions, inSource: sourceChanges(handoff, view, actions) };
}

async function compare(handoff: LoadedHandoff, root: string): Promise<SourceFindings & { workspace: Comparison }> {
  const { identity } = handoff;
  const { view, actions, inSource } = await compareSource(handoff);
  const isSourcesDoing = (path: string): boolean =>
    actions.some(({ action, outcome }) => {
      if (!mayHaveWorked(outcome)) return false;
      if (action.type === 'edit') return action.paths.some((edited) => samePath(realPath(edited), path));
      return /\b(?:rm|mv|restore|checkout)\b|-Item/.test(action.command) && action.command.includes(baseName(path));
    });
  const workspace =
    identity && identity.kind !== 'unknown'
      ? await compareWorkspace({ ...handoff, identity }, checkoutFor(handoff, root), isSourcesDoing)
      : { moved: [], lost: [], files: [], isSameWork: true };
  return { view, actions, inSource, workspace };
}

/** The time of the last thing that the handoff knows of its source. */
function seenUntil({ drafted, created }: LoadedHandoff): number {
  return drafted?.at ?? (parseTime(created) ?? Infinity) + SECOND;
}

function laterActions(handoff: LoadedHandoff, { session }: SessionView): Action[] {
  return session.actions.filter(
    ({ at, turn, number = 0 }) =>
      turn > (handoff.source?.turn ?? 0) ||
      (at === null ? number > (handoff.drafted?.calls ?? Infinity) : at > seenUntil(handoff)),
  );
}

function sourceChanges(handoff: LoadedHandoff, view: SessionView, actions: Action[]): string[] {
  const { turns, prompts, toolCalls } = view.session;
  const more = turns - (handoff.source?.turn ?? 0);
  if (more > 0) return [`The source session has had ${counted(more, 'more turn')}.`];
  if (more < 0) return [`The source session was rewound by ${counted(-more, 'turn')}.`];
  const isLater = ({ at }: { at?: number | null }): boolean => (at ?? 0) > seenUntil(handoff);
  if (!isLater({ at: view.session.lastActivityAt })) return [];
  const isWork = ({ action }: Action): boolean =>
    action.type === 'edit'
      ? action.paths.some((path) => !path.includes(SURFING_FOLDER))
      : !isOwnCommand(action.command) && checksIn(action.command).length > 0;
  const said = recordOf(view)
    .replies.filter(isLater)
    .map(({ text }) => text)
    .join('\n');
  const mayHaveWrittenIt = toolCalls > (handoff.drafted?.calls ?? -1) || /hand.?off/i.test(said);
  const hasGoneOn =
    actions.some(isWork) || prompts.some(isLater) || said.length > (mayHaveWrittenIt ? CLOSING_REPLY : 0);
  return hasGoneOn ? [`The source session went on working in turn ${turns}.`] : [];
}

/** The later draft's, unless the source's folder is no longer a part of this workspace. */
async function identityNow(
  handoff: LoadedHandoff,
  root: string,
  drafted: WorkspaceIdentity | null | undefined,
): Promise<WorkspaceIdentity> {
  if (drafted?.path && drafted.kind !== 'unknown' && relatedCheckout(root, drafted.path)) return drafted;
  // Nothing was compared, so nothing says that the work is here.
  if (!handoff.identity || handoff.identity.kind === 'unknown')
    return handoff.identity ?? unknownIdentity(null, 'none was recorded');
  const touched = [...editedFilesIn(handoff.parts), ...handoff.identity.changes.map(({ path }) => path)];
  return redactJson(await readIdentity(checkoutFor(handoff, root), touched));
}
