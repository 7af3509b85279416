const category = 'Context Surf';
const onSession = 'view == contextSurf.sessions && viewItem =~ /^session/';

export const CONTRIBUTES = {
  views: { contextSurf: [{ id: 'contextSurf.sessions', name: 'Sessions', icon: 'media/sidebar.svg', order: 10 }] },
  viewsWelcome: [
    {
      view: 'contextSurf.sessions',
      when: 'workspaceFolderCount == 0',
      contents: 'Open a folder to see the agent sessions that work in it.\n[Open Folder](command:vscode.openFolder)',
    },
    {
      view: 'contextSurf.sessions',
      when: 'workspaceFolderCount > 0',
      contents:
        'No agent session in this workspace yet. Start Claude Code, Codex, Copilot or Gemini CLI here, and it appears by itself.',
    },
    {
      view: 'contextSurf.sessions',
      when: 'workspaceFolderCount > 0 && remoteName && !isWeb',
      contents:
        'Context Surf runs beside this remote workspace. An agent that runs on your own machine, as Copilot Chat does, keeps its files there, out of reach.',
    },
  ],
  commands: [
    { command: 'contextSurf.pinSession', title: 'Pin Session', category, icon: '$(pin)' },
    { command: 'contextSurf.unpinSession', title: 'Unpin Session', category, icon: '$(pinned)' },
    { command: 'contextSurf.openTranscript', title: 'Open Transcript', category },
  ],
  menus: {
    'view/title': [{ command: 'contextSurf.refresh', when: 'view == contextSurf.sessions', group: 'navigation@9' }],
    'view/item/context': [
      { command: 'contextSurf.pinSession', when: `${onSession} && !(viewItem =~ /pinned/)`, group: 'inline@9' },
      { command: 'contextSurf.unpinSession', when: `${onSession} && viewItem =~ /pinned/`, group: 'inline@9' },
      { command: 'contextSurf.openTranscript', when: onSession, group: '9_files' },
    ],
  },
};
