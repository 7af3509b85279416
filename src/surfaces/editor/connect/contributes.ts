const category = 'Context Surf';

export const CONTRIBUTES = {
  commands: [
    { command: 'contextSurf.connectAgents', title: 'Connect Agents', category },
    { command: 'contextSurf.disconnectAgents', title: 'Disconnect Agents', category },
    { command: 'contextSurf.doctor', title: 'Doctor', category },
    { command: 'contextSurf.dismissReminder', title: 'Dismiss Reminder', category },
    { command: 'contextSurf.installCommandLine', title: "Install the 'surf' Command", category },
    { command: 'contextSurf.removeCommandLine', title: "Remove the 'surf' Command from Terminals", category },
  ],
  menus: {
    'view/title': [
      { command: 'contextSurf.connectAgents', when: 'view == contextSurf.sessions', group: '5_connect@1' },
      { command: 'contextSurf.doctor', when: 'view == contextSurf.sessions', group: '5_connect@2' },
    ],
  },
};
