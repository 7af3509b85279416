// Switches Context Mode, and tells how it stands in a workspace.
import { join } from 'node:path';
import { agentById, AGENTS, connections, type ExtraHomes } from '../agents/list';
import { readJournal, workspaceJournal } from '../base/journal';
import { settingsFor, type Settings } from '../base/settings';
import { readMarkedBlock, writeMarkedBlock } from '../base/users-file';
import { workspaceRoot } from '../base/workspace';
import type { SessionView } from '../health/session-view';
import { workspaceSessions } from '../health/sessions';
import { connectedFor } from '../install/connected';
import { bytesSaved } from '../output/raw-log';
import { isModeOn, modeProblem, modeReport, recordSwitch } from './journal';
import { foundLogs, logPlaces } from './log-place';
import { connectionLines, describeBytes, INSTRUCTION_BLOCK, type HookedAgent } from './wording';
import { startLog } from './write-log';

interface ModeState {
  on: boolean;
  root: string;
  /** Null while the mode is off, or while there is none. */
  log: string | null;
  agents: HookedAgent[];
  /** The instruction files that hold our block, from `root`. */
  instructionFiles: string[];
  /** For each recent session, and with a null `session` for commands that ran outside one. */
  savings: { session: string | null; title: string | null; bytes: number }[];
  /** All of this for a person, in plain lines. After switching on it is the activation text. */
  text: string;
}

interface ModeOptions {
  /** Where they differ from the folder's own. */
  settings?: Settings;
  homes?: ExtraHomes;
}

/** Switches the workspace that `folder` lies in. */
export async function switchMode(folder: string, on: boolean, options: ModeOptions = {}): Promise<ModeState> {
  const root = workspaceRoot(folder);
  const { state, views } = await survey(root, options);
  if (!on) {
    recordSwitch(root, false);
    const blocks = state.instructionFiles.map(
      (file) => `${file} still tells agents to use it. Remove that with surf mode --remove-instructions ${file}.`,
    );
    const lines = ['Context Mode off.', ...(state.on ? ['The session log stays as it is.'] : []), ...blocks];
    return { ...state, on: false, text: [...lines, ...savingLines(state)].join('\n') };
  }
  const live = views.filter((view) => view.live && view.root === root && view.health.state !== 'unknown');
  const { path, notes } = startLog(root, live, options.settings ?? settingsFor(root).settings);
  recordSwitch(root, true);
  const lines = ['Context Mode active.', `Session log initialised at: ${path}`, ...connectionLines(state.agents)];
  return { ...state, on: true, log: path, text: [...lines, ...notes].join('\n') };
}

/** The state of the workspace that `folder` lies in. It writes nothing there. */
export async function modeState(folder: string, options: ModeOptions = {}): Promise<ModeState> {
  const root = workspaceRoot(folder);
  const { state } = await survey(root, options);
  const places = logPlaces(root, options.settings ?? settingsFor(root).settings);
  const log = state.on ? (foundLogs(root, places)[0]?.path ?? null) : null;
  const lines = [
    `Context Mode is ${state.on ? 'on' : 'off'} in ${root}.`,
    ...(state.on ? [`Session log: ${log ?? 'not written yet'}`, ...connectionLines(state.agents)] : []),
    ...savingLines(state),
    modeProblem(root),
  ];
  return { ...state, log, text: lines.filter(Boolean).join('\n') };
}

async function survey(root: string, { homes }: ModeOptions): Promise<{ state: ModeState; views: SessionView[] }> {
  const { views } = await workspaceSessions([root], { homes });
  const savings = [
    ...views.map((view) => ({ session: view.key, title: view.title, bytes: modeReport(view).bytesSaved })),
    { session: null, title: null, bytes: bytesSaved(readJournal(workspaceJournal(root))) },
  ].filter(({ bytes }) => bytes > 0);
  const connected = { agents: hookedAgents(root), instructionFiles: filesWithInstructions(root) };
  return { state: { on: isModeOn(root), root, log: null, ...connected, savings, text: '' }, views };
}

function hookedAgents(root: string): HookedAgent[] {
  return connections().flatMap(({ agent }) => {
    const { hooks, replacesOutput, hookLastRan } = connectedFor(agent, root);
    return hooks ? [{ name: agentById(agent)?.name ?? agent, replacesOutput, hasRun: hookLastRan !== null }] : [];
  });
}

function savingLines({ savings }: ModeState): string[] {
  return savings.map(({ title, bytes }) => {
    return `Saved ${describeBytes(bytes)} of output ${title === null ? 'outside any session' : `in "${title}"`}.`;
  });
}

const BLOCK = 'mode';

/** Puts the block into an instruction file of the workspace. False when it was there already. */
export function addModeInstructions(root: string, file: string): boolean {
  return writeMarkedBlock(root, file, BLOCK, INSTRUCTION_BLOCK);
}

/** False when the file had none. */
export function removeModeInstructions(root: string, file: string): boolean {
  return writeMarkedBlock(root, file, BLOCK, null);
}

/** Those of the agents' main instruction files that hold the block. */
function filesWithInstructions(root: string): string[] {
  const files = new Set(AGENTS.map(({ instructions }) => instructions.mainFile));
  return [...files].filter((file) => {
    try {
      return readMarkedBlock(join(root, file), BLOCK) !== undefined;
    } catch {
      // No agent can read it either.
      return false;
    }
  });
}
