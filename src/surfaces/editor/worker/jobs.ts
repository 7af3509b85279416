// The work that the extension host hands to a worker thread. Arguments and results are plain data.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { reviewsByItself } from '../../../actions/choose-model';
import { clearStage, playScene, setStage } from '../../../actions/demo-stage';
import type { Agent } from '../../../agents/agent';
import { AGENTS } from '../../../agents/list';
import { sessionExists } from '../../../agents/sessions';
import { currentSignals } from '../../../anchor/drift';
import { listRules, proposedTripwire } from '../../../anchor/edit';
import { rulesToShow, type ListedRule } from '../../../anchor/listed-rules';
import { intentFieldsToEdit } from '../../../anchor/read-anchor';
import { SurfError } from '../../../base/errors';
import { claimOnce, sessionJournal } from '../../../base/journal';
import {
  loadSettings,
  setOutsideEditor,
  SETTING_KEYS,
  settingsFor,
  writeUserSettings,
  type SettingKey,
  type SettingValues,
} from '../../../base/settings';
import { workspaceRoot } from '../../../base/workspace';
import { dismissStranded, strandedWork } from '../../../handoff/after-crash';
import { refreshCheckpointIfDue } from '../../../handoff/checkpoint';
import { describeAllHandoffs } from '../../../handoff/load';
import { faultInName, rememberCanaryName, standingCanary, suggestCanaryName } from '../../../health/canary';
import type { SessionView } from '../../../health/session-view';
import { agentsInReach, viewOfFile, workspaceSessions } from '../../../health/sessions';
import { diagnose } from '../../../install/doctor';
import {
  applyInstall,
  describeChanges,
  describeRemarks,
  installCommandLine,
  outcomeOf,
  planInstall,
  refreshInstalledCopy,
  type InstallPlan,
  type InstallRequest,
} from '../../../install/install';
import { modeGauges, modeReport } from '../../../mode/journal';
import { refreshLog } from '../../../mode/write-log';
import { describeTripwire, type Tripwire } from '../../../rules/rule';
import { redact } from '../../../secrets/redact';
import { installedRoutes, missingPrograms } from '../../../transfer/clients';
import { readTransfers, type Transfers } from '../../../transfer/journal';
import { endTransfer, markStarted, settleTransfers } from '../../../transfer/settle';
import { waitForTurnEnd } from '../../../transfer/source';
import {
  claimAutomaticHandoff,
  startTransfer,
  writeForTransfer,
  type Start,
  type StartRequest,
  type WrittenForTransfer,
} from '../../../transfer/start';
import { changesIfRecorded } from '../../../transfer/up-to-date';
import { sentinelOf } from '../../../transfer/verify';
import { sessionChoice, type SessionChoice } from '../display';
import type { ListedHandoff } from '../stores';
import { ACTION_JOBS } from './action-jobs';
import { nextOutline } from './anchor-rows';
import { editorHomes } from './chat-storage';
import { debugInformation } from './debug-information';
import { PAGE_JOBS } from './page-jobs';
import { RECALL_JOBS } from './recall-jobs';
import { currentJob } from './serve-jobs';

const CONSUMED_KEPT = 20;

export interface InstallOutcome {
  plans: {
    request: InstallRequest;
    agentName: string;
    hasChanges: boolean;
    changes: string;
    remarks: string[];
    outcome: string[];
    offersStatusLine: boolean;
  }[];
  /** Why the other requests cannot be carried out. */
  refusals: string[];
}

export interface ModeReading {
  key: string;
  on: boolean;
  gauges: [string, string][];
}

/** Besides the actions: what views, pickers and upkeep need. The extension host imports only the type of this table. */
export const JOBS = {
  ...ACTION_JOBS,
  ...PAGE_JOBS,
  ...RECALL_JOBS,

  'host.instructionFiles': instructionFiles,
  'host.mirrorSettings': mirrorSettings,
  'host.claimNotice': claimNotice,

  'sessions.agentsOutOfReach': agentsOutOfReach,
  'sessions.all': allSessions,

  'canary.rememberedName': (): string => loadSettings().settings['canary.name'],
  'canary.suggestName': suggestCanaryName,
  'canary.faultInName': faultInName,
  'canary.rememberName': rememberCanaryName,
  'canary.standingText': standingCanary,

  'handoffs.list': listAllHandoffs,
  'handoffs.reviewsByItself': reviewsByItself,
  'handoffs.checkpointIfDue': checkpointIfDue,
  'handoffs.stranded': strandedWork,
  'handoffs.dismissStranded': dismissStranded,

  'transfer.routes': installedRoutes,
  'transfer.missingPrograms': missingPrograms,
  'transfer.changes': changesIfRecorded,
  'transfer.read': readTransfers,
  'transfer.settle': (root: string, editorHome: string): Promise<Transfers> =>
    settleTransfers(root, { homes: editorHomes(editorHome) }),
  'transfer.write': async (transcript: string, root: string): Promise<WrittenForTransfer> =>
    writeForTransfer(await viewOfFile(transcript), root),
  'transfer.start': (request: StartRequest, editorHome: string): Promise<Start> =>
    startTransfer({ ...request, homes: editorHomes(editorHome) }, currentJob().signal),
  'transfer.wait': async (transcript: string): Promise<void> => {
    await waitForTurnEnd(transcript, currentJob().signal);
  },
  'transfer.markStarted': markStarted,
  'transfer.end': endTransfer,
  'transfer.claimAutomatic': claimAutomaticHandoff,
  'transfer.sentinel': sentinelOf,

  'anchor.nextOutline': nextOutline,
  'anchor.intentFields': intentFieldsToEdit,
  'signals.list': currentSignals,
  'rules.list': (view: SessionView): ListedRule[] => rulesToShow(listRules(view)),
  'rules.proposeTripwire'(view: SessionView, id: string): { tripwire: Tripwire; watches: string } {
    const tripwire = proposedTripwire(view, id);
    return { tripwire, watches: describeTripwire(tripwire) };
  },

  'connect.plan': (requests: InstallRequest[]): InstallOutcome => planEach(requests, planInstall),
  'connect.apply': (requests: InstallRequest[]): InstallOutcome => planEach(requests, applyInstall),
  'connect.diagnose': diagnose,
  'connect.installCommandLine': installCommandLine,
  'connect.refreshCopy': refreshInstalledCopy,

  'mode.keepLog': keepLog,
  'mode.readings': modeReadings,

  'welcome.debugInformation': debugInformation,
  'demo.setStage': setStage,
  'demo.playScene': playScene,
  'demo.clearStage': clearStage,
};

