import type { PartName } from './model';

export const FORMAT_VERSION = 1;
export const PACKET_LIMIT = 12_000;

export const FILE_TITLE = 'Context Surf Handoff';
export const PACKET_TITLE = 'Context Handoff';

export interface Heading {
  title: string;
  part: PartName;
  /** What stands there when the part is empty. */
  none: string;
}

const NONE = 'None recorded.';
const STANDALONE = 'N/A — standalone session';
const heading = (title: string, part: PartName, none = NONE): Heading => ({ title, part, none });

/** In the packet, each of these also takes in the file's parts that belong under it. */
export const PACKET_HEADINGS = [
  heading('Goal', 'request'),
  heading('Acceptance criteria', 'criteria', 'Those in the requests themselves.'),
  heading('Communication preferences', 'communication'),
  heading('Applicable constraints', 'constraints'),
  heading('Workspace identity', 'workspace'),
  heading('Source lifecycle', 'lifecycle'),
  heading('Completed and verified', 'completed', 'None: no recorded command shows a result that still holds.'),
  heading('Unverified and open', 'open'),
  heading('Failures and discarded approaches', 'failures'),
  heading('Next action', 'next'),
  heading('Destination sentinel', 'sentinel'),
  heading('Recovery', 'recovery'),
];

/** The sections that other tools' handoff files have too. */
export const COMMON_FILE_HEADINGS = [
  heading('Session Info', 'info'),
  heading('Intent Frame', 'intent', STANDALONE),
  heading('Plan', 'plan', STANDALONE),
  heading('Original Task Description', 'request'),
  heading('Completed Work', 'completed'),
  heading('In Progress at Exit', 'inProgress'),
  heading('Pending Work', 'pending'),
  heading('Drift Notes', 'drift'),
  heading('Active Context Files', 'activeContext'),
  heading('Modified Context Files', 'modifiedContext'),
  heading('Scope Notes (Out-of-Band)', 'scope'),
  heading('Recommended Re-entry Point', 'next'),
];

export const FILE_HEADINGS = [
  ...COMMON_FILE_HEADINGS,
  ...PACKET_HEADINGS.filter(({ part }) => !COMMON_FILE_HEADINGS.some((common) => common.part === part)),
];

/** Last in the file, and absent when it would be empty. */
export const REST_HEADING = heading("Rest of the Agent's Replies (for look-up only)", 'rest');
