// Every command.
import type { SessionView } from '../../health/session-view';
import type { SharedWork } from '../../recall/digests';
import { dispatch } from './dispatch';
import type { ActionGroups } from './parse';
import { openStdout } from './terminal';
import { commandWords } from './words';

const [first, second] = commandWords();

/** Commands that run again and again load their own actions only. The whole table brings every library with it. */
async function actionsNeeded(): Promise<ActionGroups> {
  if (first === 'run' || first === 'filter') return { Mode: (await import('../../actions/output')).OUTPUT_ACTIONS };
  if (first === 'recall') return { Recall: (await import('../../actions/recall')).RECALL_ACTIONS };
  if (first === 'handoff' && second === 'list')
    return { Handoff: (await import('../../actions/handoff-list')).HANDOFF_LIST_ACTIONS };
  return (await import('../../actions/table')).ACTION_GROUPS;
}

/** Without a hook or the editor, a command is the first to see that a session began by reading a handoff. */
async function withInheritance(view: SessionView): Promise<SessionView> {
  return view.session.opened ? (await import('../../transfer/opened')).withOpenedHandoff(view) : view;
}

/** The first search of a whole history starts this bundle in other threads too, each to read a share of the sessions. */
const threads = first === 'recall' ? process.getBuiltinModule('node:worker_threads') : undefined;
if (threads && !threads.isMainThread) {
  void import('../../recall/digests').then(({ helpWith }) => helpWith(threads.workerData as SharedWork));
} else {
  openStdout();
  // There is nowhere left to report this, and the exit code must stay the command's.
  process.stderr.on('error', () => undefined);
  void actionsNeeded().then((groups) => dispatch(groups, commandWords(), withInheritance));
}
