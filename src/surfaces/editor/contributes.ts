// The `contributes` of package.json, but for the settings. `npm run manifest` writes it there.
import { ACTIONS } from '../../actions/table';
import { inputSchemaOf, TOOLS } from '../../actions/tools';
import { AGENTS } from '../../agents/list';
import { paletteWhen } from './palette';

export const PARTICIPANT = 'contextSurf.surf';

type Command = [name: string, title: string, icon?: string];

// The commands that are no action of the table.
// A command about a session takes its key or its row. One about a rule or a signal takes that one's id after the key.
const OWN_COMMANDS: Command[] = [
  ['showAnchor', 'Show Task and Rules'],
  ['switchAnchor', 'Switch Session', 'arrow-swap'],
  ['removeTripwire', 'Stop Watching Rule'],
  ['connectAgents', 'Connect Agents'],
  ['disconnectAgents', 'Disconnect Agents'],
  ['installCommandLine', "Install the 'surf' Command"],
  ['removeCommandLine', "Remove the 'surf' Command from Terminals"],
  ['refresh', 'Refresh', 'refresh'],
  ['showLog', 'Show Log'],
  ['writeHandoffWithNotes', 'Write Handoff with Notes…'],
  ['markPending', 'Mark as Waiting', 'discard'],
  ['tightenHandoff', 'Review Handoff with a Model'],
  ['dismissStranded', 'Dismiss', 'close'],
  ['addModeInstructions', 'Add Context Mode Instructions'],
  ['removeModeInstructions', 'Remove Context Mode Instructions'],
  ['pinSession', 'Pin Session', 'pin'],
  ['unpinSession', 'Unpin Session', 'pinned'],
  ['openTranscript', 'Open Transcript'],
  ['showMenu', 'Show Session Actions'],
  ['showMoreActions', 'More Actions…', 'ellipsis'],
  ['showTimeline', 'Show Session', 'graph-line'],
  ['resumeHandoff', 'Resume Handoff', 'play'],
  ['handOffNow', 'Hand Off Now', 'arrow-right'],
  ['copyHandoffPrompt', 'Copy Handoff Prompt', 'copy'],
  ['openWalkthrough', 'Get Started'],
  ['openManual', 'Open Manual'],
  ['startDemo', 'Start Demo'],
  ['endDemo', 'End Demo'],
  ['copyDebugInformation', 'Copy Debug Information'],
];

const COMMANDS = [
  ...ACTIONS.flatMap(({ editor }): Command[] => (editor ? [[editor.command, editor.title, editor.icon]] : [])),
  ...OWN_COMMANDS,
];

const IN_SESSIONS = 'view == contextSurf.sessions';
const IN_ANCHOR = 'view == contextSurf.anchor';
const IN_HANDOFFS = 'view == contextSurf.handoffs';
const ON_SESSION = `${IN_SESSIONS} && viewItem =~ /^session/`;
const CAN_WRITE = 'workspaceFolderCount > 0 && isWorkspaceTrusted';

const trusted = (when: string): string => `${when} && isWorkspaceTrusted`;
const onAnchorRow = (pattern: string): string => `${IN_ANCHOR} && viewItem =~ /^${pattern}/`;
const toEdit = (pattern: string): string => trusted(onAnchorRow(pattern));
const onHandoff = (pattern: string): string => trusted(`${IN_HANDOFFS} && viewItem =~ /^handoff ${pattern}/`);
const onTransfer = (word: string): string => onHandoff(`.*${word}`);

const entry = (when: string, group: string | undefined, name: string): object => ({
  command: `contextSurf.${name}`,
  when,
  group,
});
const entries = (when: string, group: string, ...names: string[]): object[] =>
  names.map((name, index) => entry(when, `${group}@${index + 1}`, name));

