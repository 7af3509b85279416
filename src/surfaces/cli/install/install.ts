import { SurfError, UsageError } from '../../../base/errors';
import { workspaceRoot } from '../../../base/workspace';
import {
  applyInstall,
  describeChanges,
  describeRemarks,
  planInstall,
  type InstallRequest,
} from '../../../install/install';
import { say, type Call } from '../call';
import { canAsk, confirm } from '../confirm';
import { PACKAGE_FOLDER } from './package-folder';

export const runInstall = (call: Call): Promise<void> => change(call, 'install');
export const runUninstall = (call: Call): Promise<void> => change(call, 'uninstall');

async function change(call: Call, direction: InstallRequest['direction']): Promise<void> {
  const project = call.flag('project') ? workspaceRoot(process.cwd()) : undefined;
  const request = { direction, agent: call.arguments[0] ?? '', project, source: PACKAGE_FOLDER };
  const plan = planInstall(request);
  if (!call.flag('json')) say(describeChanges(plan));

  const applies = plan.changes.length > 0 && !call.flag('dry-run');
  if (applies && !call.flag('yes')) {
    if (!canAsk() || call.flag('json')) throw new UsageError('Nothing was changed. Add --yes to make these changes.');
    if (!(await confirm('Make these changes?'))) throw new SurfError('Nothing was changed.');
  }
  const result = applies ? applyInstall(request) : plan;
  const done = `${plan.agentName} is ${direction === 'install' ? 'connected' : 'disconnected'}.`;
  const outcome = applies ? done : plan.changes.length > 0 && 'This was a dry run: nothing was changed.';
  const text = [outcome, describeRemarks(result)].filter(Boolean).join('\n');
  if (text || call.flag('json')) call.answer({ ...result, applied: applies }, `\n${text}`);
}
