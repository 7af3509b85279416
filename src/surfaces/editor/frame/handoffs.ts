import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { asObject, asString } from '../../../base/json';
import { baseName } from '../../../base/paths';
import { describeAge, oneAtATime } from '../../../base/time';
import type { HandoffSummary } from '../../../handoff/load';
import type { Background } from './background';
import { orCancel } from './commands';
import { asLabel } from './escape';
import { workspaceRoots } from './folders';

export interface ListedHandoff extends HandoffSummary {
  root: string;
}

/** The workspace's handoff files, as last read. */
export class Handoffs {
  /** The pending ones and the latest consumed ones, the newest first. */
  all: ListedHandoff[] = [];
  /** Folders that cannot be read. */
  problems: string[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly background: Background) {}

  get pending(): ListedHandoff[] {
    return this.all.filter(({ consumed }) => !consumed);
  }

  readonly reload = oneAtATime(async () => {
    const { handoffs, problems } = await this.background.inBackground('handoffs.list', workspaceRoots());
    this.all = handoffs;
    this.problems = problems;
    this.changed.fire();
  });
}

/**
 * The path of the handoff that a command means: the one that its argument names (a path, a URI or a row),
 * else the one in the active editor, else the only one, else the one that the user picks.
 */
export async function pickHandoff(candidates: ListedHandoff[], argument: unknown, title: string): Promise<string> {
  const named =
    argument instanceof vscode.Uri ? argument.fsPath : (asString(argument) ?? asString(asObject(argument).file));
  if (named !== undefined) return named;
  const active = vscode.window.activeTextEditor?.document.uri.fsPath;
  const obvious = candidates.length === 1 ? candidates[0] : candidates.find(({ path }) => path === active);
  if (obvious) return obvious.path;
  if (candidates.length === 0) throw new SurfError(`There is no handoff in .context-surfing for "${title}".`);
  const items = candidates.map(({ path, task, createdAt }) => ({
    label: asLabel(task),
    description: describeAge(createdAt, Date.now()),
    detail: asLabel(baseName(path)),
    path,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Which handoff?' })).path;
}

/** Opens a handoff at its title, since the front matter is for programs, unless the user has a place in it. */
export async function openHandoff(path: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false });
  const { document, selection, visibleRanges } = editor;
  if (selection.active.line > 0 || visibleRanges[0]?.start.line) return;
  const title = document.positionAt(Math.max(0, document.getText().search(/^# /m)));
  editor.selection = new vscode.Selection(title, title);
  // `revealRange` would leave five lines above it.
  if (title.line > 0)
    await vscode.commands.executeCommand('editorScroll', { to: 'down', by: 'line', value: title.line });
}

/** Saves the user's edits to a handoff, since jobs read it from disk. */
export async function saveEdits(path: string): Promise<void> {
  const edited = vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.fsPath === path);
  if (edited && !(await edited.save())) throw new SurfError(`Your edits to ${baseName(path)} could not be saved.`);
}
