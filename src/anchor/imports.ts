import { fencedLines } from '../text/sections';

/** The `@path` references of an instruction file, outside code. */
export function importsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  const fenced = fencedLines(text);
  const paths = text
    .split('\n')
    .filter((_line, index) => !fenced.has(index))
    .flatMap((line) => [...line.replace(/`[^`]*`/g, '').matchAll(/(?<!\S)@([\w.~/][^\s]{0,300})/g)])
    .map(([, path = '']) => path.replace(/#.*|[.,;:)]{1,3}$/, ''));
  return [...new Set(paths)];
}
