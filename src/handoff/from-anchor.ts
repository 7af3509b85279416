import { documentsOf, keyConstraintsOf, type Anchor, type AnchorDocument, type Note } from '../anchor/anchor';
import { episodeOf } from '../anchor/drift';
import { entireOf, type EntireState } from '../anchor/entire';
import type { OpenItem } from '../anchor/plan';
import { readAnchor } from '../anchor/read-anchor';
import type { SessionView } from '../health/session-view';
import { describeSignal } from '../health/signal-kinds';
import type { RuleInForce } from '../rules/rule';

export interface ContextFile {
  /** Its path from the workspace, where it lies in it. */
  name: string;
  role: 'instructions' | 'intent' | 'plan' | 'handoff' | 'document';
  keyConstraints: string[];
  /** Edited by the session, or changed since the agent read it: it must be read afresh. */
  modified: boolean;
}

/** All of it is redacted. */
export interface HandoffAnchor {
  strength: Anchor['strength'];
  /** Verbatim. `path` is null for one from the chat, and `name` says where it came from. */
  intent: AnchorDocument | null;
  plan: AnchorDocument | null;
  /** The open work of the plan and the todo list, in order. */
  openItems: OpenItem[];
  openQuestions: string[];
  /** The success criteria of the intent frame and the plan. */
  criteria: string[];
  contextFiles: ContextFile[];
  missingFiles: string[];
  rules: RuleInForce[];
  notes: Note[];
  /** Each open signal with its turn and evidence, then what recovery has tried. */
  driftNotes: string[];
  entire: EntireState;
  problems: string[];
}

export async function anchorForHandoff(view: SessionView): Promise<HandoffAnchor> {
  const anchor = readAnchor(view);
  const { strength, intent, plan, openItems, rules, notes, problems } = anchor;
  return {
    strength,
    intent,
    plan,
    openItems,
    openQuestions: plan?.openQuestions.map(({ text }) => text) ?? [],
    criteria: [intent?.fields.criteria ?? [], plan?.criteria.map(({ text }) => text) ?? []].flat(),
    contextFiles: contextFilesOf(anchor),
    missingFiles: anchor.missing,
    rules,
    notes,
    driftNotes: [
      ...view.signals.filter(({ status }) => status === 'open').map(describeSignal),
      ...episodeOf(view).history,
    ],
    entire: await entireOf(view),
    problems,
  };
}

function contextFilesOf(anchor: Anchor): ContextFile[] {
  const roles = new Map<unknown, ContextFile['role']>([
    [anchor.intent, 'intent'],
    [anchor.plan, 'plan'],
    [anchor.handoff, 'handoff'],
  ]);
  return [...documentsOf(anchor), ...anchor.otherFiles]
    .filter(({ path }) => path !== null)
    .map((file) => {
      const role = roles.get(file) ?? ('text' in file ? 'instructions' : 'document');
      const keyConstraints = role === 'instructions' && 'text' in file ? keyConstraintsOf(file.text) : [];
      return { name: file.name, role, keyConstraints, modified: file.changedSinceRead || file.editedBySession };
    });
}
