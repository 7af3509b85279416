import { command, entry, onHandoff, onSession } from '../frame/menu-items';

const inView = 'view == contextSurf.handoffs';

export const CONTRIBUTES = {
  views: {
    contextSurf: [{ id: 'contextSurf.handoffs', name: 'Pending Handoffs', icon: 'media/sidebar.svg', order: 20 }],
  },
  viewsWelcome: [
    {
      view: 'contextSurf.handoffs',
      contents: "No handoff is waiting. A handoff saves a session's state for a fresh one.",
    },
    {
      view: 'contextSurf.handoffs',
      when: 'workspaceFolderCount > 0 && isWorkspaceTrusted',
      contents: '[Write Handoff](command:contextSurf.writeHandoff)',
    },
  ],
  commands: [
    command('writeHandoff', 'Write Handoff', '$(export)'),
    command('writeHandoffWithNotes', 'Write Handoff with Notes…'),
    command('checkpoint', 'Checkpoint', '$(save)'),
    command('markConsumed', 'Mark Consumed', '$(check)'),
    command('markPending', 'Mark Pending', '$(discard)'),
    command('validateHandoff', 'Validate Handoff', '$(checklist)'),
    command('wrapHandoff', 'Wrap as Handoff Packet'),
    command('tightenHandoff', 'Tighten Handoff with a Language Model'),
    command('dismissStranded', 'Dismiss', '$(close)'),
  ],
  menus: {
    commandPalette: [entry('dismissStranded', 'false')],
    'view/item/context': [
      entry('writeHandoff', onSession, 'inline@1'),
      entry('writeHandoff', onSession, '1_handoff@1'),
      entry('writeHandoffWithNotes', onSession, '1_handoff@2'),
      entry('checkpoint', onSession, '1_handoff@3'),
      entry('markConsumed', onHandoff('pending'), 'inline@8'),
      entry('markPending', onHandoff('consumed'), 'inline@8'),
      entry('validateHandoff', onHandoff('.*'), '2_review@1'),
      entry('wrapHandoff', onHandoff('.*foreign'), '2_review@2'),
      entry('tightenHandoff', onHandoff('pending ours'), '2_review@3'),
      entry('dismissStranded', `${inView} && viewItem == stranded`, 'inline'),
    ],
  },
};
