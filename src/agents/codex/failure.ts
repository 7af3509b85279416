// What Codex records about a turn that failed, and about the plan's allowance.
import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { SECOND } from '../../base/time';
import type { Failure } from '../events';

export function failureOf({ message, codex_error_info: kind }: JsonObject, resetsAt: number): Failure {
  const error = asString(message);
  if (!kind || kind === 'other') return { error };
  return { error, isLimit: kind === 'usage_limit_exceeded', ...(resetsAt > 0 && { resetsAt }) };
}

/** When the last of the full windows resets, or 0 when none is full. */
export function resetOf({ primary, secondary }: JsonObject): number {
  return Math.max(resetIfFull(asObject(primary)), resetIfFull(asObject(secondary)));
}

function resetIfFull(window: JsonObject): number {
  return (asNumber(window.used_percent) ?? 0) >= 100 ? (asNumber(window.resets_at) ?? 0) * SECOND : 0;
}
