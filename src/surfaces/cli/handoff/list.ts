import { displayPath } from '../../../base/paths';
import { describeAge } from '../../../base/time';
import { describeHandoffs, type HandoffSummary } from '../../../handoff/load';
import { settleTransfers } from '../../../transfer/settle';
import { warn, type Call } from '../call';
import { rootOf } from '../session-choice';

export async function list(call: Call): Promise<void> {
  for (const problem of (await settleTransfers(rootOf())).problems) warn(problem);
  const all = call.flag('all');
  const handoffs = describeHandoffs(rootOf(), { all });
  call.answer({ handoffs }, handoffs.map(describe).join('\n') || `No ${all ? '' : 'pending '}handoffs.`);
}

function describe({ path, task, createdAt, agentName, valid, problems, consumed }: HandoffSummary): string {
  const facts = [
    describeAge(createdAt, Date.now()),
    agentName,
    consumed && 'consumed',
    valid ? 'valid' : `not valid: ${problems[0]}`,
  ];
  return [displayPath(process.cwd(), path), task, facts.filter(Boolean).join(' · ')].join('\n  ');
}
