import { SurfError } from '../../../base/errors';
import { clip } from '../../../base/text';
import type { SessionView } from '../../../health/session-view';
import { statusLine } from '../../../health/status';
import { sessionsAt, type Place } from './place';
import { list, text, type Followup, type Reply } from './reply';
import type { SlashCommand } from './slash-commands';

/** One message to `@surf`. */
export interface Asking {
  place: Place;
  /** What follows the command, without any `session:ID`. */
  words: string;
  /** From `session:ID`, in this message or an earlier one of the chat. */
  named?: string;
  chatId?: string;
  pinnedKey?: string;
  /** The cold reviewer's answer. */
  review?: string;
}

const MOST_CHOICES = 5;

/** The sessions that can be meant: the named one, else this chat, else the pinned one, else the live ones, else all. */
export async function candidatesFor({ place, named, chatId, pinnedKey }: Asking): Promise<SessionView[]> {
  const views = await sessionsAt(place, named);
  if (named !== undefined && views.length === 0)
    throw new SurfError(`No session in this workspace has an id that starts with "${clip(named, 80)}".`);
  const choices =
    named === undefined
      ? [
          views.filter(({ id }) => id === chatId),
          views.filter(({ key }) => key === pinnedKey),
          views.filter(({ live }) => live),
          views,
        ]
      : [views.filter(({ id }) => id === named), views];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** Answers about the one session that is meant, and otherwise asks which. */
export async function aboutSession(
  asking: Asking,
  command: SlashCommand,
  answer: (view: SessionView, asking: Asking) => Reply | Promise<Reply>,
): Promise<Reply> {
  const views = await candidatesFor(asking);
  const [view, other] = views;
  if (!view)
    throw new SurfError('No agent session was found in this workspace. A new chat can take a minute to be saved.');
  if (other) return askWhich(views, command, asking.words);
  const reply = await answer(view, asking);
  return { ...reply, parts: reply.parts.toSpliced(1, 0, text(`${view.agentName}: ${view.title}`)) };
}

function askWhich(views: SessionView[], command: SlashCommand, words: string): Reply {
  const rows = views.map((view) => ({
    label: view.title,
    text: `${view.agentName}, ${statusLine(view)}, session:${view.id}`,
  }));
  return {
    parts: [text('Which session do you mean? Choose one below, or add its session:ID.'), ...list(undefined, rows)],
    followups: views
      .slice(0, MOST_CHOICES)
      .map((view) => followup(view, `${view.agentName}: ${clip(view.title, 60)}`, command, words)),
  };
}

/** It names its session, so that it means the same one whenever it is clicked. */
export function followup({ id }: SessionView, label: string, command: SlashCommand, words = ''): Followup {
  return { label, command, prompt: `${words} session:${id}`.trim() };
}
