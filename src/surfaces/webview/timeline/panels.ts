import { counted, withThousands } from '../../../base/text';
import type { Mark, Timeline, Turn } from '../../../timeline/messages';
import { describeCost, describeOutlook, describeUse, shortCount } from '../../../timeline/wording';
import { aside, bar, figureCards, html, type Figure } from '../dom';
import { canaryIcon, markIcon } from './chart';

const EVENTS_LISTED = 30;

export function heading(timeline: Timeline): Node[] {
  const { title, agentName, sessionId, state, statusLine, notes, nextStep } = timeline;
  const why = notes.map((note) => `${note.charAt(0).toUpperCase()}${note.slice(1).replace(/\.$/, '')}. `).join('');
  return [
    html(
      'div',
      { class: 'with-action' },
      html('div', {}, html('h1', { title }, title), aside(`${agentName} · ${sessionId}`)),
      (state === 'aging' || state === 'thin') &&
        html('button', { class: 'action', 'data-key': 'handoff' }, 'Write Handoff'),
    ),
    html('p', { class: `verdict ${state}` }, html('strong', {}, statusLine), html('span', {}, why + nextStep)),
    figureCards(figuresOf(timeline)),
  ];
}

function figuresOf({ tokens, limit, turns, marks, outlook }: Timeline): Figure[] {
  const count = (kind: Mark['kind']): number => marks.filter((mark) => mark.kind === kind).length;
  const first = turns[0]?.turn ?? 1;
  return [
    {
      label: 'Context',
      figure: tokens === null ? 'Unknown' : shortCount(tokens),
      detail: limit === null ? 'the limit is unknown' : `of ${shortCount(limit)} tokens`,
    },
    { label: 'Turns left', ...describeOutlook(outlook) },
    {
      label: 'Turns so far',
      figure: withThousands(turns.at(-1)?.turn ?? 0),
      detail:
        first > 1
          ? `shown from turn ${withThousands(first)}`
          : `${counted(count('compaction'), 'compaction')}, ${counted(count('signal'), 'signal')}`,
    },
  ];
}

export function legend(): HTMLElement {
  const entries: [SVGElement, string][] = [
    [markIcon({ kind: 'compaction' }), 'Compaction'],
    [markIcon({ kind: 'signal' }), 'Signal'],
    [markIcon({ kind: 'checkpoint' }), 'Checkpoint'],
    [markIcon({ kind: 'handoff' }), 'Handoff'],
    [canaryIcon('alive'), 'Canary alive'],
    [canaryIcon('warning'), 'warning'],
    [canaryIcon('tripped'), 'tripped'],
  ];
  const key = (name: string): HTMLElement => html('kbd', {}, name);
  return html(
    'div',
    { class: 'legend quiet' },
    html('div', { 'aria-hidden': 'true' }, ...entries.map(([icon, name]) => html('span', {}, icon, name))),
    html('p', { id: 'keys' }, key('←'), key('→'), ' turn  ', key('P'), key('N'), ' event  ', key('End'), ' latest'),
  );
}

export function turnDetails(turn: Turn, { marks, ...meter }: Timeline): Node[] {
  const facts = {
    Cost: describeCost(turn),
    Context: describeUse(turn.tokens, meter),
    'Tool calls': withThousands(turn.toolCalls),
    ...(turn.canary !== 'absent' && { Canary: turn.canary }),
    ...(turn.at !== null && {
      Began: new Date(turn.at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }),
    }),
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]);
  const here = marks.filter((mark) => mark.turn === turn.turn);
  return [
    html('h2', {}, `Turn ${withThousands(turn.turn)}`),
    html('blockquote', { tabindex: 0, 'data-key': 'prompt', 'aria-label': 'Prompt' }, turn.prompt),
    ...(turn.isCut ? [wholePromptButton(turn)] : []),
    html('dl', { class: 'facts' }, ...rows),
    html('ul', {}, ...here.map((mark) => html('li', { class: 'noted' }, markIcon(mark), mark.text))),
  ];
}

/** It has the prompt's key, so that the focus goes there once the button is gone. */
function wholePromptButton({ turn }: Turn): HTMLElement {
  return html('button', { class: 'link', 'data-key': 'prompt', 'data-prompt': turn }, 'Show the whole prompt');
}

export function largestResults({ largestResults: results }: Timeline): Node[] {
  const most = results[0]?.size ?? 1;
  const rows = results.map(({ turn, tool, target, size }) =>
    turnButton(
      turn,
      `${tool} ${target}`,
      html('span', { class: 'what' }, html('b', {}, tool), ' ', html('code', {}, target)),
      bar(size / most),
      html('span', { class: 'amount', 'aria-label': counted(size, 'character') }, shortCount(size)),
    ),
  );
  return [
    html('h2', {}, 'Largest tool results ', html('small', {}, 'in characters')),
    rows.length > 0 ? html('ol', {}, ...rows) : aside('None so far.'),
  ];
}

export function events({ marks }: Timeline): Node[] {
  // A checkpoint is refreshed after every turn, and a row for each would bury the rest.
  const lastCheckpoint = marks.findLast(({ kind }) => kind === 'checkpoint');
  const listed = marks.filter((mark) => mark.kind !== 'checkpoint' || mark === lastCheckpoint).reverse();
  const rows = listed
    .slice(0, EVENTS_LISTED)
    .map((mark) => turnButton(mark.turn, mark.text, markIcon(mark), html('span', { class: 'what wraps' }, mark.text)));
  const earlier = listed.length - rows.length;
  return [
    html('h2', {}, 'Events ', html('small', {}, 'latest first')),
    rows.length > 0 ? html('ol', {}, ...rows) : aside('None so far.'),
    ...(earlier > 0 ? [aside(`The chart also marks ${counted(earlier, 'earlier event')}.`)] : []),
  ];
}

/** A row that selects its turn. */
function turnButton(turn: number, title: string, ...content: Node[]): HTMLElement {
  const attributes = { class: 'row', title, 'data-turn': turn, 'data-key': `${turn} ${title}` };
  const name = html('span', { class: 'turn', 'aria-label': `Turn ${turn}` }, `t${turn}`);
  return html('li', {}, html('button', attributes, name, ...content));
}
