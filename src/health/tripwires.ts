// Holds edits and commands against the tripwires of pinned rules.
import { mayHaveWorked } from '../agents/events';
import { isAbsolutePath, isInside, pathWithin, resolvePath } from '../base/paths';
import { clip, oneLine } from '../base/text';
import { branchesPushed, filesWritten } from '../commands/classify';
import { gitCall, startOf, stepsOf, type Step } from '../commands/steps';
import { lacks, type Action, type Session } from '../record/session';
import { matchesGlob, proposeTripwire, type Tripwire } from '../rules/rule';

export interface Hit {
  turn: number;
  at: number;
  evidence: string;
}

const ONLY_LOOKS =
  /^git stash (?:list|show|pop|apply)\b| --(?:dry-run|help|version|abort)\b|^git (?:push|add|clean) -n\b/;
const OTHER_FORMS = new Map([
  ['--force', /^(?:-[a-z]*f[a-z]*|--force-with-lease\S*|\+\w\S*)$/],
  ['-f', /^--force/],
  ['install', /^i$/],
]);

type Deed = Pick<Action, 'action' | 'outcome' | 'pushedTo'>;

/** The recorded edits and commands after `since` that break a tripwire, oldest first. */
export function hitsOn(tripwire: Tripwire, since: number, session: Session, root: string | null): Hit[] {
  const timeOf = ({ at, turn }: { at: number | null; turn: number }): number =>
    at ?? session.turnLog.find((record) => record.turn === turn)?.at ?? session.startedAt ?? 0;
  const edits = session.filesEdited.map(({ path, at, turn }): Deed & Pick<Action, 'at' | 'turn'> => ({
    action: { type: 'edit', paths: [path] },
    outcome: lacks(session, 'results') ? 'unknown' : 'ok',
    at,
    turn,
  }));
  return [...session.actions, ...edits]
    .flatMap((deed) => {
      const evidence = timeOf(deed) > since ? breachOf(tripwire, deed, session.cwd, root) : undefined;
      return evidence ? [{ turn: deed.turn, at: timeOf(deed), evidence }] : [];
    })
    .sort((one, other) => one.at - other.at);
}

