import { type Launch, modelArgs } from '../launch';

export const CODEX_LAUNCH: Launch = {
  terminal: {
    program: 'codex',
    args: ({ isInteractive, model, prompt }) => [...(isInteractive ? [] : ['exec']), ...modelArgs(model), prompt],
    homeVariables: (folder) => ({ CODEX_HOME: folder }),
  },
  threads: {
    serverArgs: ['app-server'],
    openArgs: (threadId, { model, prompt }) => ['resume', ...modelArgs(model), threadId, prompt],
    openCommand: (threadId) => `codex resume ${threadId}`,
    archiveArgs: (threadId) => ['archive', '--remote', 'unix://', threadId],
    view: { extension: 'openai.chatgpt', path: (threadId) => `/local/${threadId}` },
  },
  manualClosing: (threadId) =>
    `Archive the source where it is open, or close it there and run: codex archive ${threadId}`,
};
