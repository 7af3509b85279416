// What the editor sends to a session's page. Schemas and not only types, because a page trusts no message.
import * as v from 'valibot';
import { SHOWN_TURN } from '../../../recall/page-message';
import { TIMELINE } from '../../../timeline/messages';

const TEXTS = v.array(v.string());
const BUTTON = v.object({ id: v.string(), title: v.string() });
const BUTTONS = v.array(BUTTON);
const LIST = v.object({ title: v.string(), items: TEXTS });
const ROW = v.object({ text: v.string(), note: v.string(), buttons: BUTTONS });
const SECTION = v.picklist(['state', 'recovery', 'job', 'chart', 'rules', 'lost', 'ask']);

const STEP = v.object({
  title: v.string(),
  status: v.picklist(['done', 'now', 'later']),
  /** The rest is only for a step that can be taken now. */
  text: v.string(),
  lists: v.array(LIST),
  /** What its first button copies or sends. */
  message: v.nullable(v.string()),
  buttons: BUTTONS,
  /** Another way to take the step, which is folded away with the message. */
  byHand: BUTTONS,
});

const PATH = v.object({
  title: v.string(),
  /** Its next step is the page's one thing to do. */
  leads: v.boolean(),
  /** Something else is advised, so it is folded away until it is asked for. */
  isFolded: v.boolean(),
  /** The open warning signs. */
  signs: v.array(ROW),
  steps: v.array(STEP),
});

const SESSION_PAGE = v.object({
  title: v.string(),
  /** The agent and the session's id. */
  subject: v.string(),
  /** Null while the agent is at work. */
  activeAt: v.nullable(v.number()),
  state: v.picklist(['ok', 'aging', 'thin', 'limit', 'unknown']),
  headline: v.string(),
  reasons: TEXTS,
  todo: v.string(),
  primary: v.nullable(BUTTON),
  /** What hides a part of the picture. */
  notices: TEXTS,
  path: v.nullable(PATH),
  job: v.object({ task: v.nullable(v.string()), details: TEXTS, buttons: BUTTONS }),
  timeline: TIMELINE,
  rules: v.object({ rows: v.array(ROW), buttons: BUTTONS }),
  /** Null before the first compaction. */
  lost: v.nullable(v.object({ text: v.string(), lists: v.array(LIST), buttons: BUTTONS })),
  more: BUTTONS,
});

const ANSWER = v.object({
  question: v.string(),
  /** How the search went. */
  text: v.string(),
  /** `turn` is null for a passage of an earlier session, which opens in a tab of its own. */
  passages: v.array(v.object({ place: v.string(), text: v.string(), turn: v.nullable(v.number()) })),
});

/** The demo's caption. */
const GUIDE = v.object({
  step: v.number(),
  of: v.number(),
  text: v.string(),
  /** With any, the first is the page's primary button. */
  buttons: BUTTONS,
  pointsAt: v.optional(SECTION),
});

/** A part that is left out stays as it was. */
export const TO_SESSION = v.object({
  /** The page keeps it, and its tab finds the session by it after a reload. */
  sessionKey: v.string(),
  page: v.optional(SESSION_PAGE),
  /** Why what is shown is no longer current. */
  problem: v.nullish(v.string()),
  dialogue: v.optional(v.object({ ...SHOWN_TURN.entries, problem: v.optional(v.string()) })),
  answer: v.optional(ANSWER),
  guide: v.nullish(GUIDE),
  /** The page goes to this section once for each `serial`. */
  goTo: v.optional(v.object({ section: SECTION, serial: v.number() })),
});

export type ToSession = v.InferOutput<typeof TO_SESSION>;
export type SessionPage = v.InferOutput<typeof SESSION_PAGE>;
export type Button = v.InferOutput<typeof BUTTON>;
export type List = v.InferOutput<typeof LIST>;
export type Row = v.InferOutput<typeof ROW>;
export type Section = v.InferOutput<typeof SECTION>;
export type Step = v.InferOutput<typeof STEP>;
export type Path = v.InferOutput<typeof PATH>;
export type Answer = v.InferOutput<typeof ANSWER>;
export type Guide = v.InferOutput<typeof GUIDE>;
