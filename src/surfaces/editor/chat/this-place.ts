import * as vscode from 'vscode';
import { workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import type { Place } from './place';

export function thisPlace({ editorHome }: Frame): Place {
  return {
    roots: workspaceRoots(),
    editorHome,
    isTrusted: vscode.workspace.isTrusted,
  };
}
