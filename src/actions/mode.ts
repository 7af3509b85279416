// Switching Context Mode, and writing and resuming from its session log.
import { resolve } from 'node:path';
import { SurfError, UsageError } from '../base/errors';
import { loadSettings, settingsFor } from '../base/settings';
import { workspaceRoot } from '../base/workspace';
import { resumeOfSession, resumeOfWorkspace, type Resume } from '../mode/resume';
import { addModeInstructions, modeState, removeModeInstructions, switchMode } from '../mode/switch';
import { connectionLines, INSTRUCTION_BLOCK, PURPOSE } from '../mode/wording';
import { logText, writeLog } from '../mode/write-log';
import { callingKeys } from '../output/deliver';
import { defineAction, isInEditor, type Context, type Result } from './action';
import { field, SESSION } from './input';
import { block, commandOffer, fileItem } from './report';

const HOW_TO_KEEP =
  'To make it permanent for agents, add a short block to CLAUDE.md or AGENTS.md: surf mode --add-instructions FILE. ' +
  'surf mode --show-instructions prints it.';

const UNCONNECTED = 'No agent is connected yet, so no output is shortened, and no session gets the log by itself.';

const MODE = defineAction({
  name: 'mode',
  summary: 'Switch Context Mode for this workspace, or show its state and the bytes saved',
  input: {
    state: field.optionalArgument('on|off'),
    showInstructions: field.flag('Print the block that makes the mode permanent for agents'),
    addInstructions: field.text('FILE', 'Add that block to an instruction file, such as CLAUDE.md'),
    removeInstructions: field.text('FILE', 'Take that block out of an instruction file'),
  },
  writes: true,
  onlyReads: ({ state, addInstructions, removeInstructions }) => !(state || addInstructions || removeInstructions),
  chat: {
    name: 'mode',
    description:
      'Show Context Mode, which shortens command output and keeps a log to resume from. Add on or off to switch it',
    parse(words) {
      if (/^(?:on|off)$/i.test(words)) return { state: words };
      if (/^(?:status)?$/i.test(words)) return {};
      throw new SurfError('/mode takes nothing, or one of: on, off, status.');
    },
  },
  editor: { command: 'toggleContextMode', title: 'Toggle Context Mode' },
  async run({ state: given, showInstructions, addInstructions, removeInstructions }, context): Promise<Result<object>> {
    const word = given?.toLowerCase();
    if (word !== undefined && word !== 'on' && word !== 'off')
      throw new UsageError(`surf mode takes on or off, not "${given}".`);
    if (showInstructions) {
      if (word ?? addInstructions ?? removeInstructions) {
        throw new UsageError('--show-instructions only prints, so it goes with no other change.');
      }
      return { data: { instructions: INSTRUCTION_BLOCK }, report: { blocks: block.verbatim(INSTRUCTION_BLOCK) } };
    }
    const { root, homes, surface } = context;
    if (surface === 'cli') for (const problem of loadSettings(root).problems) context.warn(problem);
    const change = changeInstructions(addInstructions, removeInstructions, context);
    const wanted = word === 'on';
    const { text, ...data } = await (word ? switchMode(root, wanted, { homes }) : modeState(root, { homes }));
    if (change && surface === 'editor') return { data, report: { headline: change } };

    const { on, log } = data;
    const isUnconnected = isInEditor(context) && on && data.agents.length === 0;
    const [headline, ...lines] = (
      isUnconnected ? text.replace(connectionLines([]).join('\n'), UNCONNECTED) : text
    ).split('\n');
    const hasBlock = data.instructionFiles.length > 0;
    const blocks = [
      ...block.lines([
        ...lines.map((line) => (log !== null && line.includes(log) ? fileItem(line, log) : line)),
        change,
        surface === 'cli' && wanted && !change && !hasBlock && HOW_TO_KEEP,
      ]),
      ...block.text(surface === 'chat' && PURPOSE),
      ...block.offers(
        isUnconnected && commandOffer('Connect Agents', 'connectAgents'),
        log !== null && commandOffer('Open Log', 'openAnchorFile', log),
        on && !hasBlock && commandOffer('Make Permanent…', 'addModeInstructions', data.root),
        !on && hasBlock && commandOffer('Remove Instructions…', 'removeModeInstructions', data.root),
        { title: `Switch it ${on ? 'off' : 'on'}`, slash: 'mode', words: on ? 'off' : 'on' },
      ),
    ];
    return { data, report: { headline, blocks } };
  },
});

const LOG = defineAction({
  name: 'log',
  summary: 'Rewrite the session log from the transcript',
  input: { stdout: field.flag('Print the log instead of writing it'), ...SESSION },
  writes: true,
  async run({ stdout }, context): Promise<Result> {
    const view = await context.session();
    if (stdout) {
      const text = logText(view);
      return { data: { text }, report: { blocks: block.verbatim(text) } };
    }
    const root = view.root ?? context.root;
    const data = writeLog(root, view, loadSettings(root).settings);
    return {
      data,
      report: { headline: `Wrote the log of "${view.title}" to ${data.path}.`, blocks: block.lines(data.notes) },
    };
  },
});

const RESUME = defineAction({
  name: 'resume',
  summary: 'Print where the work stands, from the session log',
  input: SESSION,
  editor: { command: 'resumeFromLog', title: 'Resume from Session Log' },
  async run(_input, context) {
    const view = context.namesSession ? await context.optionalSession() : undefined;
    const data = view ? resumeOfSession(view) : await workspaceResume(context);
    return { data, report: { blocks: block.verbatim(data.text) } };
  },
});

export const MODE_ACTIONS = [MODE, LOG, RESUME];

function workspaceResume(context: Context): Promise<Resume> {
  const root = workspaceRoot(context.root);
  const { settings, problems } = settingsFor(root);
  for (const problem of problems) context.warn(problem);
  // Only a command that an agent has started knows from its environment who is asking.
  return resumeOfWorkspace(root, settings, context.surface === 'cli' ? callingKeys() : undefined);
}

/** Says what was changed, if a change was asked for. */
function changeInstructions(
  added: string | undefined,
  removed: string | undefined,
  { root, cwd }: Context,
): string | undefined {
  if (added !== undefined && removed !== undefined) throw new UsageError('Add the block or remove it, not both.');
  if (added !== undefined)
    return addModeInstructions(root, resolve(cwd, added))
      ? `Added the block to ${added}.`
      : `${added} has the block already.`;
  if (removed === undefined) return undefined;
  const wasThere = removeModeInstructions(root, resolve(cwd, removed));
  return wasThere ? `Removed the block from ${removed}.` : `${removed} has no Context Mode block.`;
}
