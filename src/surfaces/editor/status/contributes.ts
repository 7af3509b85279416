export const CONTRIBUTES = {
  commands: [{ command: 'contextSurf.showMenu', title: 'Show Session Actions', category: 'Context Surf' }],
};
