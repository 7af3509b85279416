// What follows the start of a transfer: verifying it, looking at it, cancelling it and tidying up after it.
import { dirname, resolve } from 'node:path';
import { listed } from '../anchor/messages';
import { displayPath, isInside } from '../base/paths';
import { describeAge } from '../base/time';
import { realPath } from '../base/workspace';
import { workspaceOfHandoff } from '../handoff/folder';
import { archiveSource } from '../transfer/archive';
import { agentName, routeOf, STATE_WORDS, transferNotes } from '../transfer/describe';
import { removeBackup } from '../transfer/journal';
import { cancelTransfer, settleTransfers } from '../transfer/settle';
import { chainThrough, type Transfer } from '../transfer/transfer';
import { sentinelOf, verifyHandoff, type Sentinel } from '../transfer/verify';
import { cancellable, defineAction, type Context } from './action';
import { handoffNamed } from './handoff-list';
import { field } from './input';
import { block, briefReport, type Block } from './report';

const FILE = { file: field.argument('FILE') };

const VERIFY = defineAction({
  name: 'handoff verify',
  summary: "Compare this workspace with a handoff's identity, and run its sentinel once approved",
  input: {
    file: { ...field.hidden<string>(), argument: 'FILE' },
    approve: field.text('CODE', 'Run the sentinel; the code is shown with its commands'),
  },
  // The tool takes no approval, so it runs no command: the agent runs them under its own permissions.
  tool: {
    name: 'surf_verify_handoff',
    title: 'Verify a Handoff',
    description:
      "Compare the workspace's path, branch, HEAD and content with a handoff that you received. It lists the sentinel commands, and does not run them.",
    input: { file: { description: 'Its path in the workspace' } },
  },
  editor: { command: 'verifyHandoff', title: 'Verify Handoff', icon: 'verified' },
  async run(input, context) {
    const isTool = context.surface === 'tool';
    const file = isTool || input.file === undefined ? handoffNamed(context.roots, input.file) : input.file;
    const cwd = isTool ? innermostRoot(context.roots, file) : context.cwd;
    const approval = input.approve ?? (await askApproval(file, context));
    const data = await cancellable(context, (signal) => verifyHandoff({ file, cwd, approval }, signal));
    const { verified, verdict, notes, sentinel } = data;
    const tails = sentinel.results.flatMap(({ tail }) => (tail ? tail.split('\n').map((line) => `  | ${line}`) : []));
    const isUnrun = sentinel.results.length < sentinel.commands.length;
    const toRun = isUnrun ? [...commandLines(sentinel), `To run it, add --approve ${sentinel.approval}`] : [];
    const report = isTool
      ? briefReport(`${verdict} for ${file}`, [...notes, ...adviceToAgent(verified, sentinel)])
      : briefReport(verdict, [...notes, ...tails, ...toRun]);
    return { data, report, exitCode: verified ? 0 : 1 };
  },
});

const LIST = defineAction({
  name: 'handoff transfers',
  summary: "Settle and show the workspace's transfers",
  input: { file: field.optionalArgument('FILE') },
  async run(input, context) {
    const named = input.file === undefined ? undefined : locate(input.file, context);
    const root = named?.root ?? context.root;
    const all = await settled(root, context);
    const transfers = all.filter(({ file }) => !named || file === named.file).reverse();
    const blocks = transfers.flatMap((transfer) => transferBlocks(transfer, all, root));
    return { data: { transfers }, report: transfers.length > 0 ? { blocks } : { headline: 'No transfers.' } };
  },
});

const CANCEL = defineAction({
  name: 'handoff cancel',
  summary: 'Stop waiting for a transfer, so that its handoff can be started again',
  input: FILE,
  writes: true,
  editor: { command: 'cancelTransfer', title: 'Stop Waiting for Fresh Session', icon: 'debug-stop' },
  async run(input, context) {
    const { root, file } = locate(input.file, context);
    const transfer = await cancelTransfer(root, file);
    const headline =
      transfer?.state === 'verified'
        ? 'It had already arrived, verified.'
        : 'Cancelled. No session was ended, and the handoff can be started again.';
    return { data: { transfer }, report: { headline } };
  },
});

