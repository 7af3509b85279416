import { type Launch, modelArgs } from '../launch';

export const COPILOT_LAUNCH: Launch = {
  terminal: {
    program: 'copilot',
    takesSessionId: true,
    args: ({ sessionId, title, model, prompt }) => [
      '--session-id',
      sessionId,
      '--name',
      // It refuses a name with a double quote.
      title.replaceAll('"', "'"),
      ...modelArgs(model),
      '-i',
      prompt,
    ],
    homeVariables: (folder) => ({ COPILOT_HOME: folder }),
  },
  manualClosing: () => 'End the source session with /exit.',
};
