// What the editor sends to the dialogue's page. A schema and not only a type, because a page trusts no message.
import * as v from 'valibot';

const MESSAGE = v.object({
  speaker: v.string(),
  at: v.nullable(v.number()),
  kind: v.picklist(['request', 'prose', 'operation']),
  /** Its text, in three parts. Only the passage that was opened is `marked`. */
  before: v.string(),
  marked: v.string(),
  after: v.string(),
});

export const SHOWN_TURN = v.object({ number: v.number(), at: v.nullable(v.number()), messages: v.array(MESSAGE) });

export const TO_DIALOGUE = v.object({
  sessionId: v.string(),
  title: v.string(),
  turns: v.array(SHOWN_TURN),
  hasEarlier: v.boolean(),
  hasLater: v.boolean(),
});

export type Excerpt = v.InferOutput<typeof TO_DIALOGUE>;
export type ShownTurn = v.InferOutput<typeof SHOWN_TURN>;
export type ShownMessage = v.InferOutput<typeof MESSAGE>;
