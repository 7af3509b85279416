export type FaultCode =
  | 'missing-section'
  | 'empty-section'
  | 'placeholder'
  | 'secret'
  | 'no-boundary'
  | 'no-evidence'
  | 'oversize'
  | 'front-matter'
  | 'newer-version'
  | 'empty-file'
  | 'advice';

/** Lines count from 1, columns from 0 in UTF-16 units. The end is not included. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A quick fix: put `text` in place of the span. */
export interface Fix extends Span {
  title: string;
  text: string;
}

export interface Fault extends Span {
  code: FaultCode;
  severity: 'error' | 'warning';
  /** Never holds a secret. */
  message: string;
  fix?: Fix;
}

/** `index` counts from 0. Without columns, the whole line. */
export function spanOf(lines: string[], index: number, column = 0, endColumn = lines[index]?.length ?? 0): Span {
  return { line: index + 1, column, endLine: index + 1, endColumn };
}
