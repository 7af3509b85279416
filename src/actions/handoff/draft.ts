import { randomUUID } from 'node:crypto';
import { type Additions, draftParts, withAdditions } from '../../handoff/draft/draft';
import type { Handoff } from '../../handoff/model';
import { readOutline } from '../../handoff/outline';
import { parseHandoff } from '../../handoff/parse';
import { renderFileBody, renderFrontMatter } from '../../handoff/render-file';
import type { Story } from '../../handoff/story';
import { blankParts } from '../../handoff/template';
import { countRedactions } from '../../secrets/redact';
import { redactThoroughly } from '../../secrets/second-pass';
import { readIdentity } from '../../workspace/identity';
import { anchorForHandoff } from '../anchor/for-handoff';
import { type SessionView, workplaceOf } from '../session-view';
import { factsOf, stoppedInMidTurn } from './facts';
import { readStory, runsOf } from './read-story';

export interface DraftRequest extends Additions {
  /** Without a session, the draft is a skeleton with the workspace's state filled in. */
  view?: SessionView;
  /** The session's story, where it has been read already. */
  story?: Story;
  /** The workspace to use when there is no session, or its folder is not on this machine. */
  root: string;
}

export interface Draft {
  handoff: Handoff;
  /** The handoff file. */
  text: string;
  redactions: number;
  isSkeleton: boolean;
  missingAnchorFiles: string[];
  /** What the user should know about this draft. */
  warnings: string[];
}

/** Writes nothing. */
export async function draftHandoff(request: DraftRequest): Promise<Draft> {
  const { view } = request;
  if (!view) return draftSkeleton(request, 'No session was found');
  const { session, health, file } = view;
  if (health.state === 'unknown' && session.turns === 0) {
    return draftSkeleton(request, (health.reasons[0] ?? 'The session cannot be read').replace(/\.$/, ''));
  }
  const [identity, standing, story] = await Promise.all([
    readIdentity(
      workplaceOf(view).checkout,
      session.filesEdited.map(({ path }) => path),
    ),
    anchorForHandoff(view),
    request.story ?? readStory(file),
  ]);
  const located = { ...identity, path: identity.path ?? session.cwd };
  const facts = factsOf(randomUUID(), view, located);
  const parts = draftParts({
    session,
    story,
    runs: await runsOf(view, story),
    transcript: file,
    standing,
    identity: facts.identity ?? located,
    healthReasons: health.reasons,
    exitReason: exitReasonOf(view),
    gaps: view.notices,
  });
  const warnings = [
    ...health.assessment.unsafeReasons.map((reason) => `The session is not at rest: ${reason}.`),
    ...(identity.kind === 'unknown' ? [`The workspace's identity is unknown: ${identity.note}.`] : []),
    ...view.notices,
    ...standing.problems,
  ];
  const sealed = await sealHandoff({ facts, parts: withAdditions(parts, request) });
  return { ...sealed, isSkeleton: false, missingAnchorFiles: standing.missingFiles, warnings };
}

async function draftSkeleton(request: DraftRequest, why: string): Promise<Draft> {
  const identity = await readIdentity(request.view?.root ?? request.root);
  const handoff = {
    facts: factsOf(randomUUID(), undefined, identity),
    parts: withAdditions(blankParts(identity), request),
  };
  const warnings = [`${why}, so this is a skeleton. Fill in its placeholders.`];
  return { ...(await sealHandoff(handoff)), isSkeleton: true, missingAnchorFiles: [], warnings };
}

/** The file after the second pass for secrets, and the handoff as that file reads. Every other rendering starts here. */
export async function sealHandoff({ facts, parts }: Handoff): Promise<Pick<Draft, 'handoff' | 'text' | 'redactions'>> {
  const text = renderFrontMatter(facts) + (await redactThoroughly(renderFileBody(parts)));
  const handoff = parseHandoff(readOutline(text));
  // The task, the criteria and the next action repeat words that stand elsewhere.
  const counted = {
    ...handoff.parts,
    info: [],
    criteria: [],
    next: handoff.parts.next.filter(({ lead }) => lead.includes('Set for')),
  };
  return { handoff, text, redactions: countRedactions(renderFileBody(counted)) };
}

function exitReasonOf(view: SessionView): string {
  const { health, session } = view;
  if (session.activity === 'failed') return 'the last turn ended in an error';
  if (stoppedInMidTurn(view)) return 'the session stopped in mid-turn';
  return health.state === 'thin' ? "the session's context is thin" : 'a handoff was requested';
}
