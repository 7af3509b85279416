// Every action, in the order of `surf help --all`. All surfaces are made from this table.
import type { Action } from './action';
import { ANCHOR_ACTIONS, SHOW_ANCHOR } from './anchor';
import { ANCHOR_CHECK_ACTIONS } from './anchor-check';
import { ARCHIVE_ACTIONS } from './archive';
import { ASSESS } from './assess';
import { CANARY_ACTIONS } from './canary';
import { CONFIG_ACTIONS } from './config';
import { DEMO } from './demo';
import { FINISH } from './finish';
import { HANDOFF_FILE_ACTIONS } from './handoff-file';
import { HANDOFF_LIST_ACTIONS } from './handoff-list';
import { RESUME_ACTIONS } from './handoff-resume';
import { REVIEW_HANDOFF } from './handoff-review';
import { CHECKPOINT, WRITE_HANDOFF } from './handoff-write';
import type { InputOf } from './input';
import { INSIGHTS } from './insights';
import { INSTALL_ACTIONS } from './install';
import { MODE_ACTIONS } from './mode';
import { OUTPUT_ACTIONS } from './output';
import { RECALL_ACTIONS } from './recall';
import { RECOVER } from './recover';
import { RULE_ACTIONS } from './rules';
import { SIGNAL_ACTIONS } from './signal';
import { STATUS } from './status';
import { STATUSLINE } from './statusline';
import { TRANSFER_ACTIONS } from './transfers';

export const ACTION_GROUPS = {
  Health: [STATUS, STATUSLINE, ASSESS, ...CANARY_ACTIONS, INSIGHTS, DEMO],
  Handoff: [
    WRITE_HANDOFF,
    REVIEW_HANDOFF,
    ...HANDOFF_LIST_ACTIONS,
    ...HANDOFF_FILE_ACTIONS,
    CHECKPOINT,
    ...RESUME_ACTIONS,
    ...TRANSFER_ACTIONS,
    ...ARCHIVE_ACTIONS,
  ],
  Recall: RECALL_ACTIONS,
  Anchor: [
    SHOW_ANCHOR,
    ...ANCHOR_CHECK_ACTIONS,
    ...ANCHOR_ACTIONS,
    ...RULE_ACTIONS,
    ...SIGNAL_ACTIONS,
    RECOVER,
    FINISH,
  ],
  Mode: [...MODE_ACTIONS, ...OUTPUT_ACTIONS],
  Agents: INSTALL_ACTIONS,
  Settings: CONFIG_ACTIONS,
};

export const ACTIONS: Action[] = Object.values(ACTION_GROUPS).flat();

type Listed = (typeof ACTION_GROUPS)[keyof typeof ACTION_GROUPS][number];
export type ActionName = Listed['name'];
export type ActionInput<Name extends ActionName> = InputOf<Extract<Listed, { name: Name }>['input']>;
export type ActionData<Name extends ActionName> = Awaited<ReturnType<Extract<Listed, { name: Name }>['run']>>['data'];
