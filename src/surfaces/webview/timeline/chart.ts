// The timeline's chart: the plot of tokens for each turn, and the lanes of marks below it.
import { withThousands } from '../../../base/text';
import type { Mark, Timeline, Turn } from '../../../timeline/messages';
import { runsOf, scaleOf, spreadOut, ticksBetween, turnAfterKey, type Scale } from '../../../timeline/scale';
import { describeCost, describeUse, LEVEL_NAMES, shortCount } from '../../../timeline/wording';
import { html, setAttributes, svg } from '../dom';

const LANE_HEIGHT = 20;
const LANES = ['Canary', 'Events', 'Saved', 'Turn'] as const;
const LANES_HEIGHT = LANES.length * LANE_HEIGHT + 6;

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
const WIDEST_CURSOR = 36;
/** With less room for each turn, dots would only thicken the line. */
const ROOM_FOR_DOTS = 9;
const LABEL_HEIGHT = 15;

type Point = [x: number, y: number];

/** The rows under the plot: the canary, the marks and the turn numbers. */
function lanes(timeline: Timeline, scale: Scale): SVGElement[] {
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

/** To a screen reader the chart is a slider over the turns, which reads each one out. */
export class Chart {
  private readonly picture = svg('g');
  private readonly band = svg('rect', { class: 'cursor', rx: 3 });
  private readonly ring = svg('circle', { class: 'ring', r: 5 });
  private readonly canvas = svg('svg', { 'aria-hidden': 'true' }, this.band, this.picture, this.ring);
  readonly element = html(
    'div',
    { class: 'chart', role: 'slider', tabindex: 0, 'aria-label': 'Context use by turn', 'aria-describedby': 'keys' },
    this.canvas,
  );
  private drawn: { timeline: Timeline; scale: Scale } | undefined;
  private selected: Turn | undefined;

  constructor(private readonly onSelect: (turn: number) => void) {
    this.element.addEventListener('keydown', (event) => this.press(event));
    this.element.addEventListener('pointerdown', (event) => this.point(event));
    this.element.addEventListener('pointermove', (event) => this.point(event));
    new ResizeObserver(() => this.drawn && this.draw(this.drawn.timeline)).observe(this.element);
  }

  draw(timeline: Timeline): void {
    const scale = scaleOf(timeline, this.element.clientWidth);
    this.drawn = { timeline, scale };
    setAttributes(this.canvas, { width: '100%', height: scale.bottom + LANES_HEIGHT });
    setAttributes(this.element, { 'aria-valuemin': scale.firstTurn, 'aria-valuemax': scale.lastTurn });
    this.picture.replaceChildren(
      ...tokenAxis(scale),
      compactionLines(timeline, scale),
      ...levelLines(timeline, scale),
      ...usage(timeline, scale),
      ...lanes(timeline, scale),
    );
    if (this.selected) this.select(this.selected);
  }

  /** Moves only the cursor, so that it is as quick with 5,000 turns as with five. */
  select(turn: Turn): void {
    this.selected = turn;
    if (!this.drawn) return;
    const { timeline, scale } = this.drawn;
    const [x, width] = [scale.x(turn.turn), Math.max(3, Math.min(WIDEST_CURSOR, scale.step))];
    setAttributes(this.band, { x: x - width / 2, width, y: 4, height: scale.bottom + LANES_HEIGHT - 6 });
    setAttributes(this.ring, { cx: x, cy: scale.y(turn.tokens ?? 0), r: turn.tokens === null ? 0 : 5 });
    const spoken = [
      `Turn ${turn.turn}`,
      `Context ${describeUse(turn.tokens, timeline)}`,
      `Cost ${describeCost(turn)}`,
      ...timeline.marks.filter((mark) => mark.turn === turn.turn).map(({ text }) => text),
      turn.prompt.slice(0, 140),
    ];
    setAttributes(this.element, { 'aria-valuenow': turn.turn, 'aria-valuetext': spoken.join('. ') });
  }

  private press(event: KeyboardEvent): void {
    if (!this.drawn || !this.selected || event.ctrlKey || event.metaKey || event.altKey) return;
    const turn = turnAfterKey(event.key, this.selected.turn, this.drawn.timeline);
    if (turn === undefined) return;
    event.preventDefault();
    this.onSelect(turn);
  }

  private point({ buttons, clientX }: PointerEvent): void {
    if (!this.drawn || buttons !== 1) return;
    this.onSelect(this.drawn.scale.turnAt(clientX - this.canvas.getBoundingClientRect().left));
  }
}

function tokenAxis({ left, right, mostTokens, y }: Scale): SVGElement[] {
  return ticksBetween(0, mostTokens, 5).flatMap((tokens) => [
    svg('line', { class: 'grid', x1: left, x2: right, y1: y(tokens), y2: y(tokens) }),
    svg('text', { class: 'end', x: left - 8, y: y(tokens) }, shortCount(tokens)),
  ]);
}

function levelLines({ levels }: Timeline, { left, right, y }: Scale): SVGElement[] {
  const highestFirst = levels.toReversed();
  const labelHeights = spreadOut(
    highestFirst.map(({ tokens }) => y(tokens)),
    LABEL_HEIGHT,
  );
  return highestFirst.map(({ kind, tokens }, index) => {
    const labelY = labelHeights[index] ?? 0;
    return svg(
      'g',
      { class: `level ${kind}` },
      svg('path', { d: `M${left},${y(tokens)}H${right}L${right + 10},${labelY}` }),
      svg('text', { x: right + 14, y: labelY }, `${LEVEL_NAMES[kind]} ${shortCount(tokens)}`),
    );
  });
}

/** The context by turn. The line breaks at a compaction, and where a turn has no figure. */
export function usage({ turns }: Timeline, { x, y, step, bottom, firstTurn }: Scale): SVGElement[] {
  const measured = turns.filter(({ tokens }) => tokens !== null);
  const pointOf = ({ turn, tokens }: Turn): Point => [x(turn), y(tokens ?? 0)];
  const riseToCompaction = (last: Turn | undefined): Point[] => {
    const next = last && turns[last.turn + 1 - firstTurn];
    return next?.compactedAt ? [[x(next.turn) - step / 2, y(next.compactedAt)]] : [];
  };
  const runs = runsOf(measured, (turn, before) => turn.afterCompaction || turn.turn !== before.turn + 1).map((run) => [
    ...run.map(pointOf),
    ...riseToCompaction(run.at(-1)),
  ]);
  const dots = step >= ROOM_FOR_DOTS ? measured : [];
  return [
    svg('path', { class: 'area', d: runs.map((run) => `${line(run)}V${bottom}H${run[0]?.[0]}Z`).join('') }),
    svg('path', { class: 'usage', d: runs.map(line).join('') }),
    svg('path', { class: 'dots', d: dots.map((turn) => line([pointOf(turn)])).join('') }),
  ];
}

/** The last step of no length makes a single point show as a dot. */
function line(points: Point[]): string {
  return `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join('L')}h0`;
}

function compactionLines({ turns }: Timeline, { x, step, top, bottom }: Scale): SVGElement {
  const lines = turns
    .filter((turn) => turn.afterCompaction)
    .map(({ turn }) => `M${x(turn) - step / 2},${top}V${bottom}`);
  return svg('path', { class: 'cut', d: lines.join('') });
}
