// The chart of a session's context: a point for each request, and below it the marks and the turns.
import { withThousands } from '../../../base/text';
import type { Mark, Timeline, Turn } from '../../../timeline/messages';
import {
  hasFigures,
  placeAfterKey,
  runsOf,
  scaleOf,
  thinnedOut,
  ticksBetween,
  type Scale,
} from '../../../timeline/scale';
import { describeUse, LEVEL_NAMES, shortCount } from '../../../timeline/wording';
import { html, setAttributes, svg } from '../dom';

/** How far below the plot each lane lies. */
const LANES = { marks: 12, turns: 30, canary: 46 };
const BELOW_LANE = 10;

// Shape and thickness say what colour says, for those who cannot tell the colours apart.
const SHAPES: Record<Mark['kind'], string> = {
  compaction: 'M-5,-4.5H5L0,4.5Z',
  canary: 'M-5,-2H5V2H-5Z',
  signal: 'M0,-5.5L5.5,0L0,5.5L-5.5,0Z',
  checkpoint: 'M-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0',
  handoff: 'M-5,-5H5V5H-5Z',
};

const MARK_NAMES: [Mark['kind'], string][] = [
  ['compaction', 'Compaction'],
  ['signal', 'Warning sign'],
  ['checkpoint', 'Checkpoint'],
  ['handoff', 'Handoff'],
];

const CANARY_THICKNESS: Record<Turn['canary'], number> = { absent: 0, alive: 3, warning: 7, tripped: 12 };
const CANARY_NAMES: [Turn['canary'], string][] = [
  ['alive', 'Canary alive'],
  ['warning', 'Canary missed'],
  ['tripped', 'Canary tripped'],
];

/** Marks of one kind that are closer than this are drawn once. */
const MARK_PITCH = 6;
const SIDE_BY_SIDE = 6;
/** With less room for each point, dots would only thicken the line. */
const ROOM_FOR_DOTS = 9;
const ROOM_FOR_DIGIT = 7;

type Position = [x: number, y: number];

/** To a screen reader the chart is a slider over the requests, which reads each one out. */
export class Chart {
  private readonly picture = svg('g');
  private readonly band = svg('rect', { class: 'cursor', rx: 3 });
  private readonly ring = svg('circle', { class: 'ring', r: 5 });
  private readonly canvas = svg('svg', { 'aria-hidden': 'true' }, this.band, this.picture, this.ring);
  readonly element = html(
    'div',
    {
      class: 'chart',
      role: 'slider',
      tabindex: 0,
      'aria-label': 'Context at each request',
      'aria-describedby': 'keys',
    },
    this.canvas,
  );
  private drawn: { timeline: Timeline; scale: Scale } | undefined;
  private selected = 0;

  constructor(private readonly onSelect: (place: number) => void) {
    this.element.addEventListener('keydown', (event) => this.press(event));
    this.element.addEventListener('pointerdown', (event) => this.point(event));
    this.element.addEventListener('pointermove', (event) => this.point(event));
    new ResizeObserver(() => this.drawn && this.draw(this.drawn.timeline)).observe(this.element);
  }

  draw(timeline: Timeline): void {
    const scale = scaleOf(timeline, this.element.clientWidth);
    const hasCanary = timeline.turns.some(({ canary }) => canary !== 'absent');
    this.drawn = { timeline, scale };
    const height = scale.bottom + LANES[hasCanary ? 'canary' : 'turns'] + BELOW_LANE;
    setAttributes(this.canvas, { width: '100%', height });
    setAttributes(this.element, { 'aria-valuemin': 1, 'aria-valuemax': timeline.points.length });
    this.picture.replaceChildren(
      ...(hasFigures(timeline) ? plot(timeline, scale) : []),
      ...markLane(timeline.marks, scale),
      ...turnLane(timeline.turns, scale),
      ...(hasCanary ? canaryLane(timeline.turns, scale) : []),
    );
    this.select(this.selected);
  }

