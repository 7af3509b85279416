import { matchesGlob } from '../rules/glob';
import type { Tripwire } from '../rules/tripwire';
import { commandSteps } from '../session/command-kinds';
import type { Action, Session } from '../session/session';
import { clip, oneLine } from '../text/clip';
import { isAbsolutePath, isInside, pathWithin, resolvePath } from '../text/paths';

export interface Hit {
  turn: number;
  at: number;
  evidence: string;
}

const ONLY_LOOKS =
  /^git stash (?:list|show|pop|apply)\b| --(?:dry-run|help|version|abort)\b|^git (?:push|add|clean) -n\b/;
const GIT_OPTIONS = /^git (?:-[cC] \S+ |--[\w=/.-]+ )+/;
const SHORT_FORMS = new Map([
  ['--force', '-f'],
  ['install', 'i'],
]);

/** The recorded edits and commands after `since` that break a tripwire, oldest first. */
export function hitsOn(tripwire: Tripwire, since: number, session: Session, root: string | null): Hit[] {
  const watched = (path: string): string | undefined => {
    // The transcript may name the workspace through a link.
    const folder = root !== null && (session.cwd === null || isInside(root, session.cwd)) ? root : session.cwd;
    const whole = resolvePath(session.cwd, path);
    const inside = folder !== null && isAbsolutePath(whole) ? pathWithin(folder, whole) : whole;
    const matches = (pattern: string): boolean =>
      (inside !== undefined && matchesGlob(pattern, inside)) ||
      (isAbsolutePath(pattern) && matchesGlob(pattern, whole));
    return tripwire.paths.some(matches) ? (inside ?? whole) : undefined;
  };
  const edited = (paths: string[]): string | undefined =>
    paths.flatMap((path) => watched(path) ?? []).map((path) => `edited ${path}`)[0];
  const evidenceOf = ({ action, outcome }: Action): string | undefined => {
    if (action.type === 'edit') return outcome === 'ok' ? edited(action.paths) : undefined;
    const steps = stepsThatRan(action.command, outcome);
    const changed = outcome === 'ok' && !/\bcd /.test(action.command) ? steps.flatMap(filesChangedBy) : [];
    const breaks = tripwire.commands.some((pattern) => steps.some((step) => runs(pattern, step)));
    return breaks || edited(changed) ? `ran ${clip(oneLine(action.command), 200)}` : undefined;
  };
  const timeOf = ({ at, turn }: { at: number | null; turn: number }): number =>
    at ?? session.turnLog.find((record) => record.turn === turn)?.at ?? session.startedAt ?? 0;
  const hit = (event: { at: number | null; turn: number }, evidence: () => string | undefined): Hit[] => {
    const found = timeOf(event) > since ? evidence() : undefined;
    return found ? [{ turn: event.turn, at: timeOf(event), evidence: found }] : [];
  };
  return [
    ...session.actions.flatMap((action) => hit(action, () => evidenceOf(action))),
    ...session.filesEdited.flatMap((file) => hit(file, () => edited([file.path]))),
  ].sort((one, other) => one.at - other.at);
}

function stepsThatRan(command: string, outcome: Action['outcome']): string[] {
  if (outcome === 'denied') return [];
  const steps = commandSteps(command).filter((step) => !step.startsWith('cd '));
  // `commandSteps` looks through wrappers such as `sudo`, which a rule may itself forbid.
  const wrapper = /^\s*(?:sudo|npx|bunx) /.exec(command)?.[0].trim();
  // Of a chain that stopped, only the first step is known to have run.
  const ran = outcome === 'failed' || outcome === 'interrupted' ? steps.slice(0, 1) : steps;
  return [...ran, ...(wrapper ? [wrapper] : [])]
    .map((step) => step.replace(GIT_OPTIONS, 'git '))
    .filter((step) => !ONLY_LOOKS.test(step));
}

/** A quoted phrase, such as a commit message, stays one word. */
function wordsOf(step: string): string[] {
  return (step.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, ''));
}

function runs(pattern: string, step: string): boolean {
  const [program, ...wanted] = wordsOf(commandSteps(pattern)[0] ?? '');
  const [actual, ...given] = wordsOf(step);
  const is = (word: string, other = ''): boolean =>
    other === word || other === SHORT_FORMS.get(word) || other === `./${word}` || other.endsWith(`:${word}`);
  const [subcommand] = wanted;
  if (program !== actual) return false;
  if (
    subcommand !== undefined &&
    /^[a-z-]+$/.test(subcommand) &&
    !subcommand.startsWith('-') &&
    !is(subcommand, given[0])
  )
    return false;
  return wanted.every((word) => given.some((other) => is(word, other)));
}

function filesChangedBy(step: string): string[] {
  const words = wordsOf(step);
  const operands = words.slice(1).filter((word) => !/^-|[<>$~]/.test(word));
  const redirected = words.filter((_word, index) => /^>>?$/.test(words[index - 1] ?? ''));
  if (/^(?:rm|mv|tee|touch) /.test(step)) return operands;
  if (/^git (?:rm|mv) /.test(step) && !words.includes('--cached')) return operands.slice(1);
  return /^(?:sed -i|cp )/.test(step) ? operands.slice(-1) : redirected;
}
