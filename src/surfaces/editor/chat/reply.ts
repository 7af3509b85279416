import type { Offer } from '../notifications';
import type { SlashCommand } from './slash-commands';

/** A piece of an answer. All its text is plain: only `render.ts` makes Markdown. */
export type Part =
  | { kind: 'heading' | 'text'; text: string }
  | { kind: 'list'; title?: string; items: Item[] }
  /** Words for the user to send to an agent. */
  | { kind: 'message'; text: string }
  | { kind: 'button'; offer: Offer };

export interface Item {
  label?: string;
  file?: { path: string; line?: number };
  text: string;
}

export interface Followup {
  label: string;
  command: SlashCommand;
  prompt: string;
}

export interface Reply {
  parts: Part[];
  followups: Followup[];
  /** A model has to answer this brief first. The command is then asked again, with that answer. */
  review?: { brief: string; sessionId: string };
}

const MOST_ITEMS = 20;

export const heading = (words: string): Part => ({ kind: 'heading', text: words });
export const text = (words: string): Part => ({ kind: 'text', text: words });

/** Nothing when it is empty. */
export function list(title: string | undefined, entries: (Item | string)[]): Part[] {
  const items = entries.slice(0, MOST_ITEMS).map((entry) => (typeof entry === 'string' ? { text: entry } : entry));
  if (entries.length > items.length) items.push({ text: `and ${entries.length - items.length} more` });
  return items.length > 0 ? [{ kind: 'list', title, items }] : [];
}

export function button(title: string, command: string, ...args: unknown[]): Part {
  return { kind: 'button', offer: { title, command: `contextSurf.${command}`, arguments: args } };
}

export function message(words: string | null, copyTitle: string): Part[] {
  return words === null ? [] : [{ kind: 'message', text: words }, button(copyTitle, 'copyFromChat', words)];
}
