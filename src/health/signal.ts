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
