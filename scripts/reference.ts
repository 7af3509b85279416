// docs/reference.md, made from the tables that the command line, the editor and the tools are made from.
import { readdirSync, readFileSync } from 'node:fs';
import matter from 'gray-matter';
import { TOOLS } from '../src/actions/tools';
import type { Agent, Machine } from '../src/agents/agent';
import { AGENTS } from '../src/agents/list';
import { SETTING_TABLE } from '../src/base/settings';
import { DETECTED_KINDS, REPORTED_KINDS } from '../src/health/signal-kinds';
import { COMMAND_GROUPS } from '../src/surfaces/cli/commands';
import { argumentNames, type Command } from '../src/surfaces/cli/parse';
import { CONTRIBUTES } from '../src/surfaces/editor/contributes';
import { MORE_ACTIONS } from '../src/surfaces/editor/palette';

const SHARED_OPTIONS = ['session', 'transcript', 'json'];
const MACHINE: Machine = { platform: 'linux', home: '/HOME', env: {} };

const code = (text: string): string => `\`${text}\``;
const codes = (texts: readonly string[]): string => texts.map(code).join(', ');
const paths = (list: string[]): string => codes([...new Set(list)].map((path) => path.replace(MACHINE.home, '~')));
const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** The keys that test/cli/public-names.test.ts sees each command print. */
function jsonKeysOf(name: string): string[] {
  const lead = `json ${name}: `;
  const listed = readFileSync('test/fixtures/public-names.txt', 'utf8').split('\n');
  const keys = listed.filter((line) => line.startsWith(lead)).map((line) => line.slice(lead.length));
  return keys.filter((key) => !keys.some((other) => other.startsWith(`${key}.`)));
}

function commandEntry(command: Command): string[] {
  const options = Object.entries(command.options);
  const own = options.filter(([name]) => !SHARED_OPTIONS.includes(name));
  const shared = SHARED_OPTIONS.filter((name) => name in command.options).map((name) => `--${name}`);
  const keys = jsonKeysOf(command.name);
  return [
    `#### ${code(['surf', command.name, ...argumentNames(command)].join(' '))}`,
    `${command.summary}.${shared.length > 0 ? ` Takes ${codes(shared)}.` : ''}`,
    bullets([
      ...own.map(([name, { value, help }]) => `${code(`--${name}${value ? ` ${value}` : ''}`)}: ${help}`),
      ...(keys.length > 0 ? [`JSON keys: ${codes(keys)}`] : []),
    ]),
  ];
}

function editorCommands(): string {
  const explained = new Map(MORE_ACTIONS.flatMap(({ entries }) => entries.map(([name, text]) => [name, text])));
  const rows = CONTRIBUTES.commands
    .toSorted((one, other) => one.title.localeCompare(other.title, 'en'))
    .map(({ command, title }) => [title, code(command), explained.get(command.replace('contextSurf.', '')) ?? '']);
  return table(['Title', 'Id', 'In More Actions…'], rows);
}

function slashCommands(): string {
  const skills = readdirSync('plugin/skills').sort();
  const rows = skills
    .map((name) => matter.read(`plugin/skills/${name}/SKILL.md`).data)
    .filter((skill) => skill['disable-model-invocation'])
    .map((skill) => [code(`/surf:${skill.name} ${skill['argument-hint'] ?? ''}`.trim()), skill.description]);
  const inChat = CONTRIBUTES.chatParticipants.flatMap(({ name: participant, commands }) =>
    commands.map(({ name, description }) => [code(`@${participant} /${name}`), description ?? '']),
  );
  return table(['Command', 'Does'], [...rows, ...inChat]);
}

function tools(): string {
  const rows = TOOLS.map(({ name, description, input, action }) => [
    code(name),
    codes(Object.entries(input).map(([key, { required }]) => (required ? key : `[${key}]`))),
    action.writes ? 'yes' : 'no',
    description,
  ]);
  return table(['Tool', 'Arguments', 'Writes', 'What the agent is told'], rows);
}

function settings(): string {
  const rows = Object.entries(SETTING_TABLE).map(([key, { schema, description, userOnly, ...setting }]) => [
    code(`contextSurf.${key}`),
    code(JSON.stringify(setting.default)),
    [description, schema.enum && `One of ${codes(schema.enum)}.`, userOnly && 'User settings only.']
      .filter(Boolean)
      .join(' '),
  ]);
  return table(['Setting', 'Default', 'Meaning'], rows);
}

