// Each command takes a session's key or a row. One about a rule or a signal takes its id after the key.
const COMMANDS: [name: string, title: string, icon?: string][] = [
  ['showAnchor', 'Show Anchor'],
  ['switchAnchor', "Show Another Session's Anchor", 'arrow-swap'],
  ['setIntent', 'Set Intent', 'edit'],
  ['choosePlan', 'Choose Plan', 'checklist'],
  ['addScopeNote', 'Add Scope Note'],
  ['checkAnchor', 'Anchor Check', 'search'],
  ['checkQuotation', 'Check a Quotation against the Anchor'],
  ['copyAnchor', 'Copy Anchor'],
  ['addRule', 'Add Rule', 'add'],
  ['pinRule', 'Pin Rule', 'pin'],
  ['editRule', 'Edit Rule', 'edit'],
  ['dismissRule', 'Dismiss Rule', 'close'],
  ['saveRule', 'Save Rule into an Instruction File'],
  ['setTripwire', 'Set Tripwire', 'shield'],
  ['removeTripwire', 'Remove Tripwire'],
  ['copyRecital', 'Copy Recital', 'copy'],
  ['whatWasLost', 'What Was Lost?'],
  ['reportDrift', 'Report Drift', 'report'],
  ['confirmSignal', 'Confirm Signal', 'check'],
  ['dismissSignal', 'Dismiss Signal', 'close'],
  ['logDrift', 'Log Recurring Drift'],
  ['recover', 'Recover', 'compass'],
  ['finishSession', 'Finish Session'],
];

const inView = 'view == contextSurf.anchor';
const onRow = (pattern: string): string => `${inView} && viewItem =~ /^${pattern}/`;
const onSession = 'view == contextSurf.sessions && viewItem =~ /^session/';
const entries = (when: string, group: string, ...names: string[]): object[] =>
  names.map((name, index) => ({ command: `contextSurf.${name}`, when, group: `${group}@${index + 1}` }));

export const CONTRIBUTES = {
  views: { contextSurf: [{ id: 'contextSurf.anchor', name: 'Anchor', icon: 'media/sidebar.svg', order: 15 }] },
  viewsWelcome: [
    {
      view: 'contextSurf.anchor',
      contents:
        "The anchor keeps a session's task, intent, plan and rules outside the agent. It appears with the first session.",
    },
    {
      view: 'contextSurf.anchor',
      when: 'workspaceFolderCount > 0 && isWorkspaceTrusted',
      contents: '[Set Intent](command:contextSurf.setIntent)',
    },
  ],
  commands: COMMANDS.map(([name, title, icon]) => ({
    command: `contextSurf.${name}`,
    title,
    category: 'Context Surf',
    icon: icon && `$(${icon})`,
  })),
  menus: {
    'view/title': entries(inView, 'navigation', 'switchAnchor'),
    commandPalette: [{ command: 'contextSurf.switchAnchor', when: 'false' }],
    'view/item/context': [
      ...entries(onSession, '3_anchor', 'showAnchor', 'whatWasLost', 'reportDrift', 'recover', 'finishSession'),
      ...entries(onRow('anchor'), 'inline', 'checkAnchor', 'recover'),
      ...entries(onRow('anchor'), '1_read', 'checkAnchor', 'checkQuotation', 'copyAnchor', 'whatWasLost'),
      ...entries(onRow('anchor'), '2_edit', 'setIntent', 'choosePlan', 'addScopeNote'),
      ...entries(onRow('anchor'), '3_end', 'recover', 'finishSession'),
      ...entries(onRow('intent'), 'inline', 'setIntent'),
      ...entries(onRow('plan'), 'inline', 'choosePlan'),
      ...entries(onRow('rules'), 'inline', 'addRule', 'copyRecital'),
      ...entries(onRow('rule .*pinnable'), 'inline', 'pinRule'),
      ...entries(onRow('rule pinned'), 'inline', 'setTripwire'),
      { command: 'contextSurf.dismissRule', when: onRow('rule '), group: 'inline@9' },
      ...entries(onRow('rule '), '1_rule', 'editRule', 'saveRule', 'setTripwire', 'dismissRule'),
      ...entries(onRow('rule .*armed'), '2_tripwire', 'removeTripwire'),
      ...entries(onRow('signals'), 'inline', 'reportDrift', 'recover'),
      ...entries(onRow('signal .*unconfirmed'), 'inline', 'confirmSignal'),
      { command: 'contextSurf.dismissSignal', when: onRow('signal open'), group: 'inline@9' },
      ...entries(onRow('signal (open|resolved)'), '1_signal', 'logDrift'),
    ],
  },
};
