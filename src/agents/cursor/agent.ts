// Cursor: where it keeps its sessions, how it is connected, and how it is started.
import { attempt } from '../../base/errors';
import { baseName, isAbsolutePath, resolvePath } from '../../base/paths';
import { HOUR, MINUTE } from '../../base/time';
import { modelArgs, type Agent } from '../agent';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { fileStamp } from '../files/source';
import { storeFiles } from '../files/sqlite';
import { faultInHooksFile, HOOKS } from './hooks';
import { PARSER } from './parser';
import { chatIn, storeFile } from './store';
import { folderBySlug } from './workspace';

const idFromPath = (file: string): string => baseName(file).replace(/\.jsonl$/, '');

const LAYOUT: Layout = {
  paths: [
    [/^projects$/, /./, /^agent-transcripts$/, /^(?!subagents$)[^.]/, /^[^.].*\.jsonl$/],
    [/^projects$/, /./, /^agent-transcripts$/, /^[^.].*\.jsonl$/],
  ],
  idFromPath,
  foldersOf(file) {
    const folder = chatIn(storeFile(), idFromPath(file), MINUTE).value?.folder;
    return folder && isAbsolutePath(folder) ? [folder] : folderBySlug(file);
  },
  beside: {
    paths: () => storeFiles(storeFile()),
    read(file, id) {
      // The time of a copy that lies elsewhere is not the session's.
      const activeAt = loader.homeOf(file) ? attempt(() => Math.floor(fileStamp(file).modifiedAt)) : undefined;
      // The editor writes to its store all the time, but hardly about a chat that is at rest.
      const isAtRest = Date.now() - (activeAt ?? Infinity) > HOUR;
      const { value, fault } = chatIn(storeFile(), id, isAtRest ? MINUTE : 0);
      return { ...value, activeAt, fault };
    },
  },
};
const loader = fileLoader(PARSER, LAYOUT);

export const CURSOR: Agent = {
  id: 'cursor',
  name: 'Cursor',
  sessionVariable: 'CURSOR_CONVERSATION_ID',
  shellMarker: 'CURSOR_AGENT',
  homes: ({ home, env }) => [resolvePath(home, '.cursor'), ...(env.CURSOR_DATA_DIR ? [env.CURSOR_DATA_DIR] : [])],
  loader,
  // The window depends on the plan and the mode as well as the model, and no point of compaction is documented.
  windows: { limitOf: () => undefined, known: [], meter: (limit) => ({ scale: limit }) },
  instructions: {
    mainFile: 'AGENTS.md',
    inEachFolder: [['AGENTS.md'], ['CLAUDE.md'], ['.cursorrules']],
    readsAboveRepository: false,
    readsSubfolders: true,
    ruleFolder: {
      path: '.cursor/rules',
      suffix: '.mdc',
      scopeKey: 'globs',
      alwaysKey: 'alwaysApply',
      appliesWithoutScope: false,
    },
    userFiles: [],
    imports: false,
  },
  hooks: HOOKS,
  connection: {
    program: 'cursor-agent',
    userFiles: ({ path }) => ({
      hooks: resolvePath(path, 'hooks.json'),
      mcp: resolvePath(path, 'mcp.json'),
      skills: resolvePath(path, 'skills'),
    }),
    projectFiles: { hooks: '.cursor/hooks.json', mcp: '.cursor/mcp.json', skills: '.cursor/skills' },
    // A skill is a slash command, and must have its folder's name.
    commands: { prefix: '/surf-', file: 'skills/surf-*/SKILL.md' },
    hooksFileSeed: { version: 1 },
    hookEntry: (command) => ({ command }),
    approvals: {
      user: [],
      project: ["Cursor runs a project's hooks only once you trust its folder, and asks before it uses its server."],
    },
    faultInHooksFile,
  },
  // A call names no session.
  mcpClient: { name: /^cursor/i, foldersVariable: 'WORKSPACE_FOLDER_PATHS' },
  launch: {
    terminal: {
      // It installs both names, and other programs are called `agent` too.
      program: 'cursor-agent',
      otherName: 'agent',
      args: ({ isInteractive, model, prompt }) => [...modelArgs(model), ...(isInteractive ? [] : ['-p']), prompt],
      homeVariables: (folder) => ({ CURSOR_DATA_DIR: folder }),
    },
    // A link holds at most 10,000 characters.
    panel: {
      extension: 'anysphere.cursor-deeplink',
      path: '/prompt',
      parameter: 'text',
      builtInto: 'cursor',
      pointsToFile: true,
    },
    manualClosing: () => "Archive the source in Cursor's list of chats, or end it with /quit in the terminal.",
  },
};
