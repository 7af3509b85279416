const category = 'Context Surf';

export const CONTRIBUTES = {
  commands: [
    { command: 'contextSurf.toggleContextMode', title: 'Toggle Context Mode', category },
    { command: 'contextSurf.resumeFromLog', title: 'Resume from Session Log', category },
    { command: 'contextSurf.addModeInstructions', title: 'Add Context Mode Instructions', category },
    { command: 'contextSurf.removeModeInstructions', title: 'Remove Context Mode Instructions', category },
  ],
};
