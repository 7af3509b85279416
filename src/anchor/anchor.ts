// The shape of a session's anchor.
import { fencedLines } from '../base/markdown';
import type { Said } from '../record/task';
import type { RuleInForce } from '../rules/rule';
import { sentencesOf } from '../rules/sentences';
import { isEmphatic, ruleIn } from '../rules/wording';
import type { IntentFields } from './intent';
import type { OpenItem, Plan } from './plan';

export interface AnchorFile {
  /** Absolute. */
  path: string;
  /** Its path from the workspace, where it lies in it. */
  name: string;
  /** Someone else changed it after the agent last read or wrote it. */
  changedSinceRead: boolean;
  editedBySession: boolean;
}

/** A part of the anchor, redacted but otherwise verbatim. Without a path it comes from the chat, and `name` says where. */
export interface AnchorDocument extends Omit<AnchorFile, 'path'> {
  path: string | null;
  text: string;
}

export type PlanSource = 'chosen' | 'written' | 'read' | 'plan-mode' | 'todos';

/** The truth about the task, held outside the agent. Plain JSON. */
export interface Anchor {
  /** `full` with an intent frame and a plan, `partial` with one of them or a resumed handoff. */
  strength: 'full' | 'partial' | 'standalone';
  task: Said | null;
  scopeChange: Said | null;
  instructions: (AnchorDocument & AnchorFile)[];
  intent: (AnchorDocument & { fields: IntentFields; check: string | null }) | null;
  /** The name of a saved frame that this session does not follow, when it has none. */
  unusedIntent: string | null;
  plan: (AnchorDocument & Plan & { from: PlanSource }) | null;
  /** The handoff that the session resumed. */
  handoff: AnchorDocument | null;
  openItems: OpenItem[];
  rules: RuleInForce[];
  notes: Note[];
  /** Other documents that the agent read. They are named, never loaded. */
  otherFiles: AnchorFile[];
  /** Names of files that the session relied on and that are gone. */
  missing: string[];
  /** What could not be read, and why. The rest still holds. */
  problems: string[];
  /** The one of those that keeps the session's plan from being known. */
  planFault: string | null;
  /** Files whose change, arrival or removal would change the anchor. */
  watch: string[];
}

export function strengthOf({ intent, plan, handoff }: Pick<Anchor, 'intent' | 'plan' | 'handoff'>): Anchor['strength'] {
  if (intent && plan) return 'full';
  return (intent ?? plan ?? handoff) ? 'partial' : 'standalone';
}

export function documentsOf({ intent, plan, handoff, instructions }: Anchor): AnchorDocument[] {
  return [intent, plan, handoff, ...instructions].filter((document) => document !== null);
}

export function untrackedPlan(name: string): string {
  return `The plan (${name}) has no checkboxes, so its progress is not tracked.`;
}

/** The problems that are worth a warning. A plan in prose is not one. */
export function faultsOf({ problems, plan }: Anchor): string[] {
  return problems.filter((problem) => !plan || problem !== untrackedPlan(plan.name));
}

export function changedFilesOf(anchor: Anchor): string[] {
  return [...documentsOf(anchor), ...anchor.otherFiles].filter((file) => file.changedSinceRead).map(({ name }) => name);
}

/** All of an instruction file is meant to last, so here any order or prohibition counts. */
const DIRECTIVE = /\b(?:MUST|NEVER|ALWAYS|must)\b|^(?:Do not|Don['’]t|Avoid|Prefer|Use|Only|Keep|Follow|Ensure) /;

/** The lines of an instruction file that bind the most, in the file's order. */
export function keyConstraintsOf(text: string, most = 5): string[] {
  const fenced = fencedLines(text);
  const binding = text
    .split('\n')
    .filter((line, index) => !fenced.has(index) && !line.trimEnd().endsWith(':'))
    .flatMap(sentencesOf)
    .filter((sentence) => DIRECTIVE.test(sentence) || ruleIn(sentence) !== undefined);
  const kept = new Set([...binding.filter(isEmphatic), ...binding].slice(0, most * 2));
  const chosen = [...kept].slice(0, most);
  return [...new Set(binding)].filter((sentence) => chosen.includes(sentence));
}

export const NOTE_KINDS = ['decision', 'dead-end', 'scope', 'next-action'] as const;

export interface Note extends Said {
  kind: (typeof NOTE_KINDS)[number];
  at: number;
}
