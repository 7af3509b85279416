import { clip } from '../../../../base/text';
import { asMarkdownLines } from '../../frame/escape';
import type { Row } from '../../frame/tree';

const LONGEST_LABEL = 200;
const LONGEST_TOOLTIP = 1500;

export interface AnchorRow extends Row {
  /** The rule's or the signal's id, for the commands in its menu. */
  itemId?: string;
}

/** A row whose tooltip has what a narrow sidebar cuts off. */
export function textRow(id: string, label: string, description = '', more: Partial<AnchorRow> = {}): AnchorRow {
  return {
    id,
    label: clip(label, LONGEST_LABEL),
    description: clip(description, LONGEST_LABEL),
    tooltip: asMarkdownLines(clip(`${label}\n${description}`.trim(), LONGEST_TOOLTIP)),
    ...more,
  };
}

/** The command of a row that stands for a file, or for a line of it. */
export function opening(path: string | null, line: number | null = null): Row['command'] {
  return path === null ? undefined : { title: 'Open', command: 'contextSurf.openAnchorFile', arguments: [path, line] };
}
