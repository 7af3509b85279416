// Verify Handoff: compares the workspace with a handoff, and runs its check commands once the user has seen them.
import * as vscode from 'vscode';
import { block, commandOffer, type Report } from '../../../actions/report';
import type { ActionData } from '../../../actions/table';
import { plainText } from '../../../base/text';
import type { Changes } from '../../../handoff/compare';
import { inPlainWords, storyOf } from '../../../transfer/plain-words';
import type { Sentinel } from '../../../transfer/verify';
import { orCancel, showProgress } from '../commands';
import { asLabel } from '../display';
import { nameOfHandoff } from '../handoffs/plain-commands';
import { tell } from '../notifications';
import { saveEdits } from '../workspace';
import { folderFor, type TransferTools } from './start';

const RUN = 'Run and Compare';

type Verification = ActionData<'handoff verify'>;

export async function verify({ host, monitor, page }: TransferTools, file: string): Promise<void> {
  await saveEdits(file);
  const name = nameOfHandoff(host, file);
  const approve = await askApproval(await host.inBackground('transfer.sentinel', file), name);
  const root = await folderFor(file);
  const { data } = await showProgress(`Comparing the workspace with the handoff of ${name}`, (control) =>
    host.runAction('handoff verify', { file, approve }, { root, control }),
  );
  const changes = await host.inBackground('transfer.changes', file, root);
  const latest = monitor.transfersOf(file).at(-1);
  // What a fresh session objected to may be something that no comparison of files shows.
  const objection = latest?.state === 'regression' ? storyOf(latest, name).join(' ') : undefined;
  const canResume = host.handoffs.pending.some(({ path }) => path === file);
  if (!data.verified || objection !== undefined)
    return page.show(
      { lead: objection, ...reportOn(data, changes, { file, canResume }) },
      { subject: `The handoff of ${name}` },
    );
  const since = (changes?.moved ?? []).map(inPlainWords);
  tell({ text: [`The workspace matches the handoff of ${name}.`, ...checkLines(data), ...since].join(' ') });
}

async function askApproval({ commands, approval }: Sentinel, name: string): Promise<string | undefined> {
  if (commands.length === 0) return undefined;
  const question = asLabel(`Run the check that the handoff of ${name} names?`);
  const detail = ['This runs in a shell, in your workspace:', '', ...commands.map(plainText)].join('\n');
  const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Only Compare Files', RUN);
  return orCancel(answer) === RUN ? approval : undefined;
}

function checkLines({ sentinel: { commands, results } }: Verification): string[] {
  if (results.length === 0) return commands.length > 0 ? ['Its check was not run.'] : [];
  return results.map(
    ({ command, failure }) => `Its check ${failure === null ? 'passed' : `failed (${failure})`}: ${command}.`,
  );
}

/** `changes` is null for a handoff that records nothing of its workspace. */
function reportOn(
  data: Verification,
  changes: Changes | null,
  { file, canResume }: { file: string; canResume: boolean },
): Report {
  const { lost = [], moved = [] } = changes ?? {};
  const told = [...lost, ...moved].map(inPlainWords);
  const [title, headline] = verdictOn(data, changes);
  const needsMending = lost.length > 0 || data.sentinel.results.some(({ failure }) => failure !== null);
  const again = commandOffer('Check Again', 'verifyHandoff', file);
  const resume = canResume && commandOffer('Resume Handoff', 'resumeHandoff', file);
  const blocks = [
    ...block.list('What has changed since', told.length > 0 || !changes ? told : data.differences),
    ...block.list('The check', checkLines(data)),
    ...data.sentinel.results.flatMap(({ tail }) => block.verbatim(tail)),
    ...block.offers(...(needsMending ? [again, resume] : [resume, again])),
  ];
  return { title, headline, blocks };
}

function verdictOn({ verified, differences }: Verification, changes: Changes | null): [title: string, advice: string] {
  if (!changes)
    return ['Nothing to compare', 'This handoff does not record the branch and files that it was written for.'];
  if (verified) return ['The workspace matches now', 'The branch and the files are as the handoff recorded them.'];
  if (changes.lost.length > 0)
    return ['Work is gone', 'Restore it, and check again. Or resume without it: the handoff then says what is lost.'];
  return differences.length > 0
    ? ['The workspace has changed', 'If these changes are meant, resume: that brings the handoff up to date first.']
    : ['The check failed', 'The files match the handoff, but its check fails. Fix the cause, and check again.'];
}