const ARCHIVE_SOURCE = defineAction({
  name: 'handoff archive-source',
  summary: 'Archive the source of a verified transfer',
  input: { ...FILE, waiveVisibility: field.flag("Do it although the destination's title and pin are unconfirmed") },
  writes: true,
  editor: { command: 'archiveSource', title: 'Archive Old Session', icon: 'archive' },
  async run({ file: given, waiveVisibility = false }, context) {
    const { root, file } = locate(given, context);
    await settled(root, context);
    const data = await cancellable(context, (signal) =>
      archiveSource({ root, file, isRequested: true, waiveVisibility }, signal),
    );
    const hint =
      data.needsWaiver && context.surface === 'cli' && 'If you can find the destination, add --waive-visibility.';
    return {
      data,
      report: { ...briefReport(data.lifecycle, [...data.notes, hint]), isAlarm: !data.archived },
      exitCode: data.archived ? 0 : 1,
    };
  },
});

const REMOVE_BACKUP = defineAction({
  name: 'handoff remove-backup',
  summary: "Remove the backup of a handoff's packet",
  input: FILE,
  writes: true,
  editor: { command: 'removeBackup', title: 'Remove Handoff Backup' },
  run(input, context) {
    const { root, file } = locate(input.file, context);
    const removed = removeBackup(root, file);
    const lines = removed.length > 0 ? removed.map((path) => `Removed ${path}`) : ['This handoff has no backup.'];
    return { data: { removed }, report: { blocks: block.lines(lines) } };
  },
});

export const TRANSFER_ACTIONS = [VERIFY, LIST, CANCEL, ARCHIVE_SOURCE, REMOVE_BACKUP];

function innermostRoot(roots: string[], file: string): string {
  return (
    roots
      .filter((root) => isInside(root, file))
      .sort()
      .at(-1) ?? dirname(file)
  );
}

function commandLines({ commands }: Sentinel): string[] {
  return commands.map((command) => `  $ ${command}`);
}

async function askApproval(file: string, { terminal }: Context): Promise<string | undefined> {
  if (!terminal?.canAsk) return undefined;
  const sentinel = sentinelOf(file);
  const question = ["The handoff's sentinel:", ...commandLines(sentinel), 'Run it in a shell?'].join('\n');
  return sentinel.commands.length > 0 && (await terminal.confirm(question)) ? sentinel.approval : undefined;
}

function adviceToAgent(verified: boolean, { commands }: Sentinel): string[] {
  if (!verified) return ['Change nothing. Tell the user, and stop.'];
  return listed('The handoff names this sentinel. Judge it, and run it yourself before your verdict', commands);
}

/** A handoff's real path, and the workspace whose journal has its transfers. */
function locate(given: string, context: Context): { root: string; file: string } {
  const file = realPath(resolve(given));
  return { root: workspaceOfHandoff(file) ?? context.root, file };
}

async function settled(root: string, context: Context): Promise<Transfer[]> {
  const { transfers, problems } = await settleTransfers(root);
  for (const problem of problems) context.warn(problem);
  return transfers;
}

function transferBlocks(transfer: Transfer, all: Transfer[], root: string): Block[] {
  const { state, startedAt, goal, file, destination } = transfer;
  const chain = chainThrough(all, destination?.key ?? '').map(
    ({ agent, sessionId }) => `${agentName(agent)} ${sessionId}`,
  );
  const details = [
    goal,
    displayPath(root, file),
    chain.length > 0 && `Sessions: ${chain.join(' → ')}`,
    ...transferNotes(transfer),
  ];
  return [
    ...block.text(`${STATE_WORDS[state]} · ${routeOf(transfer)} · ${describeAge(startedAt, Date.now())}`),
    ...block.lines(details, { indent: 2 }),
  ];
}
