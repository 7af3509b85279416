import { withThousands } from '../../../base/text';
import { runsOf, ticksBetween, type Scale } from '../../../timeline/scale';
import type { Mark, Timeline, Turn } from '../../../timeline/messages';
import { svg } from '../page/dom';

const LANE_HEIGHT = 20;
const LANES = ['Canary', 'Events', 'Saved', 'Turn'] as const;
export const LANES_HEIGHT = LANES.length * LANE_HEIGHT + 6;

// Shape and thickness say what colour says, for those who cannot tell the colours apart.
const SHAPES: Record<Mark['kind'], string> = {
  compaction: 'M-5,-4.5H5L0,4.5Z',
  canary: 'M-5,-2H5V2H-5Z',
  signal: 'M0,-5.5L5.5,0L0,5.5L-5.5,0Z',
  checkpoint: 'M-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0',
  handoff: 'M-5,-5H5V5H-5Z',
};
const CANARY_THICKNESS: Record<Turn['canary'], number> = { absent: 0, alive: 3, warning: 7, tripped: 12 };

/** Marks of one kind that are closer than this are drawn once. */
const MARK_PITCH = 6;
const SIDE_BY_SIDE = 6;

/** The rows under the plot: the canary, the marks and the turn numbers. */
export function lanes(timeline: Timeline, scale: Scale): SVGElement[] {
  const laneY = (lane: (typeof LANES)[number]): number => scale.bottom + 16 + LANES.indexOf(lane) * LANE_HEIGHT;
  const ofKinds = (...kinds: Mark['kind'][]): Mark[] => timeline.marks.filter(({ kind }) => kinds.includes(kind));
  const ticks = ticksBetween(scale.firstTurn, scale.lastTurn, (scale.x(scale.lastTurn) - scale.left) / 44);
  return [
    ...LANES.map((lane) => svg('text', { class: 'end', x: scale.left - 8, y: laneY(lane) }, lane)),
    ...canaryLane(timeline.turns, scale, laneY('Canary')),
    ...markLane(ofKinds('compaction', 'signal'), scale, laneY('Events')),
    ...markLane(ofKinds('checkpoint', 'handoff'), scale, laneY('Saved')),
    ...ticks.map((turn) => svg('text', { class: 'middle', x: scale.x(turn), y: laneY('Turn') }, withThousands(turn))),
  ];
}

export function markIcon(mark: Pick<Mark, 'kind' | 'tone'>): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '-7 -7 14 14', 'aria-hidden': 'true' }, shape(mark, 0, 0));
}

export function canaryIcon(state: Turn['canary']): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 -7 14 14', 'aria-hidden': 'true' }, canaryStrip(state, 0, 14, 0));
}

function shape({ kind, tone }: Pick<Mark, 'kind' | 'tone'>, x: number, y: number): SVGElement {
  return svg('path', { class: `mark ${kind} ${tone ?? ''}`, d: SHAPES[kind], transform: `translate(${x},${y})` });
}

function markLane(marks: Mark[], scale: Scale, y: number): SVGElement[] {
  const slotOf = ({ turn }: Mark): number => Math.round(scale.x(turn) / MARK_PITCH);
  return runsOf(marks, (mark, before) => slotOf(mark) !== slotOf(before)).flatMap((crowd) => {
    const settledFirst = crowd.toSorted((a, b) => Number(b.tone === 'settled') - Number(a.tone === 'settled'));
    const oneOfEach = [...new Map(settledFirst.map((mark) => [mark.kind, mark])).values()];
    const shift = (index: number): number => (2 * index + 1 - oneOfEach.length) * SIDE_BY_SIDE;
    return oneOfEach.map((mark, index) => shape(mark, scale.x(mark.turn) + shift(index), y));
  });
}

function canaryLane(turns: Turn[], { x, step, left }: Scale, y: number): SVGElement[] {
  if (turns.every(({ canary }) => canary === 'absent')) return [svg('text', { x: left + 4, y }, 'not installed')];
  return runsOf(turns, (turn, before) => turn.canary !== before.canary).flatMap(([first, ...rest]) =>
    first ? canaryStrip(first.canary, x(first.turn) - step / 2, Math.max(2, (rest.length + 1) * step), y) : [],
  );
}

function canaryStrip(state: Turn['canary'], x: number, width: number, y: number): SVGElement {
  const height = CANARY_THICKNESS[state];
  return svg('rect', { class: `mark ${state}`, x, width, y: y - height / 2, height });
}
