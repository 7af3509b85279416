const category = 'Context Surf';
const inSessions = 'view == contextSurf.sessions';

export const CONTRIBUTES = {
  commands: [
    { command: 'contextSurf.showTimeline', title: 'Show Timeline', category, icon: '$(graph-line)' },
    { command: 'contextSurf.showInsights', title: 'Show Insights', category, icon: '$(graph)' },
  ],
  menus: {
    'view/title': [{ command: 'contextSurf.showInsights', when: inSessions, group: 'navigation@5' }],
    'view/item/context': [
      { command: 'contextSurf.showTimeline', when: `${inSessions} && viewItem =~ /^session/`, group: 'inline@1' },
    ],
  },
};
