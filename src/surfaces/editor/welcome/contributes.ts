const category = 'Context Surf';

const step = (id: string, title: string, text: string, button: string, command: string): object => ({
  id,
  title,
  description: `${text}\n[${button}](command:contextSurf.${command})`,
  media: { markdown: `media/walkthrough/${id}.md` },
  completionEvents: [`onCommand:contextSurf.${command}`],
});

export const CONTRIBUTES = {
  commands: [
    { command: 'contextSurf.openWalkthrough', title: 'Get Started', category },
    { command: 'contextSurf.startDemo', title: 'Start Demo', category },
    { command: 'contextSurf.endDemo', title: 'End Demo', category },
    { command: 'contextSurf.copyDebugInformation', title: 'Copy Debug Information', category },
  ],
  menus: {
    commandPalette: [{ command: 'contextSurf.endDemo', when: 'contextSurf.demoIsOn' }],
    'view/title': ['openWalkthrough', 'copyDebugInformation'].map((name) => ({
      command: `contextSurf.${name}`,
      when: 'view == contextSurf.sessions',
      group: '9_help',
    })),
  },
  viewsWelcome: [
    {
      view: 'contextSurf.sessions',
      contents:
        'No agent at hand? Watch a recorded session, or [take the tour](command:contextSurf.openWalkthrough).\n[Start Demo](command:contextSurf.startDemo)',
    },
  ],
  walkthroughs: [
    {
      id: 'start',
      title: 'Get Started with Context Surf',
      description: "Hand an agent's work over before its session wears thin.",
      steps: [
        step(
          'demo',
          'Watch a session wear thin',
          'A recorded session plays in 15 seconds. It needs no agent, and leaves your workspace alone.',
          'Start Demo',
          'startDemo',
        ),
        step(
          'status',
          'Read your own sessions',
          'Work with your agent in this folder as usual. Its session appears in the status bar by itself.',
          'Show Sessions',
          'sessions.focus',
        ),
        step(
          'handoff',
          'Hand the work over',
          'One command saves what a fresh session needs, from the transcript and git.',
          'Write Handoff',
          'writeHandoff',
        ),
        step(
          'canary',
          'Add a canary, if you like',
          'One line at the top of each reply shows whether the agent still holds your instructions.',
          'Install Canary',
          'installCanary',
        ),
        step(
          'connect',
          'Connect agents, if you like',
          'Hooks and tools let the agent itself hear of its state. You see every change first.',
          'Connect Agents',
          'connectAgents',
        ),
        step(
          'insights',
          'Look back',
          "See how this workspace's sessions ended, and what lay behind the handoffs.",
          'Show Insights',
          'showInsights',
        ),
      ],
    },
  ],
};
