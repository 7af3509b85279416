import type { WorkspaceFile } from '../../../base/settings';

export interface Progress {
  message?: string;
  /** How much is done, from 0 to 1. */
  fraction?: number;
}

export interface JobRequest {
  id: number;
  name: string;
  args: unknown[];
  /** Shared memory, so that a job that never yields still sees that it was cancelled. */
  cancelled: Int32Array;
  workspaceFile: WorkspaceFile;
}

export type ToThread = ({ type: 'run' } & JobRequest) | { type: 'cancel'; id: number };

export type FromThread =
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'done'; id: number; result: unknown }
  | { type: 'failed'; id: number; message: string; stack?: string; isForeseen: boolean };

export interface WatchRequest {
  /** Updates carry it back, so that one for an earlier request is known as such. */
  id: number;
  roots: string[];
  /** The editor's own `User` folder, where its chat keeps sessions. */
  editorHome: string;
  /** The extension's own folder for this workspace. A window with no folder has none. */
  storage: string | undefined;
  workspaceFile: WorkspaceFile;
}

export type FromWatch = WatchUpdate | 'handoffs changed';

export interface WatchUpdate {
  id: number;
  /** Every session's key, in order. */
  keys: string[];
  /** The views that changed, each as JSON, so that the extension host can parse a few at a time. */
  changed: string[];
  problems: string[];
}
