import { withThousands } from '../../src/base/text';

const HEADINGS = ['Work', 'Measured', 'Baseline', 'Target', 'Holds'];

export const ms = (value) => `${withThousands(Math.round(value))} ms`;
export const mb = (value) => `${withThousands(Math.round(value))} MB`;

/** A row for a time that may be at most `most` times its baseline. */
export function ratioRow(work, time, [baselineName, baseline], most) {
  return {
    work,
    measured: `${ms(time)} (${(time / baseline).toFixed(2)}×)`,
    baseline: `${baselineName}: ${ms(baseline)}`,
    target: most && `≤ ${most}×`,
    holds: most && time <= most * baseline,
  };
}

/** A row for a figure that must stay under `limit`. `unit` is `ms` or `mb`. */
export function limitRow(work, unit, value, [baselineName, baseline], limit) {
  return {
    work,
    measured: unit(value),
    baseline: `${baselineName}: ${unit(baseline)}`,
    target: `< ${unit(limit)}`,
    holds: value < limit,
  };
}

export function markdownTable(rows) {
  const cellsOf = ({ work, measured, baseline = '', target = 'none', holds }) => {
    return [work, measured, baseline, target, { true: 'yes', false: '**no**' }[holds] ?? ''];
  };
  const lines = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  return lines
    .toSpliced(1, 0, rule)
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
