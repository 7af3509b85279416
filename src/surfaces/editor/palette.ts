// Which commands are offered when: the few of the command palette, and the rest in More Actions.
// A command that is in neither is about one row, and stands in that row's menu.

/** What holds at the moment. Each is the context key `contextSurf.<fact>` too. */
export const FACTS = [
  'canWrite',
  'hasSession',
  'hasSeveralSessions',
  'hasPinnedSession',
  'hasCompacted',
  'isOffTrack',
  'hasHandoff',
  'hasWaitingHandoff',
] as const;

export type Fact = (typeof FACTS)[number];

type Condition = `${'' | '!'}${Fact | 'demoIsOn'}`;

/** The palette's commands, each with all that must hold for it. The editor adds one for each view. */
export const PALETTE: Record<string, Condition[]> = {
  showTimeline: ['hasSession'],
  handOffNow: ['hasSession', 'canWrite'],
  writeHandoff: ['hasSession', 'canWrite'],
  resumeHandoff: ['hasWaitingHandoff', 'canWrite'],
  checkpoint: ['hasSession', 'canWrite', '!hasWaitingHandoff'],
  recover: ['isOffTrack'],
  installCanary: ['canWrite', '!isOffTrack'],
  recall: ['hasSession'],
  showInsights: ['hasSession'],
  toggleContextMode: ['!hasSession', 'canWrite'],
  connectAgents: ['canWrite'],
  doctor: ['!hasSession'],
  openWalkthrough: ['!hasSession'],
  startDemo: ['!demoIsOn'],
  endDemo: ['demoIsOn'],
  showMoreActions: [],
};

export function paletteWhen(name: string): string {
  const keys = PALETTE[name]?.map((condition) => condition.replace(/^!?/, '$&contextSurf.'));
  return keys ? keys.join(' && ') || 'true' : 'false';
}

type Entry = [name: string, explanation: string, ...needs: Fact[]];

interface Group {
  title: string;
  /** Its commands take a session's key. */
  isOfSession: boolean;
  entries: Entry[];
}

const CHANGES_SESSION = ['hasSession', 'canWrite'] as const;

