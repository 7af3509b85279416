import { scaleOf, turnAfterKey, type Scale } from '../../../timeline/scale';
import type { Timeline, Turn } from '../../../timeline/messages';
import { describeCost, describeUse } from '../../../timeline/wording';
import { html, setAttributes, svg } from '../page/dom';
import { lanes, LANES_HEIGHT } from './lanes';
import { compactionLines, levelLines, tokenAxis, usage } from './plot';

const WIDEST_CURSOR = 36;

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