  /** Moves only the cursor, so that it is as quick with 5,000 requests as with five. The band covers the point's turn. */
  select(place: number): void {
    this.selected = place;
    if (!this.drawn) return;
    const { timeline, scale } = this.drawn;
    const [point, turn] = [timeline.points[place], turnAt(timeline, place)];
    if (!point || !turn) return;
    const width = Math.max(3, (turn.last - turn.first + 1) * scale.step);
    const middle = scale.x((turn.first + turn.last) / 2);
    setAttributes(this.band, { x: middle - width / 2, width, y: 4, height: scale.bottom + LANES.turns + 5 });
    setAttributes(this.ring, { cx: scale.x(place), cy: scale.y(point.tokens ?? 0), r: point.tokens === null ? 0 : 5 });
    const marks = timeline.marks.filter((mark) => mark.point === place).map(({ text }) => text);
    const spoken = [`Turn ${turn.turn}`, describePoint(timeline, place), ...marks].join('. ');
    setAttributes(this.element, { 'aria-valuenow': place + 1, 'aria-valuetext': spoken });
  }

  private press(event: KeyboardEvent): void {
    if (!this.drawn || event.ctrlKey || event.metaKey || event.altKey) return;
    const place = placeAfterKey(event.key, this.selected, this.drawn.timeline);
    if (place === undefined) return;
    event.preventDefault();
    this.onSelect(place);
  }

  private point({ buttons, clientX }: PointerEvent): void {
    if (!this.drawn || buttons !== 1) return;
    this.onSelect(this.drawn.scale.placeAt(clientX - this.canvas.getBoundingClientRect().left));
  }
}

export function turnAt({ turns }: Timeline, place: number): Turn | undefined {
  return turns.find(({ last }) => last >= place);
}

/** `Request 3 of 12: 84,100 tokens (42%)`. */
export function describePoint(timeline: Timeline, place: number): string {
  const [tokens, turn] = [timeline.points[place]?.tokens ?? null, turnAt(timeline, place)];
  const count = timeline.points.slice(turn?.first, (turn?.last ?? 0) + 1).filter((each) => each.tokens !== null).length;
  const name = turn && tokens !== null && count > 1 ? `Request ${place - turn.first + 1} of ${count}` : 'Context';
  return `${name}: ${describeUse(tokens, timeline)}`;
}

/** Names only what this chart has. */
export function legend(timeline: Timeline): HTMLElement[] {
  const { marks, turns } = timeline;
  const levels = hasFigures(timeline) ? timeline.levels : [];
  const entry = (icon: SVGElement, name: string): HTMLElement => html('span', {}, icon, name);
  const lineIcon = (kind: string): SVGElement =>
    icon(svg('g', { class: `level ${kind}` }, svg('path', { d: 'M-7,0H7' })));
  return [
    ...levels.map(({ kind, tokens }) => entry(lineIcon(kind), `${LEVEL_NAMES[kind]} ${shortCount(tokens)}`)),
    ...MARK_NAMES.filter(([kind]) => marks.some((mark) => mark.kind === kind && mark.tone !== 'settled')).map(
      ([kind, name]) => entry(markIcon({ kind }), name),
    ),
    ...(marks.some(({ tone }) => tone === 'settled')
      ? [entry(markIcon({ kind: 'signal', tone: 'settled' }), 'Closed warning')]
      : []),
    ...CANARY_NAMES.filter(([state]) => turns.some(({ canary }) => canary === state)).map(([state, name]) =>
      entry(icon(canaryStrip(state, -7, 14, 0)), name),
    ),
  ];
}

export function markIcon(mark: Pick<Mark, 'kind' | 'tone'>): SVGElement {
  return icon(shape(mark, 0, 0));
}

function icon(drawing: SVGElement): SVGElement {
  return svg('svg', { class: 'icon', viewBox: '-7 -7 14 14', 'aria-hidden': 'true' }, drawing);
}

function shape({ kind, tone }: Pick<Mark, 'kind' | 'tone'>, x: number, y: number): SVGElement {
  return svg('path', { class: `mark ${kind} ${tone ?? ''}`, d: SHAPES[kind], transform: `translate(${x},${y})` });
}

/** A compaction lies between two points. The canary has its own lane. */
function markLane(marks: Mark[], { x, bottom }: Scale): SVGElement[] {
  const xOf = ({ kind, point }: Mark): number => x(kind === 'compaction' ? point - 0.5 : point);
  const slotOf = (mark: Mark): number => Math.round(xOf(mark) / MARK_PITCH);
  const drawn = marks.filter(({ kind }) => kind !== 'canary');
  return runsOf(drawn, (mark, before) => slotOf(mark) !== slotOf(before)).flatMap((crowd) => {
    const settledFirst = crowd.toSorted((a, b) => Number(b.tone === 'settled') - Number(a.tone === 'settled'));
    const oneOfEach = [...new Map(settledFirst.map((mark) => [mark.kind, mark])).values()];
    const shift = (index: number): number => (index + 1 - oneOfEach.length) * 2 * SIDE_BY_SIDE;
    return oneOfEach.map((mark, index) => shape(mark, xOf(mark) + shift(index), bottom + LANES.marks));
  });
}

