import * as v from 'valibot';
import { INSIGHTS } from './insights';
import { TIMELINE } from './timeline';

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
]);

export type ToTimeline = v.InferOutput<typeof TO_TIMELINE>;
export type ToInsights = v.InferOutput<typeof TO_INSIGHTS>;
export type FromPage = v.InferOutput<typeof FROM_PAGE>;
