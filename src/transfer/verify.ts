// Compares a workspace with a handoff, and runs the sentinel that the user has approved.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SurfError } from '../base/errors';
import { displayPath, samePath } from '../base/paths';
import { childEnvironment } from '../base/programs';
import { clip, fingerprint, plainText } from '../base/text';
import { MINUTE } from '../base/time';
import { checkoutOf, realPath } from '../base/workspace';
import { checksIn } from '../commands/classify';
import { judge } from '../commands/verdict';
import { compareWorkspace } from '../handoff/compare';
import { compareIdentity } from '../handoff/identity';
import { loadHandoff, type LoadedHandoff } from '../handoff/load';
import { unknownIdentity } from '../handoff/model';
import { redact } from '../secrets/redact';
import { inShellOf, type CheckOrigin } from './check-shell';
import { killTree, OWN_TREE } from './clients';
import { checkoutFor, differencesAt, isFolderOf, rootFor, sourceFolder } from './source';
import { REGRESSION, VERIFIED } from './transfer';
import { changesInSource } from './up-to-date';

const SENTINEL_MINUTES = 10;
const KEPT_OUTPUT = 256 * 1024;

export interface Sentinel {
  commands: string[];
  /** Names exactly these commands, so an approval cannot pass to others. */
  approval: string;
}

interface SentinelResult {
  command: string;
  /** Null when it passed. */
  failure: string | null;
  /** The last lines of a failure's output. */
  tail: string;
}

interface Verification {
  verified: boolean;
  verdict: string;
  differences: string[];
  sentinel: Sentinel & { results: SentinelResult[] };
  /** Everything but the verdict, a line each. */
  notes: string[];
}

export function sentinelOf(file: string): Sentinel {
  return sentinelIn(loadHandoff(file));
}

function sentinelIn({ sentinel }: LoadedHandoff): Sentinel {
  return { commands: sentinel, approval: fingerprint(JSON.stringify(sentinel)) };
}

/** Compares the workspace that the caller is in with the handoff. It consumes nothing: a match is no arrival. */
export async function verifyHandoff(
  request: { file: string; cwd: string; approval?: string },
  signal?: AbortSignal,
): Promise<Verification> {
  const handoff = loadHandoff(request.file);
  const sentinel = sentinelIn(handoff);
  if (request.approval !== undefined && request.approval !== sentinel.approval) {
    throw new SurfError("That approval is not for this handoff's sentinel as it now stands. Nothing was run.");
  }
  const root = checkoutOf(realPath(request.cwd)) ?? rootFor(handoff, request.cwd);
  const unrecorded = handoff.identity ?? unknownIdentity(null, 'the file has none that can be checked');
  const differences = (await differencesAt(root, handoff)) ?? compareIdentity(unrecorded, unrecorded);
  const folder = sourceFolder(handoff, root);
  const results: SentinelResult[] = [];
  const origin = { shell: handoff.parts.sentinel.find(({ shell }) => shell)?.shell, agent: handoff.source?.agent };
  for (const command of request.approval === undefined ? [] : sentinel.commands) {
    results.push(await runApproved(command, origin, isFolderOf(root, folder) ? folder : root, signal));
  }
  const verified = differences.length === 0 && results.every(({ failure }) => failure === null);
  const why =
    sentinel.commands.length === 0 ? 'the sentinel has no command' : 'the sentinel was not approved, and did not run';
  const notes = [
    ...differences,
    ...(await meaningOf(differences, handoff, root)),
    ...(await changesInSource(handoff)).map((change) => `${change} To take that in: ${updateCommand(handoff, root)}`),
    ...results.map(
      ({ command, failure }) => `Sentinel ${failure === null ? 'passed' : `failed (${failure})`}: ${command}`,
    ),
    ...(results.length === 0 ? [`Only the identity was checked: ${why}.`] : []),
  ];
  const verdict = verified ? VERIFIED : REGRESSION;
  return { verified, verdict, differences, sentinel: { ...sentinel, results }, notes };
}

function updateCommand({ path }: LoadedHandoff, root: string): string {
  return `surf handoff update ${displayPath(root, path)}`;
}

/** What is known to be lost or to have changed, and the way on. */
async function meaningOf(differences: string[], handoff: LoadedHandoff, root: string): Promise<string[]> {
  const { identity } = handoff;
  if (!identity || identity.kind === 'unknown') return [];
  const { moved, lost } = await compareWorkspace({ ...handoff, identity }, root);
  if (differences.length === 0) {
    return moved.length > 0
      ? ['The path, branch and content match.', ...moved]
      : ['The path, branch, HEAD and content match.'];
  }
  if (!samePath(root, checkoutFor(handoff, rootFor(handoff, root)))) return lost;
  const update = updateCommand(handoff, root);
  return lost.length > 0
    ? [...lost, `Restore it, or go on without it: ${update} --accept-loss`]
    : [...moved, `If these changes are meant, bring the handoff up to date: ${update}`];
}

/** The one place where a handoff's text reaches a shell: a sentinel is a shell line, which the user has read. */
async function runApproved(
  command: string,
  origin: CheckOrigin,
  cwd: string,
  signal?: AbortSignal,
): Promise<SentinelResult> {
  const env = childEnvironment();
  const { program, args, shell } = inShellOf(origin, command, cwd);
  const child = spawn(program, args, { cwd, env, shell, stdio: ['ignore', 'pipe', 'pipe'], ...OWN_TREE });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  let isLate = false;
  const stop = (): void => killTree(child);
  const timer = setTimeout(() => ((isLate = true), stop()), SENTINEL_MINUTES * MINUTE);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    await once(child.on('exit', stop), 'close');
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  if (signal?.aborted) throw new SurfError('It was cancelled, and the sentinel was stopped.');
  const { exitCode, signalCode } = child;
  const { verdict } = judge(command, { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output });
  // In a line of the user's own, such as `cat a | grep b`, the pipe is the check.
  if (verdict === 'passed' || (exitCode === 0 && checksIn(command).length === 0))
    return { command, failure: null, tail: '' };
  const despiteExit = {
    failed: 'its output reports a failure',
    'nothing ran': 'no test ran',
    unknown: 'a pipe or a later command hides its exit code',
  };
  const ending = signalCode ?? (exitCode === 0 ? despiteExit[verdict] : `exit ${exitCode}`);
  const failure = isLate ? `stopped after ${SENTINEL_MINUTES} minutes` : ending;
  const lines = redact(plainText(output)).trimEnd().split('\n').slice(-10);
  return { command, failure, tail: lines.map((line) => clip(line, 300)).join('\n') };
}