const MENUS = {
  'view/title': [
    ...entries(`${IN_ANCHOR} && contextSurf.hasSeveralSessions`, 'navigation', 'switchAnchor'),
    entry(trusted(IN_SESSIONS), '5_connect@1', 'connectAgents'),
    entry(IN_SESSIONS, '5_connect@2', 'doctor'),
    entry(IN_SESSIONS, 'navigation@9', 'refresh'),
    entry(`${IN_SESSIONS} && contextSurf.hasSession`, 'navigation@4', 'recall'),
    entry(`${IN_SESSIONS} && contextSurf.hasSession`, 'navigation@5', 'showInsights'),
    entry(IN_SESSIONS, '9_help', 'openWalkthrough'),
    entry(IN_SESSIONS, '9_help', 'openManual'),
    entry(IN_SESSIONS, '9_help', 'copyDebugInformation'),
  ],
  commandPalette: COMMANDS.map(([name]) => entry(paletteWhen(name), undefined, name)),
  // A row has at most two buttons, since they take the place of its text.
  'view/item/context': [
    entry(ON_SESSION, 'inline@1', 'showTimeline'),
    ...['inline@2', '3_pin'].flatMap((group) => [
      entry(`${ON_SESSION} && !(viewItem =~ /pinned/) && contextSurf.hasSeveralSessions`, group, 'pinSession'),
      entry(`${ON_SESSION} && viewItem =~ /pinned/`, group, 'unpinSession'),
    ]),
    ...entries(ON_SESSION, '1_show', 'showTimeline', 'showAnchor', 'recall'),
    ...entries(trusted(ON_SESSION), '2_handoff', 'handOffNow', 'writeHandoff'),
    entry(ON_SESSION, '9_more', 'showMoreActions'),

    entry(onAnchorRow('anchor'), 'inline', 'showMoreActions'),
    ...entries(onAnchorRow('anchor'), '1_read', 'showTimeline', 'copyAnchor', 'showMoreActions'),
    entry(toEdit('anchor'), '2_report', 'reportDrift'),
    entry(toEdit('task'), 'inline', 'setTask'),
    entry(toEdit('intent'), 'inline', 'setIntent'),
    entry(toEdit('plan'), 'inline', 'choosePlan'),
    entry(toEdit('rules'), 'inline@1', 'addRule'),
    entry(onAnchorRow('rules inForce'), 'inline@2', 'copyRecital'),
    entry(toEdit('rule .*pinnable'), 'inline@1', 'pinRule'),
    entry(toEdit('rule .*unwatched'), 'inline@2', 'setTripwire'),
    entry(toEdit('rule .*pinnable'), '1_keep', 'pinRule'),
    entry(toEdit('rule .*(unwatched|armed)'), '2_watch@1', 'setTripwire'),
    entry(toEdit('rule .*armed'), '2_watch@2', 'removeTripwire'),
    ...entries(toEdit('rule '), '3_edit', 'editRule', 'saveRule', 'dismissRule'),
    ...['inline', '1_signal'].flatMap((group) => [
      entry(toEdit('signal .*unconfirmed'), `${group}@1`, 'confirmSignal'),
      entry(toEdit('signal open'), `${group}@2`, 'dismissSignal'),
    ]),
    entry(toEdit('signal (open|resolved)'), '2_log', 'logDrift'),

    entry(onHandoff('pending'), 'inline@8', 'markConsumed'),
    entry(onHandoff('pending'), '8_mark', 'markConsumed'),
    entry(onHandoff('(consumed|replaced)'), '8_mark', 'markPending'),
    entry(onHandoff('(consumed|replaced) ours'), 'inline@9', 'deleteHandoff'),
    entry(onHandoff('.*ours'), '9_delete', 'deleteHandoff'),
    entry(`${IN_HANDOFFS} && viewItem =~ /^handoff /`, '2_review@1', 'validateHandoff'),
    entry(onHandoff('.*foreign'), '2_review@2', 'wrapHandoff'),
    entry(onHandoff('pending ours'), '2_review@3', 'tightenHandoff'),
    entry(`${IN_HANDOFFS} && viewItem == stranded`, 'inline', 'dismissStranded'),
    entry(onHandoff('pending (?!.*(underWay|faulty))'), 'inline@1', 'resumeHandoff'),
    ...entries(onHandoff('(pending|replaced)'), '1_transfer', 'resumeHandoff', 'copyHandoffPrompt'),
    entry(onHandoff('.*'), '1_transfer@3', 'verifyHandoff'),
    entry(onTransfer('underWay'), 'inline', 'cancelTransfer'),
    entry(onTransfer('archivable'), 'inline', 'archiveSource'),
    entry(onTransfer('backedUp'), '1_transfer', 'removeBackup'),
  ],
};

const welcome = (view: string, when: string | undefined, contents: string): object => ({
  view: `contextSurf.${view}`,
  when,
  contents,
});

