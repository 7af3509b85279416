// Listing the workspace's handoffs, and finding the one that an agent or a chat message names.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SurfError, UsageError } from '../base/errors';
import { displayPath, isInside } from '../base/paths';
import { counted } from '../base/text';
import { describeAge } from '../base/time';
import { realPath, SURFING_FOLDER } from '../base/workspace';
import { pendingHandoffs as pendingFiles, workspaceOfHandoff } from '../handoff/folder';
import { describeAllHandoffs, describeHandoffs, type HandoffSummary } from '../handoff/load';
import { STATE_WORDS } from '../transfer/describe';
import { transfersOfFile } from '../transfer/journal';
import { resultOf, throwInPlainWords } from '../transfer/plain-words';
import { settleTransfers } from '../transfer/settle';
import { latestTransfer, type Transfer } from '../transfer/transfer';
import { defineAction } from './action';
import { field } from './input';
import { block, commandOffer, fileItem, type Block, type Offer, type Report } from './report';

const MOST_IN_CHAT = 5;
const MOST_IN_AN_ERROR = 10;

const LIST = defineAction({
  name: 'handoff list',
  summary: "List the pending handoffs, other worktrees' too",
  input: { all: field.flag('List the consumed and the replaced ones too') },
  async run({ all = false }, context) {
    for (const problem of (await settleTransfers(context.root)).problems) context.warn(problem);
    const { handoffs, problems } = describeAllHandoffs([context.root], { all });
    if (handoffs.length === 0 && problems.length > 0) throw new SurfError(problems.join(' '));
    for (const problem of problems) context.warn(problem);
    const blocks = handoffs.flatMap((handoff) => handoffLines(handoff, context.cwd, ({ state }) => STATE_WORDS[state]));
    return {
      data: { handoffs },
      report: handoffs.length > 0 ? { blocks } : { headline: `No ${all ? '' : 'pending '}handoffs.` },
    };
  },
});

const OFFER_PENDING = defineAction({
  name: 'handoff offer',
  input: { file: field.hidden<string>() },
  chat: {
    name: 'resume',
    description: 'Start a fresh session from a waiting handoff',
    parse: (words) => ({ file: words || undefined }),
  },
  run({ file }, context) {
    const named = file === undefined ? undefined : namedInChat(context.roots, file);
    const handoffs = pendingHandoffs(context.roots).filter(({ path }) => named === undefined || path === named);
    const data = { handoffs };
    if (handoffs.length > 0) {
      const blocks = firstHandoffs(handoffs, (each) => [
        ...handoffLines(each, context.cwd, resultOf),
        ...block.offers(resumeOffer(each)),
      ]);
      return {
        data,
        report: { headline: `${counted(handoffs.length, 'handoff is', 'handoffs are')} waiting`, blocks },
      };
    }
    if (named === undefined)
      return { data, report: nonePendingReport(commandOffer('Resume from Session Log', 'resumeFromLog')) };
    const blocks = [
      ...block.lines([fileItem(`${named} is not a waiting handoff`, named)]),
      ...block.offers(commandOffer('Resume It Anyway', 'resumeHandoff', named)),
    ];
    return { data, report: { blocks } };
  },
});

export const HANDOFF_LIST_ACTIONS = [LIST, OFFER_PENDING];

function handoffLines(
  { id, path, task, createdAt, agentName, valid, problems, state, worktree }: HandoffSummary,
  cwd: string,
  wordsFor: (transfer: Transfer) => string,
): Block[] {
  const name = displayPath(cwd, path);
  const transfer = latestTransfer(transfersOfFile(workspaceOfHandoff(path) ?? cwd, path), id);
  const facts = [
    describeAge(createdAt, Date.now()),
    agentName,
    worktree && `for the ${worktree.isRemoved ? 'removed ' : ''}worktree ${worktree.path}`,
    state !== 'pending' && state,
    transfer && wordsFor(transfer),
    valid ? 'valid' : `not valid: ${problems[0]}`,
  ];
  return [
    ...block.lines([fileItem(name, path, name)]),
    ...block.lines([task, facts.filter(Boolean).join(' · ')], { indent: 2 }),
  ];
}

/** The newest first. */
export function pendingHandoffs(roots: string[]): HandoffSummary[] {
  return roots.flatMap((root) => describeHandoffs(root)).sort((first, second) => second.createdAt - first.createdAt);
}

/** As many as a chat message has room for. */
export function firstHandoffs<Handoff>(handoffs: Handoff[], describe: (handoff: Handoff) => Block[]): Block[] {
  const rest = handoffs.length - MOST_IN_CHAT;
  return [
    ...handoffs.slice(0, MOST_IN_CHAT).flatMap(describe),
    ...block.text(rest > 0 && `The Handoffs view has ${rest} more.`),
  ];
}

export function resumeOffer({ path, valid }: { path: string; valid: boolean }): Offer {
  return valid
    ? commandOffer('Resume Handoff', 'resumeHandoff', path)
    : commandOffer('Show the Faults', 'validateHandoff', path);
}

export function nonePendingReport(offer?: Offer): Report {
  return {
    headline: 'No handoff is waiting.',
    blocks: block.offers(offer, { title: 'Write a handoff', slash: 'handoff' }),
  };
}

/**
 * A file of the workspace, by its path from a root or from the handoff folder. Without a name, the only pending
 * handoff. An agent or a chat message can name nothing outside the workspace.
 */
export function handoffNamed(roots: string[], name: string | undefined): string {
  const refuse = (why: string): UsageError => new UsageError(`${why} ${describePending(roots)}`);
  if (name === undefined) {
    const [path, other] = pendingPaths(roots);
    if (path === undefined || other !== undefined) throw refuse("Give the handoff's file.");
    return path;
  }
  const paths = roots.flatMap((root) => [resolve(root, name), resolve(join(root, SURFING_FOLDER), name)]);
  const inside = paths.filter((path) => roots.some((root) => isInside(realPath(root), realPath(path))));
  const [path, other] = [...new Set(inside)].filter((candidate) => existsSync(candidate));
  if (path === undefined) throw refuse('The workspace has no such file.');
  if (other !== undefined) throw refuse('Several files have that name. Give the whole path.');
  return path;
}

export function namedInChat(roots: string[], name: string): string {
  try {
    return handoffNamed(roots, name);
  } catch (error) {
    return throwInPlainWords(error);
  }
}

function pendingPaths(roots: string[]): string[] {
  return roots.flatMap((root) => pendingFiles(root).map(({ path }) => path));
}

function describePending(roots: string[]): string {
  const root = roots.length === 1 ? (roots[0] ?? null) : null;
  const rows = pendingPaths(roots)
    .slice(0, MOST_IN_AN_ERROR)
    .map((path) => `- ${displayPath(root, path)}`);
  return rows.length > 0 ? ['Pending:', ...rows].join('\n') : 'No handoff is pending.';
}
