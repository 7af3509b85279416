// The kinds of row that the Task and Rules view is made of.
import { clip } from '../../../base/text';
import { asMarkdownLines } from '../display';
import type { Row } from '../tree';

const LONGEST_LABEL = 200;
const LONGEST_TOOLTIP = 1500;

export interface AnchorRow extends Row {
  /** The rule's or the signal's id, for the commands in its menu. */
  itemId?: string;
}

export function tooltipOf(...lines: string[]): string {
  return asMarkdownLines(clip(lines.join('\n').trim(), LONGEST_TOOLTIP));
}

/** A row whose tooltip has what a narrow sidebar cuts off. */
export function textRow(id: string, label: string, description = '', more: Partial<AnchorRow> = {}): AnchorRow {
  return {
    id,
    label: clip(label, LONGEST_LABEL),
    description: clip(description, LONGEST_LABEL),
    tooltip: tooltipOf(label, description),
    ...more,
  };
}

/** A heading with a count. An empty group has no row. */
export function group(
  id: string,
  label: string,
  children: AnchorRow[],
  more: Partial<AnchorRow>,
): AnchorRow | undefined {
  return children.length > 0
    ? textRow(id, label, String(children.length), { children, expanded: true, ...more })
    : undefined;
}

/** The command of a row that stands for a file, or for a line of it. */
export function opening(path: string | null, line: number | null = null): Row['command'] {
  return path === null ? undefined : { title: 'Open', command: 'contextSurf.openAnchorFile', arguments: [path, line] };
}
