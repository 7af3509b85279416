import { SurfError } from '../../../base/errors';
import { describeDiagnosis, diagnose, type Diagnosis } from '../../../install/doctor';
import {
  applyInstall,
  describeChanges,
  describeRemarks,
  installCommandLine,
  planInstall,
  refreshInstalledCopy,
  type InstallPlan,
  type InstallRequest,
} from '../../../install/install';
import { redact } from '../../../secrets/redact';
import { dismissReminder } from '../../../transfer/reminder';

export interface Outcome {
  plans: { request: InstallRequest; agentName: string; hasChanges: boolean; changes: string; remarks: string[] }[];
  /** Why the other requests cannot be carried out. */
  refusals: string[];
}

/** One agent's broken settings do not keep the others from being connected. */
function forEach(requests: InstallRequest[], run: (request: InstallRequest) => InstallPlan): Outcome {
  const outcome: Outcome = { plans: [], refusals: [] };
  const listed = new Set<string>();
  for (const request of requests) {
    try {
      const plan = run(request);
      // Each agent's plan holds the copy of our bundles, which they share.
      const own = plan.changes.filter((change) => !listed.has(identityOf(change)));
      for (const change of own) listed.add(identityOf(change));
      outcome.plans.push({
        request,
        agentName: plan.agentName,
        hasChanges: plan.changes.length > 0,
        changes: describeChanges(own.length > 0 ? { ...plan, changes: own } : plan),
        remarks: describeRemarks(plan).split('\n').filter(Boolean),
      });
    } catch (error) {
      if (!(error instanceof SurfError)) throw error;
      outcome.refusals.push(redact(error.message));
    }
  }
  return outcome;
}

function identityOf({ file, items }: InstallPlan['changes'][number]): string {
  return [file, ...items].join('\n');
}

export const CONNECT_JOBS = {
  'connect.plan': (requests: InstallRequest[]): Outcome => forEach(requests, planInstall),
  'connect.apply': (requests: InstallRequest[]): Outcome => forEach(requests, applyInstall),
  'connect.diagnose'(source: string, root: string | null): Diagnosis & { text: string } {
    const diagnosis = diagnose(source, root);
    return { ...diagnosis, text: describeDiagnosis(diagnosis, Date.now()) };
  },
  'connect.dismissReminder': dismissReminder,
  'connect.installCommandLine': installCommandLine,
  'connect.refreshCopy': refreshInstalledCopy,
};