const VIEWS_WELCOME = [
  welcome(
    'anchor',
    '!contextSurf.demoIsOn',
    'What you ask of an agent, and the rules that you give it, are kept here in case it forgets. They appear with the first session.',
  ),
  welcome(
    'anchor',
    'contextSurf.demoIsOn',
    "This is for your own sessions. The demo's task and rules are on its page.",
  ),
  welcome(
    'handoffs',
    undefined,
    'No handoff is waiting. A handoff is a note of the task, rules and work, from which a fresh session carries on.',
  ),
  welcome(
    'handoffs',
    `${CAN_WRITE} && contextSurf.hasSession`,
    'You can [write one](command:contextSurf.writeHandoff) at any time.',
  ),
  welcome(
    'sessions',
    'workspaceFolderCount == 0',
    '[Open a folder](command:vscode.openFolder) to see the agent sessions that work in it.',
  ),
  welcome(
    'sessions',
    'workspaceFolderCount > 0',
    `No agent session in this workspace yet. Start ${agentsToStart()} here, and it appears by itself.`,
  ),
  welcome(
    'sessions',
    'workspaceFolderCount > 0 && remoteName && !isWeb',
    'Context Surf runs beside this remote workspace. An agent that runs on your own machine, as Copilot Chat does, keeps its files there, out of reach.',
  ),
  welcome(
    'sessions',
    undefined,
    'Context Surf warns you when a long session starts to forget, and moves the work to a fresh one. See it in a minute, without an agent.\n[Start Demo](command:contextSurf.startDemo)',
  ),
];

const step = (id: string, title: string, text: string, button: string, command: string): object => ({
  id,
  title,
  description: `${text}\n[${button}](command:contextSurf.${command})`,
  media: { markdown: `media/walkthrough/${id}.md` },
  completionEvents: [`onCommand:contextSurf.${command}`],
});

const WALKTHROUGH = {
  id: 'start',
  title: 'Get Started with Context Surf',
  description: "Hand an agent's work over before its session wears thin.",
  steps: [
    step(
      'demo',
      'See it in a minute',
      'A recorded session forgets a rule, and a fresh one takes over. It needs no agent, and leaves your workspace alone.',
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
      'When a session has worn thin, one click carries its task, rules and work into a fresh one.',
      'Hand Off Now',
      'handOffNow',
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
      'A connected agent is reminded of your rules after it compacts. You see each change to its settings first.',
      'Connect Agents',
      'connectAgents',
    ),
    step(
      'insights',
      'Look back',
      'See what fills the contexts in this workspace, and how often sessions compact.',
      'Show Insights',
      'showInsights',
    ),
  ],
};

const CHAT = {
  chatParticipants: [
    {
      id: PARTICIPANT,
      name: 'surf',
      fullName: 'Context Surf',
      description: "Ask about a session's health, or hand it off",
      // The next message goes to the agent again.
      isSticky: false,
      commands: ACTIONS.flatMap(({ chat }) =>
        chat?.description ? { name: chat.name, description: chat.description } : [],
      ),
    },
  ],
  languageModelTools: TOOLS.map(({ name, title, description, input }) => ({
    name,
    toolReferenceName: name,
    displayName: `Context Surf: ${title}`,
    userDescription: title,
    modelDescription: description,
    canBeReferencedInPrompt: true,
    icon: '$(pulse)',
    inputSchema: inputSchemaOf(input),
  })),
  // The plugin holds the skill too. Its hooks write in the workspace.
  chatSkills: [{ path: './plugin/skills/context-surf/SKILL.md', when: '!config.chat.plugins.enabled' }],
  chatPlugins: [{ path: './plugin', when: 'isWorkspaceTrusted' }],
};

const ICON = 'media/sidebar.svg';

export const CONTRIBUTES = {
  views: {
    contextSurf: [
      { id: 'contextSurf.sessions', name: 'Sessions', icon: ICON, initialSize: 3 },
      { id: 'contextSurf.anchor', name: 'Task and Rules', icon: ICON, initialSize: 2 },
      { id: 'contextSurf.handoffs', name: 'Handoffs', icon: ICON, initialSize: 2 },
    ],
  },
  viewsWelcome: VIEWS_WELCOME,
  commands: COMMANDS.map(([name, title, icon]) => ({
    command: `contextSurf.${name}`,
    title,
    category: 'Context Surf',
    icon: icon && `$(${icon})`,
  })),
  menus: MENUS,
  ...CHAT,
  viewsContainers: { activitybar: [{ id: 'contextSurf', title: 'Context Surf', icon: ICON }] },
  walkthroughs: [WALKTHROUGH],
};

/** The editor's own chat is already there. */
function agentsToStart(): string {
  const names = AGENTS.filter(({ launch }) => !launch?.chat).map(({ name }) => name);
  return `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;
}
