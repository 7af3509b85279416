import assert from 'node:assert/strict';

const STATUS_WORD = /HANDOFF [A-Z]|\b[A-Z]+_[A-Z_]+\b|CHECKPOINTED|\bGoal\b/;
const TERM =
  /\b(?:sentinel|packet|transfer|destination|source|identity|standing authorization|verdict|pending|consumed)s?\b/i;

/** Fails on a status word, or on a term that only somebody who has read the manual knows. */
export function assertPlain(text) {
  assert.doesNotMatch(text, STATUS_WORD);
  assert.doesNotMatch(text, TERM);
}
