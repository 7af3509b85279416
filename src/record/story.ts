import type { Emit, EventOf, SessionEvent } from '../agents/events';
import { plainText } from '../base/text';
import { asEdit, checksIn } from '../commands/classify';
import { redact } from '../secrets/redact';
import type { Operation } from './runs';
import type { Session, UserWords } from './session';

/** What a bounded `Session` lets go of and a handoff needs. Nothing in it is redacted yet: see `cleaned`. */
export interface Story {
  words: Omit<UserWords, 'at'>[];
  replies: Reply[];
  /** Commands and subagents that ended, and edits that were applied, in order. */
  steps: Operation[];
  /** From the agent's plan mode. */
  plans: { turn: number; text: string }[];
}

export interface Reply {
  turn: number;
  text: string;
  /** The agent stopped after it, rather than going on to a call. */
  isFinal: boolean;
}

const STEPS_KEPT = 3000;
const OUTPUTS_KEPT = 400;
/** Far more than is ever shown, so that a secret across the cut is not among what is. */
const OUTPUT_END = 12_000;

export function cleaned(text: string): string {
  return redact(plainText(text.replace(/\r\n?/g, '\n')));
}

export function startStory(): { apply: Emit; story: Story } {
  const story: Story = { words: [], replies: [], steps: [], plans: [] };
  const started = new Map<
    string,
    { action: Operation['action']; at: number | null; after?: Operation; isInBackground?: boolean }
  >();
  let turn = 0;
  let open: Reply | undefined;

  function endCall(event: EventOf<'tool-end'>): void {
    const call = started.get(event.id);
    if (!call) return;
    if (event.outcome === 'background') return void (call.isInBackground = true);
    started.delete(event.id);
    const { action, isInBackground, after } = call;
    if (event.outcome === 'denied' || (action.type === 'edit' && event.outcome !== 'ok')) return;
    // A check in the background tested the code as it was when it started.
    const isPlacedAtStart = isInBackground && action.type === 'command' && checksIn(action.command).length > 0;
    const position = isPlacedAtStart ? story.steps.findLastIndex((step) => step === after) + 1 : story.steps.length;
    story.steps.splice(position, 0, {
      turn,
      at: event.at ?? call.at,
      action: action.type === 'edit' && event.paths?.length ? { ...action, paths: event.paths } : action,
      outcome: event.outcome,
      exitCode: event.exitCode ?? null,
      output: event.output && endOf(event.output),
    });
    const aged = story.steps.at(-OUTPUTS_KEPT);
    if (aged) aged.output = undefined;
    if (story.steps.length > STEPS_KEPT * 2) story.steps.splice(0, STEPS_KEPT);
  }

  function apply(event: SessionEvent): void {
    if (event.kind === 'prompt') {
      story.words.push({ turn: ++turn, via: 'prompt', text: event.text });
      open = undefined;
    } else if (event.kind === 'user-words') {
      story.words.push({ turn, via: event.via, text: event.text, question: event.question });
    } else if (event.kind === 'reply' && event.text.trim()) {
      if (open) open.isFinal = false;
      story.replies.push((open = { turn, text: event.text, isFinal: true }));
    } else if (event.kind === 'tool-start') {
      const action = asEdit(event.name, event.action);
      if (action.type !== 'read' && action.type !== 'other')
        started.set(event.id, { action, at: event.at ?? null, after: story.steps.at(-1) });
      if (open) open.isFinal = false;
    } else if (event.kind === 'tool-end') {
      endCall(event);
    } else if (event.kind === 'plan') {
      story.plans = [...story.plans.filter((plan) => plan.turn !== turn), { turn, text: event.text }];
    } else if (event.kind === 'turn-end') {
      open = undefined;
    } else if (event.kind === 'rewind' && event.keepTurns < turn) {
      turn = Math.max(0, event.keepTurns);
      const isKept = (item: { turn: number }): boolean => item.turn <= turn;
      Object.assign(story, {
        words: story.words.filter(isKept),
        replies: story.replies.filter(isKept),
        steps: story.steps.filter(isKept),
        plans: story.plans.filter(isKept),
      });
      open = undefined;
    }
  }
  return { apply, story };
}

function endOf(output: string): string {
  if (output.length <= OUTPUT_END) return output;
  const end = output.slice(-OUTPUT_END);
  // A slice would keep the whole output alive; splitting and joining makes a copy.
  return end.split('\n').slice(1).join('\n');
}

/** As much of the story as the bounded session still holds. */
export function storyOfSession({ userWords, replies, actions }: Session): Story {
  return {
    words: userWords,
    plans: [],
    replies: replies.map((reply) => ({ ...reply, isFinal: true })),
    steps: actions
      .filter(({ action, outcome }) => outcome === 'ok' || (action.type === 'command' && outcome === 'failed'))
      .map(({ reason, ...operation }) => ({ ...operation, output: reason })),
  };
}