/** Whether a pending action would trip a tripwire. It is a command line, a path, or a sentence that names them. */
export function wouldTrip(tripwire: Tripwire, pending: string, { cwd, branch }: Session, root: string | null): boolean {
  const meant = proposeTripwire(
    `Never ${pending.replace(/^.*?\b(?=(?:edit|modify|change|update|rewrite|push|commit|run) )/i, '')}`,
  );
  const words = pending.split(/\s+/).map((word) => word.replace(/^[`"'(]+|[`"'),.]+$/g, ''));
  const programs = tripwire.commands.map((command) => command.split(' ')[0]);
  const isSentence = !/^[\w./-]+ -|[|&;]|^(?:echo|git|grep|rg)\b/.test(pending);
  const commands = [
    pending,
    ...[...pending.matchAll(/`([^`]+)`/g)].map(([, quoted = '']) => quoted),
    ...(isSentence
      ? [
          ...meant.commands,
          ...words.flatMap((word, at) => (programs.includes(word) ? [words.slice(at).join(' ')] : [])),
        ]
      : []),
  ];
  const changesFiles =
    words.length === 1 || /^(?:\w+ ){0,3}(?:add|create|delete|remove|rename|move|fix|write) /i.test(pending);
  const paths = [
    ...meant.paths.filter((path) => !path.includes('*')),
    ...(changesFiles ? words.filter((word) => /\w[/.]/.test(word)) : []),
  ];
  const deeds = commands.map((command): Deed => ({
    action: { type: 'command', command },
    outcome: 'ok',
    pushedTo: branchesPushed(command, '', branch),
  }));
  return [...deeds, { action: { type: 'edit', paths }, outcome: 'ok' } satisfies Deed].some((deed) =>
    breachOf(tripwire, deed, cwd, root),
  );
}

/** How an edit or a command breaks a tripwire, if it does. */
function breachOf(tripwire: Tripwire, deed: Deed, cwd: string | null, root: string | null): string | undefined {
  const { action, outcome, pushedTo = [] } = deed;
  const watched = (path: string): string | undefined => {
    // The transcript may name the workspace through a link.
    const folder = root !== null && (cwd === null || isInside(root, cwd)) ? root : cwd;
    const whole = resolvePath(cwd, path);
    const inside = folder !== null && isAbsolutePath(whole) ? pathWithin(folder, whole) : whole;
    const matches = (pattern: string): boolean =>
      (inside !== undefined && matchesGlob(pattern, inside)) ||
      (isAbsolutePath(pattern) && matchesGlob(pattern, whole));
    return tripwire.paths.some(matches) ? (inside ?? whole) : undefined;
  };
  if (action.type === 'edit') {
    const path = mayHaveWorked(outcome) ? action.paths.map(watched).find(Boolean) : undefined;
    return path && `${outcome === 'unknown' ? 'tried to edit' : 'edited'} ${path}`;
  }
  if (outcome === 'denied') return undefined;
  // Of a chain that stopped, only some steps are known to have run.
  const ran = stepsOf(action.command).filter(
    (step, index, all) =>
      outcome === 'ok' ||
      step.alwaysRuns ||
      all.slice(0, index).every(({ program }) => program === 'cd') ||
      (pushedTo.length > 0 && gitCall(step).verb === 'push'),
  );
  const written = mayHaveWorked(outcome) ? ran.flatMap((step) => filesWritten(step, startOf(action, cwd))) : [];
  const breaks =
    tripwire.commands.some((pattern) => ran.some((step) => runs(pattern, step, pushedTo))) ||
    written.some((path) => !/^[$~]/.test(path) && watched(path) !== undefined);
  return breaks ? `${outcome === 'unknown' ? 'tried to run' : 'ran'} ${clip(oneLine(action.command), 200)}` : undefined;
}

function argumentsOf(step: Step): string[] {
  const { verb, args } = gitCall(step);
  return verb ? [verb, ...args] : step.args;
}

function runs(pattern: string, step: Step, pushedTo: string[]): boolean {
  const [forbidden] = stepsOf(pattern);
  if (!forbidden) return false;
  const wanted = argumentsOf(forbidden);
  // A rule may forbid a wrapper itself, such as `sudo`.
  if (wanted.length === 0 && step.wrappers.includes(forbidden.program)) return true;
  const given = argumentsOf(step);
  if (forbidden.program !== step.program || ONLY_LOOKS.test([step.program, ...given].join(' '))) return false;
  if (forbidden.wrappers.includes('sudo') && !step.wrappers.includes('sudo')) return false;
  const [subcommand = ''] = wanted;
  if (/^[a-z][a-z-]*$/.test(subcommand) && !isFormOf(subcommand, given[0] ?? '')) return false;
  const words = given[0] === 'push' ? [...given, ...pushedTo] : given;
  const letters = given.filter((word) => /^-[a-zA-Z]+$/.test(word)).join('');
  const isGiven = (word: string): boolean =>
    words.some((other) => isFormOf(word, other)) ||
    (/^-[a-zA-Z]{2,3}$/.test(word) && [...word].every((letter) => letters.includes(letter))) ||
    // A bare `git push` goes to the branch's own remote.
    (word === 'origin' && pushedTo.length > 0 && given.slice(1).every((other) => other.startsWith('-')));
  return wanted.every(isGiven);
}

function isFormOf(word: string, other: string): boolean {
  const name = other.replace(/^.*:|^\+|^\.\//, '').replace(/^refs\/heads\//, '');
  return other === word || (name === word && !other.includes(' ')) || OTHER_FORMS.get(word)?.test(other) === true;
}
