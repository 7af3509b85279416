import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECT } from '../../support/sandbox';

/** Where a suite in the editor leaves its figures for the benchmark. */
const FIGURES_FILE = join(PROJECT, 'out/bench-editor.json');

export function leaveFigures(figures) {
  mkdirSync(dirname(FIGURES_FILE), { recursive: true });
  writeFileSync(FIGURES_FILE, JSON.stringify(figures));
}

export function takeFigures() {
  const figures = JSON.parse(readFileSync(FIGURES_FILE, 'utf8'));
  rmSync(FIGURES_FILE);
  return figures;
}
