import { wordSet } from './terms';

/** How the work is done, as opposed to what the product does. */
const PROCESS = wordSet(`
  commit commits committing committed push pushing pushed merge merging rebase squash stash amend branch branches pr prs
  worktree worktrees git deploy test tests tested testing tdd e2e lint linter linting typecheck format formatter fmt ci build
  docs documentation docstrings changelog readme comments comment style styles convention conventions pattern patterns naming
  spelling english language emoji emojis types dependency dependencies library libraries compatibility compatible compat
  skill skills subagent subagents agents workers mcp tool tools ask confirm approval permission secrets credentials production
  npm pnpm yarn bun uv pip poetry docker venv gh typescript python refactor refactoring migrations codebase`);

const QUALITIES = wordSet(`
  simple minimal short small concise brief terse consistent clean dry lean focused unchanged intact untouched same
  existing updated sync backward backwards private readable scoped working posted informed green generic lightweight`);

/** After "don't" or "never" these make a remark, not an order. */
const REMARKS = wordSet(`
  worry know think see understand mind get got like remember recall have had care we you they i it want need feel
  believe quite really seem seems is was happens happened works worked fails shows returns called used seen been the a`);

export const wordsOf = (text: string): string[] => text.match(/[a-z][a-z'2]*/g) ?? [];

const mentions = (text: string, set: Set<string>): boolean => wordsOf(text).some((word) => set.has(word));

export const isAboutWork = (text: string): boolean => mentions(text, PROCESS);
export const namesQuality = (text: string): boolean => mentions(text, QUALITIES);

export function isOrder(rest: string): boolean {
  const [verb = ''] = wordsOf(rest);
  return verb !== '' && !REMARKS.has(verb) && !/[^su]s$|[^e]ed$/.test(verb);
}

export const isGeneral = (text: string): boolean =>
  /\b(?:always|never|every\w*|each|wherever|whenever|across|throughout|anywhere)\b/.test(text);