/** Each number follows a tick at its turn's start. */
function turnLane(turns: Turn[], { x, left, right, bottom }: Scale): SVGElement[] {
  const y = bottom + LANES.turns;
  const startOf = ({ first }: Turn): number => x(first - 0.5);
  const room = ROOM_FOR_DIGIT * withThousands(turns.at(-1)?.turn ?? 0).length;
  const longestFirst = turns.toSorted((one, other) => other.last - other.first - (one.last - one.first));
  const labelled = thinnedOut(longestFirst, startOf, room + 12).filter((turn) => startOf(turn) + room <= right + 4);
  return [
    svg('text', { class: 'end', x: left - 8, y }, 'Turn'),
    svg('path', { class: 'ticks', d: labelled.map((turn) => `M${startOf(turn)},${y - 6}v12`).join('') }),
    ...labelled.map((turn) => svg('text', { x: startOf(turn) + 3, y }, withThousands(turn.turn))),
  ];
}

function canaryLane(turns: Turn[], { x, bottom }: Scale): SVGElement[] {
  return runsOf(turns, (turn, before) => turn.canary !== before.canary).flatMap(([first, ...rest]) => {
    if (!first) return [];
    const [start, end] = [x(first.first - 0.5), x((rest.at(-1) ?? first).last + 0.5)];
    return canaryStrip(first.canary, start, Math.max(2, end - start), bottom + LANES.canary);
  });
}

function canaryStrip(state: Turn['canary'], x: number, width: number, y: number): SVGElement {
  const height = CANARY_THICKNESS[state];
  return svg('rect', { class: `mark ${state}`, x, width, y: y - height / 2, height });
}

function plot(timeline: Timeline, scale: Scale): SVGElement[] {
  return [
    ...tokenAxis(scale),
    compactionLines(timeline, scale),
    ...levelLines(timeline, scale),
    ...usage(timeline, scale),
  ];
}

function tokenAxis({ left, right, mostTokens, y }: Scale): SVGElement[] {
  return ticksBetween(0, mostTokens, 4).flatMap((tokens) => [
    svg('line', { class: 'grid', x1: left, x2: right, y1: y(tokens), y2: y(tokens) }),
    svg('text', { class: 'end', x: left - 8, y: y(tokens) }, shortCount(tokens)),
  ]);
}

function levelLines({ levels }: Timeline, { left, right, y }: Scale): SVGElement[] {
  return levels.map(({ kind, tokens }) =>
    svg('g', { class: `level ${kind}` }, svg('path', { d: `M${left},${y(tokens)}H${right}` })),
  );
}

/** The line breaks at each compaction. */
function usage({ points }: Timeline, { x, y, step, bottom }: Scale): SVGElement[] {
  const placed = points.map((point, place) => ({ ...point, place }));
  const runs = runsOf(placed, ({ afterCompaction }) => afterCompaction)
    .map((run) => run.flatMap(({ place, tokens }): Position[] => (tokens === null ? [] : [[x(place), y(tokens)]])))
    .filter((run) => run.length > 0);
  const dots = step >= ROOM_FOR_DOTS ? runs.flat() : [];
  return [
    svg('path', { class: 'area', d: runs.map((run) => `${line(run)}V${bottom}H${run[0]?.[0]}Z`).join('') }),
    svg('path', { class: 'usage', d: runs.map(line).join('') }),
    svg('path', { class: 'dots', d: dots.map((dot) => line([dot])).join('') }),
  ];
}

/** The last step of no length makes a single point show as a dot. */
function line(positions: Position[]): string {
  return `M${positions.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join('L')}h0`;
}

function compactionLines({ points }: Timeline, { x, top, bottom }: Scale): SVGElement {
  const lines = points.flatMap(({ afterCompaction }, place) =>
    afterCompaction ? `M${x(place - 0.5)},${top}V${bottom}` : [],
  );
  return svg('path', { class: 'cut', d: lines.join('') });
}