/** One agent's broken settings do not keep the others from being connected. */
function planEach(requests: InstallRequest[], run: (request: InstallRequest) => InstallPlan): InstallOutcome {
  const outcome: InstallOutcome = { plans: [], refusals: [] };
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
        // A preview of changes says nothing yet about how they will work.
        outcome: run === applyInstall || plan.changes.length === 0 ? outcomeOf(request, null).text.split('\n') : [],
        offersStatusLine: plan.offersStatusLine,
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

/**
 * Copies the editor's user settings. One that it no longer has is removed, unless something else has changed it since.
 * One that was set outside holds until it is changed in the editor. Returns those that were replaced so.
 */
function mirrorSettings(now: SettingValues, mirroredBefore: SettingValues): SettingKey[] {
  const { settings: saved, origins } = loadSettings();
  const outside = setOutsideEditor();
  const spared = outside.filter((key) => !(key in now) || isDeepStrictEqual(now[key], mirroredBefore[key]));
  const changed = SETTING_KEYS.filter(
    (key) => !spared.includes(key) && (key in now || isDeepStrictEqual(saved[key], mirroredBefore[key])),
  );
  writeUserSettings(Object.fromEntries(changed.map((key) => [key, now[key]])), spared);
  return changed.filter((key) => outside.includes(key) && origins[key] && !isDeepStrictEqual(saved[key], now[key]));
}

function claimNotice(subject: string, name: string): boolean {
  return claimOnce(sessionJournal(subject), `editor notice: ${name}`);
}

/** Each agent's main instruction file, those that exist first. */
function instructionFiles(root: string): { name: string; readers: string[]; exists: boolean }[] {
  const mainFileOf = ({ instructions }: Agent): string => instructions.mainFile;
  const files = [...new Set(AGENTS.map(mainFileOf))].map((name) => ({
    name,
    readers: AGENTS.filter((agent) => mainFileOf(agent) === name).map((agent) => agent.name),
    exists: existsSync(join(root, name)),
  }));
  return files.sort((first, second) => Number(second.exists) - Number(first.exists));
}

function listAllHandoffs(roots: string[], mayWrite: boolean): { handoffs: ListedHandoff[]; problems: string[] } {
  const { handoffs, problems } = describeAllHandoffs(roots, { all: true, mayWrite });
  const all = handoffs.sort((first, second) => second.createdAt - first.createdAt);
  const older = new Set(all.filter(({ state }) => state !== 'pending').slice(CONSUMED_KEPT));
  return { handoffs: all.filter((handoff) => !older.has(handoff)), problems };
}

function checkpointIfDue(view: SessionView): void {
  // A checkpoint that outlives its transcript is offered as crashed work, so a deleted session gets none.
  if (sessionExists(view.file)) refreshCheckpointIfDue(view, settingsFor(view.root).settings);
}

function keepLog(view: SessionView): void {
  if (view.root === null || !sessionExists(view.file)) return;
  // The window may be open on a subfolder, while the hook and the command line go by the checkout.
  const root = workspaceRoot(view.root);
  refreshLog(root, view, settingsFor(root).settings);
}

function modeReadings(sessions: Pick<SessionView, 'key' | 'root'>[]): ModeReading[] {
  return sessions.map((session) => {
    const report = modeReport(session);
    return { key: session.key, on: report.on, gauges: modeGauges(report) };
  });
}

async function allSessions(roots: string[], editorHome: string): Promise<SessionChoice[]> {
  const job = currentJob();
  const onProgress = (done: number, total: number): void => job.report({ fraction: done / total });
  const options = { limit: Infinity, homes: editorHomes(editorHome), signal: job.signal, onProgress };
  return (await workspaceSessions(roots, options)).views.map(sessionChoice);
}

function agentsOutOfReach(): string[] {
  return agentsInReach().flatMap(({ agentName, found }) => (found.length === 0 ? [agentName] : []));
}
