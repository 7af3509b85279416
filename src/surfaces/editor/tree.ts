// Sidebar trees that are drawn from plain rows.
import * as vscode from 'vscode';
import { MINUTE } from '../../base/time';
import { asLabel, asMarkdown } from './display';

const TONES = { good: 'testing.iconPassed', warning: 'list.warningForeground', error: 'list.errorForeground' };

/** One row of a sidebar tree. A command in its menu gets the row as its argument. */
export interface Row {
  /** Unique among its siblings, and the same at each redraw. */
  id: string;
  /** The label and the description are plain text. */
  label: string;
  description?: string;
  /** Markdown: pass what is not ours through `asMarkdown`. */
  tooltip?: string;
  /** A codicon's name. */
  icon?: string;
  tone?: keyof typeof TONES;
  /** `viewItem` in a menu's `when`. */
  contextValue?: string;
  command?: vscode.Command;
  children?: Row[];
  expanded?: boolean;
  /** What `pickSession` and `pickHandoff` take from a row. */
  sessionKey?: string;
  file?: string;
}

interface Tree extends vscode.Disposable {
  view: vscode.TreeView<Row>;
  show(rows: Row[]): void;
}

export function createTree(viewId: string): Tree {
  const changed = new vscode.EventEmitter<undefined>();
  let shown: Row[] = [];
  const view = vscode.window.createTreeView<Row>(viewId, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: itemOf,
      getChildren: (parent) => parent?.children?.map((row) => ({ ...row, id: `${parent.id}/${row.id}` })) ?? shown,
    },
  });
  return {
    view,
    show(rows) {
      // A redraw closes the tooltip that the user is reading.
      if (JSON.stringify(rows) === JSON.stringify(shown)) return;
      shown = rows;
      changed.fire(undefined);
    },
    dispose: () => void vscode.Disposable.from(view, changed).dispose(),
  };
}

/** A tree that asks for its rows only while it is visible: at each `redraw`, and every minute for the ages in them. */
export function createLiveTree(viewId: string, rows: () => Row[]): Omit<Tree, 'show'> & { redraw: () => void } {
  const tree = createTree(viewId);
  const redraw = (): void => (tree.view.visible ? tree.show(rows()) : undefined);
  const ages = setInterval(redraw, MINUTE);
  const all = vscode.Disposable.from(tree, tree.view.onDidChangeVisibility(redraw), {
    dispose: () => clearInterval(ages),
  });
  return { view: tree.view, redraw, dispose: () => void all.dispose() };
}

export function problemRow(problem: string, index: number): Row {
  return { id: `problem ${index}`, label: problem, tooltip: asMarkdown(problem), icon: 'warning', tone: 'warning' };
}

function itemOf(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const color = row.tone && new vscode.ThemeColor(TONES[row.tone]);
  return {
    id: row.id,
    label: asLabel(row.label),
    description: row.description && asLabel(row.description),
    tooltip: row.tooltip && new vscode.MarkdownString(row.tooltip),
    iconPath: row.icon && new vscode.ThemeIcon(row.icon, color),
    contextValue: row.contextValue,
    command: row.command,
    collapsibleState: !row.children?.length ? None : row.expanded ? Expanded : Collapsed,
  };
}
