import { runsOf, spreadOut, ticksBetween, type Scale } from '../../../timeline/scale';
import type { Timeline, Turn } from '../../../timeline/messages';
import { LEVEL_NAMES, shortCount } from '../../../timeline/wording';
import { svg } from '../page/dom';

/** With less room for each turn, dots would only thicken the line. */
const ROOM_FOR_DOTS = 9;
const LABEL_HEIGHT = 15;

type Point = [x: number, y: number];

export function tokenAxis({ left, right, mostTokens, y }: Scale): SVGElement[] {
  return ticksBetween(0, mostTokens, 5).flatMap((tokens) => [
    svg('line', { class: 'grid', x1: left, x2: right, y1: y(tokens), y2: y(tokens) }),
    svg('text', { class: 'end', x: left - 8, y: y(tokens) }, shortCount(tokens)),
  ]);
}

export function levelLines({ levels }: Timeline, { left, right, y }: Scale): SVGElement[] {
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

export function compactionLines({ turns }: Timeline, { x, step, top, bottom }: Scale): SVGElement {
  const lines = turns
    .filter((turn) => turn.afterCompaction)
    .map(({ turn }) => `M${x(turn) - step / 2},${top}V${bottom}`);
  return svg('path', { class: 'cut', d: lines.join('') });
}
