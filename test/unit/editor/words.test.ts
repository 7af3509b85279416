import assert from 'node:assert/strict';
import { contributes } from '../../../package.json';
import { TOOLS } from '../../../src/actions/tools';
import { MORE_ACTIONS } from '../../../src/surfaces/editor/palette';

/** The terms of files, JSON and the agents' skill, which mean nothing to a new user. */
const PRIVATE =
  /\b(?:sentinel|packet|recital|episode|transfer|destination|source|(?:re-)?anchor|tripwire|intent|drift|signal|zone|consumed|pending|cold review|contract)s?\b|HANDOFF[ _](?:VERIFIED|REGRESSION)/i;

/** Ids, conditions, and what only a model reads. */
const NOT_SHOWN =
  /^(?:id|command|view|when|group|icon|path|markdown|completionEvents|toolReferenceName|modelDescription|inputSchema|enum|default)$/;

function textsIn(value) {
  if (typeof value === 'string') return [value.replace(/\(command:[^)]*\)/g, '')];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => (NOT_SHOWN.test(key) ? [] : textsIn(part)));
}

describe("The editor's words", () => {
  it('hold no private term in titles, views, settings, chat, the walkthrough or confirmations', () => {
    const { chatParticipants, ...rest } = contributes;
    const texts = [
      ...textsIn(rest),
      // A slash command keeps its released name.
      ...chatParticipants
        .flatMap((participant) => [participant, ...participant.commands])
        .map((each) => each.description),
      ...MORE_ACTIONS.flatMap(({ title, entries }) => [title, ...entries.map(([, explanation]) => explanation)]),
      ...TOOLS.flatMap(({ confirmation }) => confirmation ?? []),
    ];
    assert.ok(texts.includes('Task and Rules'));
    assert.deepEqual(
      texts.filter((text) => PRIVATE.test(text)),
      [],
    );
  });
});
