// Which rules are in force, and the tripwires that watch for one being broken.
import { clip } from '../base/text';
import { isInForce, type SuggestedRule } from './suggest';
import { forbiddenBy, isEmphatic } from './wording';
import { wordSet } from './words';

export interface PinnedRule {
  id: string;
  text: string;
  /** A workspace's rule holds in every session there. */
  scope: 'workspace' | 'session';
  /** The turn of this session in which the user said it, if they did. */
  turn: number | null;
  /** The turn in which the user took it back, for this session only. */
  liftedInTurn?: number;
  tripwire: (Tripwire & { confirmedAt: number }) | null;
}

export interface Rules {
  /** Those that were neither pinned nor dismissed. Lifted and tentative ones stay, marked. */
  suggested: (SuggestedRule & { lifted: boolean })[];
  pinned: PinnedRule[];
}

export interface RuleInForce {
  id: string;
  text: string;
  turn: number | null;
  pinned: boolean;
}

const RECITED = 5;
const RECITED_LENGTH = 240;

export interface Tripwire {
  /** Patterns as in `.gitignore`. An edit of a matching file trips it. */
  paths: string[];
  /** A program, its subcommand, and words that must be among its arguments. */
  commands: string[];
}

const CHANGES =
  /^(?:ever )?(?:(?:make )?(?:any )?(?:changes|edits) (?:to|in)|(?:touch|edit|modify|chang|alter|rewrit|overwrit|updat|writ)\w*|mess with) /i;
const PROGRAMS = wordSet(`
  git npm npx pnpm yarn bun pip pip3 cargo docker kubectl terraform helm rm sudo curl wget gh aws gcloud psql brew apt`);