export const MORE_ACTIONS: Group[] = [
  {
    title: 'Session',
    isOfSession: true,
    entries: [
      ['showTimeline', 'How the session is, why, and what to do.', 'hasSession'],
      ['recover', 'Mend a session that has gone astray, step by step.', 'isOffTrack'],
      ['whatWasLost', 'What was left out when the agent replaced its history with a summary.', 'hasCompacted'],
      ['recall', 'Find an earlier decision, command or error.', 'hasSession'],
      ['finishSession', 'List the open plan items, and the tests that failed or are out of date.', 'hasSession'],
      ['reportDrift', 'Note that the agent contradicts itself, forgets or strays.', ...CHANGES_SESSION],
      [
        'dismissReminder',
        'A connected agent is reminded of your rules after a compaction. This stops that.',
        'hasCompacted',
        'canWrite',
      ],
      ['openTranscript', "The agent's own file of the session.", 'hasSession'],
      ['pinSession', 'Keep one session in the status bar. Commands then act on it.', 'hasSeveralSessions'],
      ['unpinSession', 'Follow the latest session again.', 'hasPinnedSession'],
    ],
  },
  {
    title: 'Move to a fresh session',
    isOfSession: true,
    entries: [
      ['handOffNow', 'Write a note of the task, rules and work, and start a fresh session on it.', ...CHANGES_SESSION],
      [
        'writeHandoff',
        'Write a note of the task, rules and work, for a fresh session to use later.',
        ...CHANGES_SESSION,
      ],
      ['writeHandoffWithNotes', 'Write a handoff, with your own remarks and the next step.', 'canWrite'],
      ['checkpoint', 'Save where the work stands in case the session dies, and carry on in it.', ...CHANGES_SESSION],
    ],
  },
  {
    title: 'Task and rules',
    isOfSession: true,
    entries: [
      ['showAnchor', 'What the agent was asked to do, and the rules that you gave it.', 'hasSession'],
      ['addRule', 'A rule that is kept through compactions and handoffs.', ...CHANGES_SESSION],
      ['setTripwire', 'Be warned of an edit or a command that one of your rules forbids.', ...CHANGES_SESSION],
      ['setTask', 'Correct what Context Surf takes for the job in hand.', ...CHANGES_SESSION],
      ['setIntent', 'Say what is true when the work is done, and how to get there.', 'canWrite'],
      ['choosePlan', "Pick the file that lists the work's steps.", ...CHANGES_SESSION],
      ['addScopeNote', 'Note what now belongs to the task, or no longer does.', ...CHANGES_SESSION],
      ['copyRecital', 'A line with the rules, to send to an agent that forgets them.', 'hasSession'],
      ['copyAnchor', 'The task, plan and rules as a message, for an agent that has lost its way.', 'hasSession'],
      ['checkAnchor', 'See what the task, plan and rules say of a proposed next step.', 'hasSession'],
      ['checkQuotation', 'See whether words that the agent quotes are really yours, or in the plan.', 'hasSession'],
    ],
  },
  {
    title: 'Handoffs',
    isOfSession: false,
    entries: [
      ['resumeHandoff', 'Start a fresh session from a waiting handoff.', 'hasWaitingHandoff', 'canWrite'],
      ['copyHandoffPrompt', 'The text to send to a session that you start yourself.', 'hasWaitingHandoff', 'canWrite'],
      ['tightenHandoff', 'Have a model read the session and correct its handoff.', 'hasWaitingHandoff', 'canWrite'],
      ['verifyHandoff', 'See whether the workspace still matches a handoff.', 'hasHandoff', 'canWrite'],
      ['validateHandoff', 'Look for gaps and secrets in the open Markdown file, or in a waiting handoff.'],
      ['wrapHandoff', "Turn the open file, such as another tool's notes, into a handoff.", 'canWrite'],
    ],
  },
  {
    title: 'Canary and Context Mode',
    isOfSession: true,
    entries: [
      ['installCanary', 'The agent starts each reply with your name, and you hear when it forgets.', 'canWrite'],
      ['toggleContextMode', 'Shorten command output, and keep a log to carry on from after a clear.', 'canWrite'],
    ],
  },
  {
    title: 'Workspace',
    isOfSession: false,
    entries: [
      ['showInsights', 'What fills the contexts here, and how often sessions compact.', 'hasSession'],
      ['resumeFromLog', "Where the work stood by Context Mode's log, as a message for the agent."],
      ['addModeInstructions', 'Tell every agent of Context Mode, in CLAUDE.md or AGENTS.md.', 'canWrite'],
      ['removeModeInstructions', "Take Context Mode's lines out of CLAUDE.md or AGENTS.md.", 'canWrite'],
      ['removeStandingCanary', 'Stop asking every session to start its replies with your name.', 'canWrite'],
    ],
  },
  {
    title: 'Setup and help',
    isOfSession: false,
    entries: [
      ['connectAgents', 'Let agents hear of their own state and rules. You see every change first.', 'canWrite'],
      ['disconnectAgents', "Take Context Surf out of the agents' settings.", 'canWrite'],
      ['doctor', 'Which agents are found and connected, and how to mend what is wrong.'],
      ['showPlugin', 'Connect an agent through its own plugin manager instead.', 'canWrite'],
      ['installCommandLine', 'Use Context Surf from a terminal.', 'canWrite'],
      ['removeCommandLine', 'Undo the installation of the command line.', 'canWrite'],
      ['startDemo', 'Watch a recorded session. It needs no agent.'],
      ['openWalkthrough', 'A short tour.'],
      ['openManual', 'The README and the manual, with their pictures.'],
      ['refresh', 'Look for sessions and handoffs now.'],
      ['showLog', "The extension's own errors."],
      ['copyDebugInformation', 'Versions and settings for a bug report, without your prompts.'],
    ],
  },
];
