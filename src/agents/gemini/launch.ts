import { resolvePath } from '../../base/paths';
import { modelArgs, type Launch } from '../launch';

export const GEMINI_LAUNCH: Launch = {
  terminal: {
    program: 'gemini',
    // It gets no id, because it starts a second session once a folder is trusted. It refuses `-i` without a terminal.
    args: ({ isInteractive, model, prompt }) => [...modelArgs(model), isInteractive ? '-i' : '-p', prompt],
    // The variable names the folder that holds `.gemini`.
    homeVariables: (folder) => ({ GEMINI_CLI_HOME: resolvePath(folder, '..') }),
  },
  manualClosing: () => 'End the source session with /quit.',
};
