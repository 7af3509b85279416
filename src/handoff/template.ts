import { bullet, field } from '../rules/handoff-entries';
import { transferParts } from './draft/workspace';
import { unknownIdentity, type WorkspaceIdentity } from './identity';
import { partsWith, type Parts } from './model';

const todo = (what: string): string => `[TODO: ${what}]`;

/** The parts for a person to fill in. With an identity, the workspace is filled in already. */
export function blankParts(identity?: WorkspaceIdentity): Parts {
  const transfer = transferParts(identity ?? unknownIdentity(null, ''));
  const blankWorkspace = transfer.workspace?.map(({ kind }) => field(kind, todo('fill in, or say unknown')));
  return partsWith({
    ...transfer,
    info: [
      field('task', todo('the task in one line')),
      field('started', 'unknown'),
      field('ended', 'unknown'),
      field('exit-reason', todo('why the session ends here')),
    ],
    request: [bullet(todo("the user's request and its latest change, in their own words"))],
    criteria: [bullet(todo('what must hold for the work to be done'))],
    communication: [field('language', 'unspecified'), field('locale', 'unspecified')],
    constraints: [bullet(todo('rules in force, and decisions with their reasons'))],
    completed: [field('fact', todo('the command and its result'), { status: 'verified', detail: todo('a fact') })],
    open: [bullet(todo('a claim, gap or risk'), { status: 'unverified' })],
    failures: [bullet(todo('what was tried, and why it was dropped'))],
    next: [bullet(todo('one concrete action'))],
    ...(identity
      ? {}
      : {
          workspace: blankWorkspace,
          sentinel: [bullet(todo('the identity, and one focused check that was really run'))],
        }),
  });
}
