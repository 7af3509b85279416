import * as vscode from 'vscode';
import type { Host } from '../host';
import { workspaceRoots } from '../workspace';
import type { Place } from './place';

export function thisPlace({ editorHome }: Host): Place {
  return {
    roots: workspaceRoots(),
    editorHome,
    isTrusted: vscode.workspace.isTrusted,
  };
}
