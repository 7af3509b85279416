import { counted } from '../../base/text';
import { bullet, code, field } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { partsWith, unknownIdentity, type Parts, type WorkspaceIdentity } from '../model';
import type { SentinelCheck } from './evidence';

const NAMED_CHANGES = 8;

/** The parts that say where the work is and how to prove its arrival. */
export function transferParts(identity: WorkspaceIdentity, check?: SentinelCheck, transcript?: string): Partial<Parts> {
  return {
    workspace: identityEntries(identity),
    lifecycle: [field('goal-status', 'unknown'), field('archival', 'not given'), field('closure', 'left as it was')],
    sentinel: [identitySentinel(identity, check !== undefined), ...(check ? [checkSentinel(check)] : [])],
    recovery: [
      field('source-intact', transcript ? `yes; its transcript is ${code(transcript)}` : 'yes'),
      field('backup', 'none yet'),
    ],
  };
}

export function identityEntries(identity: WorkspaceIdentity): Entry[] {
  const { kind, path, branch, head, operation, note } = identity;
  const isGit = kind === 'checkout' || kind === 'worktree';
  const position = `${branch === null ? 'detached HEAD' : code(branch)} at ${head ?? 'no commit yet'}${operation ? `, ${operation} under way` : ''}`;
  const unknown = `unknown${note ? ` (${note})` : ''}`;
  return [
    field('path', path === null ? 'unknown' : code(path)),
    field('workspace-kind', kind),
    field('compatibility', kind === 'unknown' ? 'unknown' : 'this exact folder, with its files as they are'),
    field('repository', isGit ? 'the git repository at that path' : kind === 'unknown' ? 'unknown' : 'a plain folder'),
    field('head', isGit ? position : kind === 'unknown' ? unknown : 'checksums of the files touched'),
    field('working-state', kind === 'unknown' ? 'unknown' : workingState(identity)),
  ];
}

function workingState({ kind, changes, changeCount, contentHash, note }: WorkspaceIdentity): string {
  const named = changes.slice(0, NAMED_CHANGES).map(({ status, path }) => code(`${status.trim()} ${path}`));
  const list = [...named, ...(changeCount > named.length ? [`${changeCount - named.length} more`] : [])].join(', ');
  const isFolder = kind === 'no repository';
  const summary =
    changeCount === 0
      ? isFolder
        ? 'no file touched'
        : 'clean'
      : `${counted(changeCount, isFolder ? 'file' : 'changed path')} (${list})`;
  return `${summary}; Context Surf hash ${contentHash ?? 'unknown'}${note ? `; ${note}` : ''}`;
}

export function identitySentinel({ kind }: WorkspaceIdentity, hasCheck: boolean): Entry {
  const identity = {
    unknown: 'none was recorded, so confirm that the files named here are present.',
    'no repository': 'compare the path and the files with Workspace identity.',
    checkout: 'compare the path, branch, HEAD and changed paths with Workspace identity.',
  }[kind === 'worktree' ? 'checkout' : kind];
  return field('identity', hasCheck ? identity : `${identity} No passing check is recorded that is safe to repeat.`);
}

function checkSentinel({ command, run }: SentinelCheck): Entry {
  return field(run.staleBy ? 'stale-sentinel' : 'sentinel', code(command), { turn: run.turn });
}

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
