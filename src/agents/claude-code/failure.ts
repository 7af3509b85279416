// What Claude Code records about a request that failed for good.
import { asNumber, asObject, type JsonObject } from '../../base/json';
import { SECOND } from '../../base/time';
import type { Failure } from '../events';
import { textOf } from '../parsing';

/** `error: "rate_limit"` alone says nothing: a passing 429 has it too. */
export function failureOf(record: JsonObject): Failure {
  const error = textOf(asObject(record.message).content);
  const quota = asObject(record.quotaLimits);
  if (record.apiErrorIsTransient === true) return { error, isLimit: false };
  const isLimit =
    record.apiError === 'usage_limit_reached' || quota.status === 'rejected' || record.error === 'billing_error';
  const seconds = asNumber(quota.resetsAt);
  return isLimit ? { error, isLimit, resetsAt: seconds && seconds * SECOND } : { error };
}
