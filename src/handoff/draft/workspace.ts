// The parts that say where the work is and how to prove its arrival, and the blank parts of a template.

import { counted } from '../../base/text';
import { bullet, code, field } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { partsWith, unknownIdentity, type Parts, type WorkspaceIdentity } from '../model';
import type { SentinelCheck } from './evidence';

const NAMED_CHANGES = 8;

export function transferParts(identity: WorkspaceIdentity, check?: SentinelCheck, transcript?: string): Partial<Parts> {
  const kind = check?.run.staleBy ? 'stale-sentinel' : 'sentinel';
  const checks = check ? [field(kind, code(check.command), { turn: check.run.turn, shell: check.run.shell })] : [];
  return {
    communication: [field('language', 'unspecified'), field('locale', 'unspecified')],
    workspace: identityEntries(identity),
    lifecycle: [field('goal-status', 'unknown'), field('archival', 'not given'), field('closure', 'left as it was')],
    sentinel: [identitySentinel(identity, check !== undefined), ...checks],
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
  const known = (value: string): string => (kind === 'unknown' ? 'unknown' : value);
  const why = kind === 'unknown' && note ? ` (${note})` : '';
  return [
    field('path', path === null ? 'unknown' : code(path)),
    field('workspace-kind', kind),
    field('compatibility', known('this exact folder, with its files as they are')),
    field('repository', known(isGit ? 'the git repository at that path' : 'a plain folder')),
    field('head', known(isGit ? position : 'checksums of the files touched') + why),
    field('working-state', known(workingState(identity))),
  ];
}

function workingState({ kind, changes, changeCount, contentHash, note }: WorkspaceIdentity): string {
  const named = changes.slice(0, NAMED_CHANGES).map(({ status, path }) => code(`${status.trim()} ${path}`));
  const list = [...named, ...(changeCount > named.length ? [`${changeCount - named.length} more`] : [])].join(', ');
  const isFolder = kind === 'no repository';
  const [none, unit] = isFolder ? ['no file touched', 'file'] : ['clean', 'changed path'];
  const summary = changeCount === 0 ? none : `${counted(changeCount, unit)} (${list})`;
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

const todo = (what: string): string => `[TODO: ${what}]`;

/** The parts for a person to fill in. With an identity, the workspace is filled in already. */
export function blankParts(identity?: WorkspaceIdentity): Parts {
  const transfer = transferParts(identity ?? unknownIdentity(null, ''));
  const blankWorkspace = {
    workspace: transfer.workspace?.map(({ kind }) => field(kind, todo('fill in, or say unknown'))),
    sentinel: [bullet(todo('the identity, and one focused check that was really run'))],
  };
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
    constraints: [bullet(todo('rules in force, and decisions with their reasons'))],
    completed: [field('fact', todo('the command and its result'), { status: 'verified', detail: todo('a fact') })],
    open: [bullet(todo('a claim, gap or risk'), { status: 'unverified' })],
    failures: [bullet(todo('what was tried, and why it was dropped'))],
    next: [bullet(todo('one concrete action'))],
    ...(!identity && blankWorkspace),
  });
}
