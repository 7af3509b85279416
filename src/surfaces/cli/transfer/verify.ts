import { sentinelOf, verifyHandoff, type Sentinel } from '../../../transfer/verify';
import type { Call } from '../call';
import { canAsk, confirm } from '../confirm';
import { interruptible } from './interruptible';

export async function verify(call: Call): Promise<number> {
  const [file = ''] = call.arguments;
  const approval = call.text('approve') ?? (canAsk() ? await askApproval(sentinelOf(file)) : undefined);
  const verification = await interruptible((signal) => verifyHandoff({ file, cwd: process.cwd(), approval }, signal));
  const { verdict, notes, sentinel } = verification;
  const isUnrun = sentinel.results.length < sentinel.commands.length;
  const lines = [
    ...notes,
    ...sentinel.results.flatMap(({ tail }) => (tail ? tail.split('\n').map((line) => `  | ${line}`) : [])),
    ...(isUnrun ? [...listed(sentinel), `To run it, add --approve ${sentinel.approval}`] : []),
  ];
  call.answer(verification, [verdict, ...lines].join('\n  '));
  return verification.verified ? 0 : 1;
}

function listed({ commands }: Sentinel): string[] {
  return commands.map((command) => `  $ ${command}`);
}

async function askApproval(sentinel: Sentinel): Promise<string | undefined> {
  const question = ["The handoff's sentinel:", ...listed(sentinel), 'Run it in a shell?'].join('\n');
  return sentinel.commands.length > 0 && (await confirm(question)) ? sentinel.approval : undefined;
}
