// A session's tooltip: how it is, why, what to do, and what each part of its status line means.
import { withThousands } from '../../base/text';
import { adviceOn } from '../../health/advice';
import { percent } from '../../health/assess';
import type { SessionView } from '../../health/session-view';
import { canaryWords, turnWord } from '../../health/status';
import { asMarkdown, nameOf, readingsAsMarkdown, type Reading } from './display';

const MOST_REASONS = 4;

/** Markdown. `added` are further lines, after what to do. */
export function sessionTooltip(view: SessionView, added: Reading[]): string {
  const { headline, reasons, todo, action } = adviceOn(view);
  const rest = reasons.length - MOST_REASONS;
  const shown = rest > 1 ? [...reasons.slice(0, MOST_REASONS), `The session's page has ${rest} more.`] : reasons;
  const button: Reading[] = action ? [['Recommended action', action.title]] : [];
  const notes = view.notices.map((notice): Reading => ['Note', notice]);
  const key = readingsAsMarkdown(keyTo(view));
  return [
    `**${asMarkdown(headline)}**  \n${asMarkdown(nameOf(view))}`,
    shown.map(asMarkdown).join('  \n'),
    readingsAsMarkdown([['What to do', todo], ...button, ...added, ...notes]),
    ...(key ? ['---', key] : []),
  ].join('\n\n');
}

function keyTo(view: SessionView): Reading[] {
  if (view.health.state === 'unknown') return [];
  const [canary, turn] = [canaryWords(view), turnWord(view)];
  const key: Reading[] = [];
  if (canary) key.push([canary, explainCanary(view)]);
  if (turn) key.push([turn, canary ? "the canary's own count of the agent's replies." : 'the number of your prompts.']);
  if (view.health.state !== 'limit')
    key.push([
      `ctx ${view.health.state}`,
      "the session's health: ok, aging (showing wear) or thin (likely to forget things).",
    ]);
  return [...key, ...explainFigure(view)];
}

function explainCanary({ session: { canary } }: SessionView): string {
  return canary.state === 'alive'
    ? 'the canary, a name that the agent was asked to begin each reply with. It still does, so at least that instruction holds.'
    : 'the canary is a test of whether the agent still follows an early instruction.';
}

function explainFigure({ health: { context } }: SessionView): Reading[] {
  const { tokens, ratio, scale, limitSource } = context;
  if (tokens === null) return [];
  const used = withThousands(tokens);
  if (ratio === null || scale === null)
    return [['No percentage', `the context holds ${used} tokens, and this model's limit is unknown.`]];
  const source = limitSource === 'setting' ? ', the limit in your settings' : '';
  return [[percent(ratio), `how full the context is: ${used} of ${withThousands(scale)} tokens${source}.`]];
}
