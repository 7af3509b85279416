import { transferParts } from './draft/workspace';
import { bullet, field } from './entries';
import { unknownIdentity, type WorkspaceIdentity } from './identity';
import { EXIT_REASON, TASK } from './labels';
import { type Parts, partsWith } from './model';

const todo = (what: string): string => `[TODO: ${what}]`;

/** The parts for a person to fill in. With an identity, the workspace is filled in already. */
export function blankParts(identity?: WorkspaceIdentity): Parts {
  const transfer = transferParts(identity ?? unknownIdentity(null, ''));
  const blankWorkspace = transfer.workspace?.map(({ lead }) => ({
    lead: lead.replace(/: .*/, `: ${todo('fill in, or say unknown')}`),
  }));
  return partsWith({
    ...transfer,
    info: [
      field(TASK, todo('the task in one line')),
      field('Started', 'unknown'),
      field('Ended', 'unknown'),
      field(EXIT_REASON, todo('why the session ends here')),
    ],
    request: [bullet(todo("the user's request and its latest change, in their own words"))],
    criteria: [bullet(todo('what must hold for the work to be done'))],
    communication: [field('Reply language', 'unspecified'), field('Locale or time zone', 'unspecified')],
    constraints: [bullet(todo('rules in force, and decisions with their reasons'))],
    completed: [bullet(`VERIFIED — ${todo('a fact')}; evidence: ${todo('the command and its result')}`)],
    open: [bullet(`UNVERIFIED — ${todo('a claim, gap or risk')}`)],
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
