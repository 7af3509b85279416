import * as vscode from 'vscode';
import { plainText } from '../../../base/text';
import type { Sentinel } from '../../../transfer/verify';
import { orCancel } from '../frame/commands';
import type { Frame } from '../frame/frame';
import { saveEdits } from '../frame/handoffs';
import { tell } from '../frame/messages';
import { folderFor } from './folder-for';

const RUN = 'Run the Sentinel';
const NOTES_SHOWN = 12;

export async function verify(frame: Frame, file: string): Promise<void> {
  await saveEdits(file);
  const approval = await askApproval(await frame.inBackground('transfer.sentinel', file));
  const verification = await frame.withProgress(
    'Verifying the handoff',
    'transfer.verify',
    file,
    await folderFor(file),
    approval,
  );
  const { verified, verdict, notes, sentinel } = verification;
  const tails = sentinel.results.flatMap(({ tail }) => tail || []);
  frame.log.info([`${verdict}: ${file}`, ...notes, ...tails].map(plainText).join('\n'));
  // The last note says whether the sentinel ran.
  const shown =
    notes.length > NOTES_SHOWN ? [...notes.slice(0, NOTES_SHOWN - 2), 'more in the log', ...notes.slice(-1)] : notes;
  tell({
    level: verified ? 'information' : 'warning',
    text: [verdict, ...shown].map((note) => `${note.replace(/\.$/, '')}.`).join(' '),
    offers: verified ? [] : [{ title: 'Show Log', command: 'contextSurf.showLog' }],
  });
}

async function askApproval({ commands, approval }: Sentinel): Promise<string | undefined> {
  if (commands.length === 0) return undefined;
  const detail = commands.map(plainText).join('\n');
  const question = "Run the handoff's sentinel in a shell?";
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    'Check the Identity Only',
    RUN,
  );
  return orCancel(answer) === RUN ? approval : undefined;
}
