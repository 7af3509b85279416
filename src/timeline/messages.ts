// What the editor and its pages send each other.
import * as v from 'valibot';
import { INSIGHTS } from './insights';

// Schemas and not only types, because a timeline crosses into a page, which trusts no message.

const COUNT = v.pipe(v.number(), v.finite());
const CANARY_STATES = ['absent', 'alive', 'warning', 'tripped'] as const;

const TURN = v.object({
  turn: COUNT,
  at: v.nullable(COUNT),
  /** How much the context grew. Null where either figure is missing, or a compaction lies between them. */
  added: v.nullable(COUNT),
  toolCalls: COUNT,
  canary: v.picklist(CANARY_STATES),
  /** The places of its first and last point. */
  first: COUNT,
  last: COUNT,
});

/** One request to the model. A turn or a compaction that no request follows has a point without a figure. */
const POINT = v.object({ turn: COUNT, at: v.nullable(COUNT), tokens: v.nullable(COUNT), afterCompaction: v.boolean() });

const MARK = v.object({
  kind: v.picklist(['compaction', 'canary', 'signal', 'checkpoint', 'handoff']),
  turn: COUNT,
  /** The place of its point. */
  point: COUNT,
  text: v.string(),
  /** A canary's new state, or `settled` for a signal that was dismissed or resolved. */
  tone: v.optional(v.picklist([...CANARY_STATES, 'settled'])),
});

const LEVEL = v.object({ kind: v.picklist(['aging', 'thin', 'compaction', 'limit']), tokens: COUNT });

const OUTLOOK = v.variant('kind', [
  v.object({ kind: v.literal('range'), fewest: COUNT, most: COUNT }),
  v.object({ kind: v.literal('reached') }),
  v.object({ kind: v.literal('unknown'), why: v.string() }),
]);

export const TIMELINE = v.object({
  tokens: v.nullable(COUNT),
  /** The usage that the agent's own meter shows as 100%, and as 0%. */
  limit: v.nullable(COUNT),
  floor: v.number(),
  levels: v.array(LEVEL),
  /** Consecutive, oldest first. A very long session lacks its first ones. */
  turns: v.array(TURN),
  points: v.array(POINT),
  /** In the order of their points. */
  marks: v.array(MARK),
  /** Sizes are in characters: no agent records the tokens of one result. */
  largestResults: v.array(v.object({ turn: COUNT, tool: v.string(), target: v.string(), size: COUNT })),
  outlook: OUTLOOK,
});

export type Timeline = v.InferOutput<typeof TIMELINE>;
export type Turn = v.InferOutput<typeof TURN>;
export type Point = v.InferOutput<typeof POINT>;
export type Mark = v.InferOutput<typeof MARK>;
export type Level = v.InferOutput<typeof LEVEL>;
export type Outlook = v.InferOutput<typeof OUTLOOK>;

/** What the editor and its pages say to each other. A message that fits no schema is dropped. */

export const TO_INSIGHTS = v.variant('type', [
  v.object({ type: v.literal('scanning'), text: v.string(), fraction: v.nullable(v.number()) }),
  v.object({ type: v.literal('insights'), insights: INSIGHTS }),
  v.object({ type: v.literal('stopped'), text: v.string() }),
]);

export const FROM_PAGE = v.variant('type', [
  /** The page has loaded, as it does anew each time its tab is shown. */
  v.object({ type: v.literal('ready') }),
  /** Asks for a turn's dialogue, perhaps with a passage of the last answer marked. */
  v.object({ type: v.literal('turn'), turn: v.number(), passage: v.optional(v.number()) }),
  v.object({ type: v.literal('ask'), question: v.string() }),
  /** A page knows a button only by its id, so none of its text can become a command. */
  v.object({ type: v.literal('press'), id: v.string() }),
  v.object({ type: v.literal('scan') }),
  v.object({ type: v.literal('cancel') }),
  /** A row of Insights leads to its session. */
  v.object({ type: v.literal('session'), key: v.string() }),
  /** Ask for more turns of a dialogue. */
  v.object({ type: v.literal('earlier') }),
  v.object({ type: v.literal('later') }),
]);

export type ToInsights = v.InferOutput<typeof TO_INSIGHTS>;
export type FromPage = v.InferOutput<typeof FROM_PAGE>;
