import type { HookCall, HookDialect } from '../../agents/hook-dialect';
import type { Settings } from '../../storage/setting-table';
import type { SessionView } from '../session-view';

/** What the steps of one hook call share. */
export interface Firing {
  call: HookCall;
  dialect: HookDialect;
  /** The session's key, known even before its transcript exists. */
  key: string;
  /** Null when the session's folder is not on this machine. */
  root: string | null;
  settings: Settings;
  /** Undefined while the transcript is missing, unreadable or not yet read to its end. */
  view: SessionView | undefined;
  now: number;
}
