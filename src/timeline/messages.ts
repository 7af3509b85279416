// What the editor and its pages send each other.
import * as v from 'valibot';
import { INSIGHTS } from './insights';

// Schemas and not only types, because a timeline crosses into a page, which trusts no message.

const COUNT = v.pipe(v.number(), v.finite());
const CANARY_STATES = ['absent', 'alive', 'warning', 'tripped'] as const;

const TURN = v.object({
  turn: COUNT,
  at: v.nullable(COUNT),
  prompt: v.string(),
  /** The transcript holds more of the prompt. */
  isCut: v.boolean(),
  /** The context at the turn's last request. */
  tokens: v.nullable(COUNT),
  /** How much the context grew. Null where either figure is missing, or a compaction lies between them. */
  added: v.nullable(COUNT),
  /** A compaction lies between the previous turn's figure and this one's. */
  afterCompaction: v.boolean(),
  /** How full the context was just before that compaction. */
  compactedAt: v.nullable(COUNT),
  toolCalls: COUNT,
  canary: v.picklist(CANARY_STATES),
});

const MARK = v.object({
  kind: v.picklist(['compaction', 'canary', 'signal', 'checkpoint', 'handoff']),
  turn: COUNT,
  text: v.string(),
  /** A canary's new state, or `settled` for a signal that was dismissed or resolved. */
  tone: v.optional(v.picklist([...CANARY_STATES, 'settled'])),
});

const LEVEL = v.object({ kind: v.picklist(['checkpoint', 'handoff', 'compaction', 'limit']), tokens: COUNT });

const OUTLOOK = v.variant('kind', [
  v.object({ kind: v.literal('range'), fewest: COUNT, most: COUNT, until: LEVEL }),
  v.object({ kind: v.literal('reached'), until: LEVEL }),
  v.object({ kind: v.literal('unknown'), why: v.string() }),
]);

const TIMELINE = v.object({
  title: v.string(),
  agentName: v.string(),
  sessionId: v.string(),
  state: v.picklist(['ok', 'aging', 'thin', 'unknown']),
  statusLine: v.string(),
  /** Why it is not `ok`, and what hides a part of the picture. */
  notes: v.array(v.string()),
  nextStep: v.string(),
  tokens: v.nullable(COUNT),
  /** The usage that the agent's own meter shows as 100%, and as 0%. */
  limit: v.nullable(COUNT),
  floor: v.number(),
  levels: v.array(LEVEL),
  /** Consecutive, oldest first. A very long session lacks its first ones. */
  turns: v.array(TURN),
  /** In the order of their turns. */
  marks: v.array(MARK),
  /** Sizes are in characters: no agent records the tokens of one result. */
  largestResults: v.array(v.object({ turn: COUNT, tool: v.string(), target: v.string(), size: COUNT })),
  outlook: OUTLOOK,
});

export type Timeline = v.InferOutput<typeof TIMELINE>;
export type Turn = v.InferOutput<typeof TURN>;
export type Mark = v.InferOutput<typeof MARK>;
export type Level = v.InferOutput<typeof LEVEL>;
export type Outlook = v.InferOutput<typeof OUTLOOK>;

/** What the editor and its pages say to each other. A message that fits no schema is dropped. */

export const TO_TIMELINE = v.variant('type', [
  /** The page keeps `sessionKey`, by which its tab finds the session again after a reload. */
  v.object({ type: v.literal('timeline'), timeline: TIMELINE, sessionKey: v.optional(v.string()) }),
  /** What is shown is no longer current. */
  v.object({ type: v.literal('problem'), text: v.string() }),
]);

export const TO_INSIGHTS = v.variant('type', [
  v.object({ type: v.literal('scanning'), text: v.string(), fraction: v.nullable(v.number()) }),
  v.object({ type: v.literal('insights'), insights: INSIGHTS }),
  v.object({ type: v.literal('stopped'), text: v.string() }),
]);

export const FROM_PAGE = v.variant('type', [
  /** The page has loaded, as it does anew each time its tab is shown. */
  v.object({ type: v.literal('ready') }),
  /** Asks for the whole of a prompt that is cut. */
  v.object({ type: v.literal('prompt'), turn: v.number() }),
  v.object({ type: v.literal('handoff') }),
  v.object({ type: v.literal('scan') }),
  v.object({ type: v.literal('cancel') }),
  /** A row of Insights leads to its session. */
  v.object({ type: v.literal('session'), key: v.string() }),
  /** Ask for more turns of a dialogue. */
  v.object({ type: v.literal('earlier') }),
  v.object({ type: v.literal('later') }),
]);

export type ToTimeline = v.InferOutput<typeof TO_TIMELINE>;
export type ToInsights = v.InferOutput<typeof TO_INSIGHTS>;
export type FromPage = v.InferOutput<typeof FROM_PAGE>;
