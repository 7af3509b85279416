// Decides which plan a session follows.
import { baseName, isInside, pathWithin, resolvePath } from '../base/paths';
import type { FileTouch, SessionRecord } from '../record/session';

type PlanChoice =
  | { from: 'chosen' | 'written' | 'read'; path: string }
  | { from: 'plan-mode' }
  /** With several candidates, the session read them all and nothing says which one it follows. */
  | { from: 'none'; candidates: string[] };

const GSD_PLAN = /(?<=^|[-/\\])PLAN\.md$/;

/** GSD ticks nothing in a plan. It writes this file beside it once the plan is carried out. */
export function summaryPathOf(planPath: string): string | undefined {
  const isGsd = /[/\\]\.planning[/\\]/.test(planPath) && GSD_PLAN.test(planPath);
  return isGsd ? planPath.replace(GSD_PLAN, 'SUMMARY.md') : undefined;
}

/** By its path from the workspace. */
export function isPlanPath(path: string): boolean {
  const name = baseName(path);
  if (!/\.(?:md|markdown)$/i.test(name) || /^(?:readme\.|index\.|handoff-)|template\.|\.(?:agent|prompt)\./i.test(name))
    return false;
  // Kiro and GSD keep other documents beside a plan, in a folder that is named after the feature.
  if (/(?:^|\/)\.kiro\/specs\//.test(path)) return /^tasks\./i.test(name);
  if (/(?:^|\/)\.planning\/(?:phases|quick|milestones)\//.test(path)) return GSD_PLAN.test(name);
  if (/(?:^|\/)(?:commands|agents|skills|node_modules)\//.test(path)) return false;
  return /(?:^|[/._-])plans?[/._-]/i.test(path) || /^(?:todo|tasks)\./i.test(name);
}

/** The plan that the user chose, else the one that the session wrote, else the one that it read. Never the newest file. */
export function planChoiceOf(session: SessionRecord, root: string | null, chosen: string | null): PlanChoice {
  if (chosen !== null) return { from: 'chosen', path: chosen };
  const folder = root ?? session.cwd ?? '';
  const plansAmong = (files: FileTouch[]): FileTouch[] =>
    files.filter(({ path }) => isPlanPath(pathWithin(folder, path) ?? '')).sort((one, other) => one.turn - other.turn);
  const isSaid = (name: string): boolean => session.userWords.some(({ text }) => text.includes(name));
  const read = plansAmong(session.documentsRead);
  // Every Kiro plan is called tasks.md, so a whole path says more than a name.
  const byPath = read.findLast(({ path }) => isSaid(pathWithin(folder, path) ?? path));
  const byName = read.findLast(({ path }) => isSaid(baseName(path)));
  const named = byPath && byName && baseName(byPath.path) === baseName(byName.path) ? byPath : byName;
  const written = plansAmong(session.filesEdited).at(-1);
  const file = named && named.turn > (written?.turn ?? -1) ? named : written;
  const plan = session.plans.at(-1);
  if (plan && plan.turn > (file?.turn ?? -1)) {
    const path = plan.path === null ? null : resolvePath(session.cwd, plan.path);
    return path !== null && root !== null && isInside(root, path) ? { from: 'written', path } : { from: 'plan-mode' };
  }
  if (file) return { from: file === written ? 'written' : 'read', path: file.path };
  const [only] = read;
  return only && read.length === 1
    ? { from: 'read', path: only.path }
    : { from: 'none', candidates: read.map(({ path }) => path) };
}
