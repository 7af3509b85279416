import * as v from 'valibot';
import { NOTE_KINDS } from '../../anchor/anchor';
import { NOT_DRIFT, REPORTED_KINDS } from '../../health/signal-kinds';

// The extension host loads this file, so it imports no action. Every word here is spent from the agent's context.

export interface ToolDefinition {
  title: string;
  description: string;
  input: v.StrictObjectSchema<v.ObjectEntries, undefined>;
  /** What it writes, as a question for the user. A tool without it only reads. */
  writes?: string;
}

function text(description: string, longest = 2000): v.GenericSchema<string> {
  return v.pipe(v.string(), v.maxLength(longest), v.description(description));
}

const session = v.optional(text('Omit it, unless an answer asks for it', 200));
const nextAction = v.optional(text('What to do next, exactly'));
const note = v.optional(text('What the record does not show'));

export const TOOLS = {
  surf_status: {
    title: 'Session Status',
    description:
      "This session's measured health (context use, compactions, zone, canary, signals) and the next step. For long work, or when asked about context.",
    input: v.strictObject({ session }),
  },
  surf_anchor_check: {
    title: 'Anchor Check',
    description:
      "Give an action to get the lines of the user's task, rules and plan that bear on it, or a quotation to learn whether they hold it. In long work, once per unit of work, before side effects.",
    input: v.strictObject({
      action: v.optional(text('What you are about to do')),
      quotation: v.optional(text('What you believe the anchor says')),
      session,
    }),
  },
  surf_report_signal: {
    title: 'Report Drift',
    description: `Report a sign that this session is drifting. ${NOT_DRIFT}`,
    input: v.strictObject({ kind: v.picklist(Object.keys(REPORTED_KINDS)), evidence: text('What happened'), session }),
    writes: 'Record this sign of drift?',
  },
  surf_recover: {
    title: 'Recover',
    description: 'Take the one next step after drift: re-anchor, cold review, ask the user, or exit with a handoff.',
    input: v.strictObject({
      outcome: v.optional(v.picklist(['resolved', 'failed', 'goal-changed'])),
      review: v.optional(text("The cold reviewer's answer", 20_000)),
      nextAction,
      session,
    }),
    writes: 'Take the next step of recovery? The last step writes a handoff.',
  },
  surf_add_note: {
    title: 'Add a Note',
    description: 'Record a decision, dead end, change of scope or next action, so that it outlives this context.',
    input: v.strictObject({ kind: v.picklist(NOTE_KINDS), text: text('The note, with its reason'), session }),
    writes: 'Add this note to the anchor and to later handoffs?',
  },
  surf_checkpoint: {
    title: 'Save a Checkpoint',
    description: "Save this session's state to its checkpoint file, and carry on.",
    input: v.strictObject({ note, nextAction, session }),
    writes: 'Save a checkpoint in .context-surfing?',
  },
  surf_write_handoff: {
    title: 'Write a Handoff',
    description: "Write a handoff for a fresh session from this session's record. It starts nothing.",
    input: v.strictObject({ nextAction, note, exitReason: v.optional(text('Why this session ends')), session }),
    writes: 'Write a handoff in .context-surfing?',
  },
  surf_validate_handoff: {
    title: 'Validate a Handoff',
    description: 'Check a handoff for missing parts, placeholders and secrets. Give its file, or the text of a packet.',
    input: v.strictObject({
      file: v.optional(text('Its path in the workspace')),
      text: v.optional(text('The whole packet', 200_000)),
    }),
  },
  surf_verify_handoff: {
    title: 'Verify a Handoff',
    description:
      "Compare the workspace's path, branch, HEAD and content with a handoff that you received. It lists the sentinel commands, and does not run them.",
    input: v.strictObject({ file: v.optional(text('Its path in the workspace')) }),
  },
  surf_finish: {
    title: 'Finish Session',
    description: 'List open plan items and stale checks, or confirm that the work is ready for review.',
    input: v.strictObject({ session }),
  },
} satisfies Record<string, ToolDefinition>;

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = v.InferOutput<(typeof TOOLS)[Name]['input']>;

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(TOOLS, name);
}

export const TOOL_LIST: (ToolDefinition & { name: ToolName })[] = Object.keys(TOOLS)
  .filter(isToolName)
  .map((name) => ({ name, ...TOOLS[name] }));
