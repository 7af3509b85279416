import { viewOfFile } from '../../../health/sessions';
import { archiveSource, type Archival, type ArchiveRequest } from '../../../transfer/archive';
import { installedRoutes } from '../../../transfer/clients';
import { readTransfers, type Transfers } from '../../../transfer/journal';
import { cancelTransfer, endTransfer, markStarted, settleTransfers } from '../../../transfer/settle';
import { waitForTurnEnd } from '../../../transfer/source';
import {
  claimAutomaticHandoff,
  removeBackup,
  startTransfer,
  writeForTransfer,
  type Start,
  type StartRequest,
  type WrittenForTransfer,
} from '../../../transfer/start';
import { sentinelOf, verifyHandoff, type Verification } from '../../../transfer/verify';
import { currentJob } from '../worker/current-job';
import { editorHomes } from '../worker/editor-homes';

export const TRANSFER_JOBS = {
  'transfer.routes': installedRoutes,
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
  'transfer.cancel': cancelTransfer,
  'transfer.claimAutomatic': claimAutomaticHandoff,
  'transfer.sentinel': sentinelOf,
  'transfer.verify': (file: string, cwd: string, approval?: string): Promise<Verification> =>
    verifyHandoff({ file, cwd, approval }, currentJob().signal),
  'transfer.archive': (request: ArchiveRequest): Promise<Archival> => archiveSource(request, currentJob().signal),
  'transfer.removeBackup': removeBackup,
};
