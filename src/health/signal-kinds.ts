// The kinds of drift, and how much each counts.
/** `remedy` signals have a cure of their own, and do not count towards a handoff. */
export type Strength = 'strong' | 'weak' | 'remedy';

/** A sign of drift, detected or reported. */
export interface Signal {
  id: string;
  kind: string;
  strength: Strength;
  /** What it is, in a few words. */
  label: string;
  turn: number;
  at: number | null;
  evidence: string;
  source: 'detected' | 'tripwire' | 'user' | 'agent';
  /** Only an open signal counts. A successful recovery resolves it, and so does the end of its cause. */
  status: 'open' | 'dismissed' | 'resolved';
}

interface SignalKind {
  strength: Strength;
  label: string;
  /** What to do about a signal that has a cure of its own. */
  remedy?: 'recite' | 're-read' | 'split';
}

/** What the user or the agent can report. */
export const REPORTED_KINDS = {
  contradiction: { strength: 'strong', label: 'contradicts a decision, the task or a rule' },
  'reopened-scope': { strength: 'strong', label: 'reopens settled scope' },
  'confused-user': { strength: 'strong', label: 'the user is confused' },
  'emptier-replies': { strength: 'weak', label: 'longer but emptier replies' },
  hedging: { strength: 'weak', label: 'hedging on what was settled' },
  'changed-approach': { strength: 'weak', label: 'an unasked change of approach' },
  'vague-goal': { strength: 'weak', label: 'vague references to the goal' },
  'repeated-question': { strength: 'weak', label: 'asks what was already answered' },
  're-explaining': { strength: 'weak', label: 're-explains the task' },
  'unsupported-detail': { strength: 'weak', label: 'a detail that nothing supports' },
  'summary-reliance': { strength: 'weak', label: 'relies on the summary' },
  rework: { strength: 'weak', label: 'rereading or rework from lost context' },
  'goal-changed': { strength: 'weak', label: 'the goal has changed, and the history no longer matters' },
  'style-drift': { strength: 'remedy', label: 'strays from the agreed style', remedy: 'recite' },
  'unexpected-content': { strength: 'remedy', label: 'unexpected file content', remedy: 're-read' },
  'growing-scope': { strength: 'remedy', label: 'growing scope', remedy: 'split' },
} satisfies Record<string, SignalKind>;

export const DETECTED_KINDS = {
  'failing-command': { strength: 'weak', label: 'the same check keeps failing' },
  'edit-misses': { strength: 'weak', label: 'edits keep missing their text' },
  frustration: { strength: 'weak', label: 'the user seems frustrated' },
  tripwire: { strength: 'strong', label: 'a pinned rule was broken' },
  // Health reads the canary itself, so its signal must not count a second time.
  canary: { strength: 'remedy', label: 'the canary tripped' },
} satisfies Record<string, SignalKind>;

export const NOT_DRIFT = 'Iterating, simplifying and asking about new things are not drift.';

export function reportedKind(name: string): SignalKind | undefined {
  return Object.entries<SignalKind>(REPORTED_KINDS).find(([kind]) => kind === name)?.[1];
}

export function countsAsDrift({ status, strength }: Signal): boolean {
  return status === 'open' && strength !== 'remedy';
}

/** Journals hold a broken rule's evidence in this form, so it is a stored format. */
const AGAINST = ', against the rule "';

export function breachEvidence(deed: string, rule: string): string {
  return `${deed}${AGAINST}${rule}"`;
}

/** The rule that a tripwire's signal is about, and what the agent did: `edited a.ts`, `ran git push`. */
export function brokenRule({ kind, evidence }: Signal): { rule: string; deed: string } | undefined {
  const at = kind === 'tripwire' ? evidence.indexOf(AGAINST) : -1;
  return at === -1 ? undefined : { deed: evidence.slice(0, at), rule: evidence.slice(at + AGAINST.length, -1) };
}

export function describeSignal({ turn, label, strength, evidence }: Signal): string {
  return `Turn ${turn}: ${label}${strength === 'remedy' ? '' : ` (${strength})`}${evidence ? `: ${evidence}` : ''}`;
}
