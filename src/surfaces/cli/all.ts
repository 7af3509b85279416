// Every command.
import { dispatch } from './dispatch';
import type { ActionGroups } from './parse';
import { openStdout } from './terminal';

const [first, second] = process.argv.slice(2);

/** Commands that run again and again load their own actions only. The whole table brings every library with it. */
async function actionsNeeded(): Promise<ActionGroups> {
  if (first === 'run' || first === 'filter') return { Mode: (await import('../../actions/output')).OUTPUT_ACTIONS };
  if (first === 'recall') return { Recall: (await import('../../actions/recall')).RECALL_ACTIONS };
  if (first === 'handoff' && second === 'list')
    return { Handoff: (await import('../../actions/handoff-list')).HANDOFF_LIST_ACTIONS };
  return (await import('../../actions/table')).ACTION_GROUPS;
}

openStdout();
// There is nowhere left to report this, and the exit code must stay the command's.
process.stderr.on('error', () => undefined);
void actionsNeeded().then((groups) => dispatch(groups, process.argv.slice(2)));
