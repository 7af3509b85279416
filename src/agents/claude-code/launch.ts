import { type Launch, modelArgs } from '../launch';

export const CLAUDE_CODE_LAUNCH: Launch = {
  terminal: {
    program: 'claude',
    takesSessionId: true,
    args: ({ sessionId, title, model, prompt }) => [
      '--session-id',
      sessionId,
      '--name',
      title,
      ...modelArgs(model),
      prompt,
    ],
    homeVariables: (folder) => ({ CLAUDE_CONFIG_DIR: folder }),
  },
  panel: { extension: 'anthropic.claude-code', path: '/open', parameter: 'prompt' },
  manualClosing: () => 'End the source session with /exit, or close its tab.',
};
