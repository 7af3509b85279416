import { command, entry, onHandoff, onSession } from '../frame/menu-items';

const onTransfer = (word: string): string => `view == contextSurf.handoffs && viewItem =~ /^transfer .*${word}/`;

export const CONTRIBUTES = {
  commands: [
    command('resumeHandoff', 'Resume Handoff', '$(play)'),
    command('handOffNow', 'Hand Off Now', '$(arrow-right)'),
    command('verifyHandoff', 'Verify Handoff', '$(verified)'),
    command('copyHandoffPrompt', 'Copy Handoff Prompt', '$(copy)'),
    command('cancelTransfer', 'Cancel Transfer', '$(debug-stop)'),
    command('archiveSource', 'Archive Source Session', '$(archive)'),
    command('removeBackup', 'Remove Handoff Backup'),
  ],
  menus: {
    'view/item/context': [
      entry('handOffNow', onSession, '1_handoff@0'),
      entry('resumeHandoff', onHandoff('pending'), 'inline@1'),
      entry('resumeHandoff', onHandoff('pending'), '1_transfer@1'),
      entry('copyHandoffPrompt', onHandoff('pending'), '1_transfer@2'),
      entry('verifyHandoff', onHandoff('.*'), '1_transfer@3'),
      entry('cancelTransfer', onTransfer('underWay'), 'inline'),
      entry('archiveSource', onTransfer('archivable'), 'inline'),
      entry('removeBackup', onTransfer('backedUp'), '1_transfer'),
    ],
  },
};
