import * as v from 'valibot';
import { entryKind } from '../../storage/journal';

// The hook reads these, so this file imports nothing heavy.

/** In the session's journal, for each handoff written from it. */
export const HANDOFF_ENTRY = entryKind(
  'handoff',
  v.object({
    id: v.string(),
    path: v.string(),
    turn: v.number(),
    exitReason: v.string(),
    /** The kinds of the signals that were open. */
    signals: v.array(v.string()),
    missingAnchorFiles: v.array(v.string()),
  }),
);

/** In the session's journal, each time its checkpoint is refreshed. */
export const CHECKPOINT_ENTRY = entryKind(
  'checkpoint',
  v.object({
    id: v.string(),
    path: v.string(),
    turn: v.number(),
    reason: v.picklist(['requested', 'aging', 'compaction', 'turn-end']),
    signals: v.array(v.string()),
    compactions: v.number(),
    /** Whether the turn had ended. */
    turnEnded: v.boolean(),
  }),
);

/** In the workspace's journal. It is what makes a handoff ours: a file's own front matter proves nothing. */
export const WRITTEN_ENTRY = entryKind('handoff-written', v.object({ id: v.string(), name: v.string() }));
