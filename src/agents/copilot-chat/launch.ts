import type { Launch } from '../launch';

export const COPILOT_CHAT_LAUNCH: Launch = {
  chat: true,
  manualClosing: () => "Archive the source in the Chat view's list of sessions.",
};