const FOLDERS = wordSet('migrations vendor dist node_modules fixtures snapshots generated docs tests infra');
const GIT_VERBS = wordSet('commit push stash rebase merge reset');
const LOCKFILES = ['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'go.sum'];
const ENDS_A_COMMAND = wordSet(
  'in on to for or and with here again directly yourself at when if anything commands this',
);

const segmentsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((segment) => segment !== '' && segment !== '.');

function weightOf({ text, repeatedInTurn }: SuggestedRule): number {
  return (repeatedInTurn ? 4 : 0) + (isEmphatic(text) ? 2 : 0) + (forbiddenBy(text) === undefined ? 0 : 1);
}

/** What matters most comes first: pinned, then repeated, emphatic, forbidding and recent. */
export function inForce({ pinned, suggested }: Rules): RuleInForce[] {
  const ranked = suggested
    .filter(isInForce)
    .sort((one, other) => weightOf(other) - weightOf(one) || other.turn - one.turn);
  const standing = pinned.filter((rule) => rule.liftedInTurn === undefined);
  return [
    ...standing.map(({ id, text, turn }) => ({ id, text, turn, pinned: true })),
    ...ranked.map(({ id, text, turn }) => ({ id, text, turn, pinned: false })),
  ];
}

/** Null when there is no rule to recite. */
export function recite(rules: { text: string }[], most = RECITED): string | null {
  const texts = rules.slice(0, most).map(({ text }) => clip(text.replace(/[.!;,]$/, ''), RECITED_LENGTH));
  return texts.length > 0 ? `Active rules: ${texts.join('; ')}.` : null;
}

/** What a rule's text suggests watching. Empty where a guess would raise false alarms. */
export function proposeTripwire(rule: string): Tripwire {
  const forbidden = forbiddenBy(rule) ?? /\b(?:not|instead of|rather than) (\S+)/i.exec(rule)?.[1] ?? '';
  const words = forbidden
    .split(' ')
    .map((word) => word.replace(/^[`"'(@]{1,3}|[`"'),.!]{1,4}$/g, ''))
    .filter(Boolean);
  const quoted = [...forbidden.matchAll(/`([^`]+)`/g)].flatMap(([, code]) => code ?? []);
  if (CHANGES.test(forbidden)) return { paths: [...new Set(pathsIn(words))], commands: [] };
  // "Don't commit without testing" is obeyed by some commits, and "unless I ask" shows in the prompts.
  if (/\b(?:without|until|unless|before|if|when) (?!i\b|asked|told|my )/i.test(rule))
    return { paths: [], commands: [] };
  const named = quoted.filter(
    (code) => /^(?:ever )?(?:run|execut|call)/i.test(forbidden) || PROGRAMS.has(code.split(' ')[0] ?? ''),
  );
  return { paths: [], commands: named.length > 0 ? named : commandsIn(words) };
}

const looksLikePath = (word: string): boolean =>
  /[/*]|^\.\w|\w\.[a-z]\w{0,5}$/i.test(word) && !/:\/\/|^and\/or$|^e\.g/.test(word);

function pathsIn(words: string[]): string[] {
  return words.flatMap((word, index) => {
    const next = words[index + 1] ?? '';
    if (looksLikePath(word)) return [word];
    if (/^lock-?files?$/i.test(word)) return LOCKFILES;
    const isFolder = /^(?:folder|directory|dir)$/i.test(next) && !/^(?:the|this|that|a|any)$/i.test(word);
    return isFolder || FOLDERS.has(word.toLowerCase()) ? [`${word}/`] : [];
  });
}

function commandsIn(original: string[]): string[] {
  const words = original.map((word) => word.toLowerCase()).filter((word, index) => index > 0 || word !== 'ever');
  const text = words.join(' ');
  const start = words.findIndex((word) => PROGRAMS.has(word));
  if (start === 0 || (start === 1 && /^(?:us|run|call|do)/.test(text))) {
    const rest = words.slice(start);
    const end = rest.findIndex((word) => ENDS_A_COMMAND.has(word));
    return [rest.slice(0, Math.min(end === -1 ? 3 : end, 3)).join(' ')];
  }
  if (/^force.?push/.test(text)) return ['git push --force'];
  if (text.startsWith('amend')) return ['git commit --amend'];
  if (text.includes('--no-verify')) return ['git commit --no-verify', 'git push --no-verify'];
  const files = original.filter(looksLikePath);
  if (/^(?:commit|stage|check in)\b/.test(text) && files.length > 0) return files.map((file) => `git add ${file}`);
  const branch = /^push (?:\w+ ){0,3}to (?:the )?(main|master|develop|production)\b/.exec(text)?.[1];
  if (branch) return [`git push ${branch}`];
  // "Never commit secrets" forbids some commits, which a command's text cannot tell from the others.
  const isOutright = words.every(
    (word) =>
      GIT_VERBS.has(word) || /^(?:or|and|it|this|that|any\w*|yet|the|changes|code|yourself|for|now)$/.test(word),
  );
  return isOutright ? words.filter((word) => GIT_VERBS.has(word)).map((verb) => `git ${verb}`) : [];
}

export function isEmptyTripwire({ paths, commands }: Tripwire): boolean {
  return paths.length + commands.length === 0;
}

export function describeTripwire({ paths, commands }: Tripwire): string {
  return [...paths.map((path) => `edits of ${path}`), ...commands.map((command) => `the command ${command}`)].join(
    ', ',
  );
}

/** Wildcard matching that goes back only to the latest star, so that no pattern can make it explode. */
function matchesAll(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  same: (wanted: string, item: string) => boolean,
): boolean {
  let [at, index, starAt, starIndex] = [0, 0, -1, 0];
  while (index < items.length) {
    const wanted = pattern[at];
    if (wanted === star) [starAt, starIndex] = [at++, index];
    else if (wanted !== undefined && same(wanted, items[index] ?? '')) [at, index] = [at + 1, index + 1];
    else if (starAt === -1) return false;
    else [at, index] = [starAt + 1, ++starIndex];
  }
  while (pattern[at] === star) at++;
  return at === pattern.length;
}

const matchesName = (pattern: string, name: string): boolean =>
  matchesAll(pattern, name, '*', (wanted, char) => wanted === '?' || wanted === char);

/**
 * Whether a path from the workspace matches a pattern, read as `.gitignore` would but in any letter case:
 * a bare name matches at any depth, and a folder takes in all that is below it.
 */
export function matchesGlob(pattern: string, path: string): boolean {
  const wanted = segmentsOf(pattern);
  const isRooted = wanted.length > 1 || /^\.?[\\/]/.test(pattern);
  const segments = [...(isRooted ? [] : ['**']), ...wanted, '**'];
  return wanted.length > 0 && matchesAll(segments, segmentsOf(path), '**', matchesName);
}
