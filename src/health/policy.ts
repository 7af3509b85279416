export interface Thresholds {
  checkpointRatio: number;
  handoffRatio: number;
  checkpointCompactions: number;
  handoffCompactions: number;
  checkpointSignals: number;
  handoffSignals: number;
}

/** The user's settings, as far as health depends on them. */
export interface Policy {
  thresholds: Thresholds;
  zones: { policy: 'balanced' | 'strict'; greenUpTo: number; yellowUpTo: number };
  contextLimit: number | null;
  standingAuthorization: boolean;
}
