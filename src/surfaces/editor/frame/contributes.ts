export const CONTRIBUTES = {
  viewsContainers: { activitybar: [{ id: 'contextSurf', title: 'Context Surf', icon: 'media/sidebar.svg' }] },
  commands: [
    { command: 'contextSurf.refresh', title: 'Refresh', category: 'Context Surf', icon: '$(refresh)' },
    { command: 'contextSurf.showLog', title: 'Show Log', category: 'Context Surf' },
  ],
};
