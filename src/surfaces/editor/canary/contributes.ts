const category = 'Context Surf';

export const CONTRIBUTES = {
  commands: [
    { command: 'contextSurf.installCanary', title: 'Install Canary', category },
    { command: 'contextSurf.removeStandingCanary', title: 'Remove Standing Canary', category },
  ],
  menus: {
    'view/item/context': [
      {
        command: 'contextSurf.installCanary',
        when: 'view == contextSurf.sessions && viewItem =~ /^session/',
        group: '2_session',
      },
    ],
  },
};