function warningSigns(): string {
  const rowsOf = (kinds: Record<string, { strength: string; label: string }>, origin: string): string[][] =>
    Object.entries(kinds).map(([kind, { strength, label }]) => [code(kind), origin, strength, label]);
  const rows = [...rowsOf(DETECTED_KINDS, 'detected'), ...rowsOf(REPORTED_KINDS, 'reported')];
  return table(['Kind', 'Is', 'Strength', 'Meaning'], rows);
}

function agentEntry({ id, name, homes, instructions, hooks, connection }: Agent): string[] {
  const [path] = homes(MACHINE) as [string];
  const { inEachFolder, ruleFolder, userFiles, imports } = instructions;
  const inWorkspace = [...inEachFolder.flat(), ...(ruleFolder ? [`${ruleFolder.path}/`] : [])];
  const filesOf = (files: object): string => paths(Object.values(files).filter((file) => typeof file === 'string'));
  const facts = {
    Id: code(id),
    'Data folder on Linux': paths([path]),
    'Instruction files': paths(inWorkspace) + (imports ? ', with their `@` imports' : ''),
    'Your own instruction files': paths(
      typeof userFiles === 'function' ? userFiles(MACHINE) : userFiles.map((file) => `${path}/${file}`),
    ),
    'Hook events': hooks && codes(Object.keys(hooks.events)),
    '`surf install` writes to': connection && filesOf(connection.userFiles({ path, isMoved: false }, MACHINE)),
    'With `--project`': connection && filesOf(connection.projectFiles),
    'Slash commands':
      connection && `${code(`${connection.commands.prefix}NAME`)}, in ${code(connection.commands.file)}`,
  };
  return [`### ${name}`, bullets(Object.entries(facts).flatMap(([label, fact]) => (fact ? `${label}: ${fact}` : [])))];
}

export function reference(): string {
  const views = Object.values(CONTRIBUTES.views).flatMap((list) => list.map(({ id, name }) => `${name} (${code(id)})`));
  return [
    '<!-- Made by scripts/reference.ts. To change it, change the code and run npm run manifest. -->',
    '# Reference',
    '[Command line](#command-line) · [Editor commands](#editor-commands) · [Slash commands](#slash-commands) · [Tools](#tools) · [Settings](#settings) · [Warning signs](#warning-signs) · [Agents](#agents)',
    'The [glossary](glossary.md) explains the terms.',
    '## Command line',
    '`surf` alone prints a line for each session. Every command has `--help`. The exit code is 0 for success, 1 for a failed check or bad input, and 2 for a bad call.',
    '`--session ID` names a session by its id, `agent:id` or the start of either. `--transcript FILE` names one by its file. `--json` prints JSON; the listed keys keep working in later releases.',
    ...Object.entries(COMMAND_GROUPS).flatMap(([title, group]) => [
      `### Commands: ${title}`,
      ...group.flatMap(commandEntry),
    ]),
    '## Editor commands',
    "The palette shows the few that fit the moment, and **Context Surf: More Actions…** the rest. One about a single rule, warning sign or handoff is in its row's menu. Every id works in a keybinding.",
    editorCommands(),
    `The views are ${views.join(', ')}.`,
    '## Slash commands',
    "`/surf:…` is typed in a [connected agent](connect.md), and `@surf` in VS Code's Chat view.",
    slashCommands(),
    '## Tools',
    'Agents call these over MCP or in the editor. An argument in brackets is optional.',
    tools(),
    '## Settings',
    "Set them in the editor, or with `surf config set NAME VALUE`, where the name has no `contextSurf.`. A workspace's `.vscode/settings.json` (`--workspace`) wins over your own `~/.context-surf/settings.json`. An invalid value is ignored, with a warning.",
    'The extension copies your user settings into that file. A value from `surf config` holds in the editor too, until you change it there. Only the editor reads a `.code-workspace` file.',
    settings(),
    '## Warning signs',
    'Report one with `surf signal KIND EVIDENCE`. A `remedy` has a cure of its own, and leaves the state as it is.',
    warningSigns(),
    '## Agents',
    ...AGENTS.flatMap(agentEntry),
  ].join('\n\n');
}
