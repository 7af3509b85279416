import { checkSteps, commandSteps } from '../../session/command-kinds';
import { clip, oneLine } from '../../text/clip';
import { isInside, resolvePath } from '../../text/paths';
import { cleaned, type Step } from '../story';

// What may have changed code. A doubt counts as a change: a check wrongly called stale costs one run.

export interface Change {
  turn: number;
  /** A path, or the command or subagent that rewrote files. */
  what: string;
}

const PROSE_FILE = /\.(?:md|mdx|markdown|rst|adoc|log)$|(?:^|[\\/])(?:LICENSE|CHANGELOG|README|NOTES)(?:\.txt)?$/i;
const SCRATCH = /^["']?(?:\/(?:private\/)?tmp\/|\/dev\/|\$)/;
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|[ch]pp|cs|php|exs?|dart|vue|svelte|s?css|html|sh|sql|json|ya?ml|toml)["']?$/;
const REWRITES_TREE =
  /^(?:patch|apply_patch)\b|^git (?:-C \S+ )?(?:apply|am|merge|rebase|pull|cherry-pick|revert|restore(?! --staged)|switch(?! -c)|checkout(?! -b)|reset --hard|stash(?! list| show))(?: |$)/;
const EDITS_IN_PLACE = /^(?:xargs (?:-\S+ )*|find .*-exec )?g?(?:sed|perl) (?:-\w+ )*(?:-\w*i\b|--in-place)/;
/** A formatter alone changes no behaviour. */
const FIXES = / --fix(?: |$)|^(?:cargo|go|dart|make|just|(?:npm|pnpm|yarn|bun|mise)(?: run)?) (?:lint[:-])?fix(?: |$)/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|php)(?: -|$)/;
const SCRIPT_WRITES = /\bopen\([^)]{1,200}["'][wa]b?["']|\bwrite_text\(|\bwriteFile(?:Sync)?\(|\bFile\.write\b/;
const ASKS_FOR_EDITS = /^\W{0,3}(?:fix|implement|refactor|edit|rename|rewrite|migrate|apply|add|update|remove)\b/i;

export function changeIn({ turn, action }: Step, cwd: string | null): Change | undefined {
  if (action.type === 'subagent') {
    const { task } = action;
    return ASKS_FOR_EDITS.test(task) ? { turn, what: `subagent: ${clip(oneLine(cleaned(task)), 60)}` } : undefined;
  }
  // A command that failed may have changed files first.
  if (action.type === 'command') return changeBy(action.command, turn, (steps) => steps);
  const isScratch = (path: string): boolean =>
    cwd !== null && !isInside(cwd, resolvePath(cwd, path)) && SCRATCH.test(path);
  const path = action.paths.find((edited) => !PROSE_FILE.test(edited) && !isScratch(edited));
  return path === undefined ? undefined : { turn, what: cleaned(path) };
}

/** A change that a command makes after its own last check. */
export function changeAfterCheck(command: string, turn: number): Change | undefined {
  return changeBy(command, turn, (steps) =>
    steps.slice(steps.findLastIndex((step) => checkSteps(step).length > 0) + 1),
  );
}

function changeBy(command: string, turn: number, among: (steps: string[]) => string[]): Change | undefined {
  const find = (text: string): string | undefined => among(commandSteps(text)).find((step) => changesCode(step, text));
  // Redacting is the slow part, and few commands change anything.
  return find(command) === undefined ? undefined : { turn, what: clip(find(cleaned(command)) ?? 'a command', 60) };
}

function changesCode(step: string, command: string): boolean {
  if (REWRITES_TREE.test(step) || FIXES.test(step)) return true;
  if (INTERPRETER.test(step)) return SCRIPT_WRITES.test(command);
  const words = step.split(' ');
  const last = words.at(-1) ?? '';
  const isSource = (path = ''): boolean => SOURCE_FILE.test(path) && !SCRATCH.test(path);
  if (EDITS_IN_PLACE.test(step)) return !PROSE_FILE.test(last) && !/^\/tmp\//.test(last);
  if (/^(?:git )?(?:rm|mv) /.test(step)) return words.some((word) => isSource(word));
  if (/^(?:cp|tee) /.test(step)) return isSource(last);
  return /^(?:cat|echo|printf) /.test(step) && isSource(/> ?([^\s>]+)$/.exec(step)?.[1]);
}
