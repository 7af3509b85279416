// Which workspace a call is about. Some agents start a plugin's server in the plugin's folder, and not in the workspace.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Caller } from '../../agents/agent';
import { agentById, agentHomes, AGENTS } from '../../agents/list';
import { attempt } from '../../base/errors';
import { realPath, workspaceRoot } from '../../base/workspace';
import { WAITS } from '../../actions/calling-session';
import { viewOfFile } from '../../health/sessions';
import { runningPlugin } from '../../install/plugin';

const plugin = runningPlugin();
const isInPlugin = plugin !== undefined && realPath(plugin) === realPath(process.cwd());
const transcripts = new Map<string, string>();
const served = new Set<string>();

/** An agent that copies its plugins does not tell their servers where its data is, but the copy lies there. */
export function findDataFolderOfPlugin(): void {
  for (const { connection, launch } of AGENTS) {
    const runsFrom = connection?.plugin?.runsFrom;
    const copies = runsFrom && 'copies' in runsFrom && join('/', runsFrom.copies);
    if (!plugin || !copies || !dirname(plugin).endsWith(copies)) continue;
    Object.assign(process.env, launch?.terminal?.homeVariables(dirname(plugin).slice(0, -copies.length)));
  }
}

/** Whether the plugin is the one that our extension gives to its editor. */
export function isPluginOfExtension(): boolean {
  return plugin !== undefined && basename(dirname(dirname(plugin))) === 'extensions';
}

/** The workspaces that this server is known to serve. */
export function servedWorkspaces(): string[] {
  return isInPlugin ? [...served] : [workspaceRoot(process.cwd())];
}

/** `named` is the session that the call's arguments name. Undefined when no session that is saved tells. */
export async function workspaceOf(caller: Caller, named: string | undefined): Promise<string | undefined> {
  const folders = process.env[agentById(caller.agent)?.mcpClient?.foldersVariable ?? ''];
  // A folder's own name may hold a comma.
  const given = [folders, folders?.split(',')[0]].find((folder) => folder && existsSync(folder));
  if (given || !isInPlugin) return workspaceRoot(given ?? process.cwd());
  const ids = [caller.sessionId, caller.startedFor, named].filter((id) => id !== undefined);
  for (const wait of ids.length > 0 ? WAITS : []) {
    await pause(wait);
    for (const id of ids) {
      const file = transcripts.get(id) ?? transcriptOf(caller.agent, id);
      const root = file && (await viewOfFile(file).catch(() => undefined))?.root;
      if (!root) continue;
      transcripts.set(id, file);
      served.add(root);
      return root;
    }
  }
  return undefined;
}

function transcriptOf(agentId: string | undefined, id: string): string | undefined {
  return agentHomes()
    .filter(({ agent, exists }) => exists && agent.id === (agentId ?? agent.id))
    .flatMap(({ agent: { loader }, folder }) =>
      loader.list(folder).places.filter((place) => attempt(() => loader.idOf(place)) === id),
    )
    .at(-1);
}
