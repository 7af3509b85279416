import { viewOfFile } from '../../actions/choose-session';
import { type Archival, type ArchiveRequest, archiveSource } from '../../actions/transfer/archive';
import { claimAutomaticHandoff } from '../../actions/transfer/automatic';
import { removeBackup } from '../../actions/transfer/backup';
import { installedRoutes } from '../../actions/transfer/clients';
import { writeForTransfer, type WrittenForTransfer } from '../../actions/transfer/now';
import { readTransfers, type Transfers } from '../../actions/transfer/records';
import { cancelTransfer, endTransfer, markStarted, settleTransfers } from '../../actions/transfer/settle';
import { waitForTurnEnd } from '../../actions/transfer/source';
import { type Start, type StartRequest, startTransfer } from '../../actions/transfer/start';
import { sentinelOf, type Verification, verifyHandoff } from '../../actions/transfer/verify';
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
