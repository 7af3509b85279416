import { listed } from '../../anchor/messages';
import { latestRuns, type Run } from '../../handoff/draft/runs';
import { clip, oneLine } from '../../text/clip';
import { SurfError } from '../../text/errors';
import { displayPath } from '../../text/paths';
import { readStory } from '../handoff/read-story';
import type { SessionView } from '../session-view';
import { readAnchor } from './read-anchor';

export interface FinishReport {
  ready: boolean;
  openItems: string[];
  /** Checks that failed, prove nothing, or ran before the last change to code. */
  staleChecks: { command: string; turn: number; why: string }[];
  /** Work that is still running, and parts of the anchor that are gone. */
  obstacles: string[];
  /** What could not be checked. */
  caveats: string[];
}

const VERDICTS = {
  passed: 'passed',
  failed: 'failed',
  hidden: 'failed behind a pipe or a later command',
  unknown: 'has no known result',
};

/** Whether the work is ready for review. It writes nothing. */
export async function finishSession(view: SessionView): Promise<FinishReport> {
  const { session, health } = view;
  if (health.state === 'unknown') throw new SurfError(health.reasons.join('; '));
  const story = await readStory(view.file);
  const runs = latestRuns(story.steps, session.cwd);
  const anchor = readAnchor(view);
  const openItems = anchor.openItems.filter(({ status }) => status !== 'unknown').map(({ text }) => text);
  const staleChecks = runs
    .filter(
      (run, index) => !isSound(run) && !runs.slice(0, index).some((later) => isSound(later) && covers(later, run)),
    )
    .map(({ command, turn, verdict, staleBy }) => ({
      command: clip(oneLine(command), 200),
      turn,
      why:
        VERDICTS[verdict] +
        (staleBy
          ? `, and then the code changed (${displayPath(session.cwd, staleBy.what)}, turn ${staleBy.turn})`
          : ''),
    }));
  const obstacles = [...health.assessment.unsafeReasons, ...(anchor.planFault === null ? [] : [anchor.planFault])];
  const caveats = [
    ...(runs.length === 0 && session.filesEdited.length > 0 ? ['no test or build was recorded'] : []),
    ...(anchor.plan && !anchor.plan.hasCheckboxes ? ['the plan has no checkboxes to go by'] : []),
    ...(view.root === null ? ["the session's folder is not on this machine"] : []),
  ];
  return {
    ready: openItems.length + staleChecks.length + obstacles.length === 0,
    openItems,
    staleChecks,
    obstacles,
    caveats,
  };
}

function isSound({ verdict, staleBy }: Run): boolean {
  return verdict === 'passed' && !staleBy;
}

/** A run of the whole suite makes up for an earlier run of a part of it. */
function covers(whole: Run, part: Run): boolean {
  const suites = whole.checks.map((check) => check.replace(/ (?:\.\/\.\.\.|\.|-[qv])(?= |$)/g, ''));
  return part.checks.every((check) => suites.some((suite) => `${check} `.startsWith(`${suite} `)));
}

export function finishText({ ready, openItems, staleChecks, obstacles, caveats }: FinishReport): string {
  if (ready) return `The work is ready for review${caveats.length > 0 ? `, though ${caveats.join(' and ')}` : ''}.`;
  return [
    ...listed('Open plan items', openItems, Infinity),
    ...listed(
      'Stale checks',
      staleChecks.map(({ command, turn, why }) => `${command}: in turn ${turn} it ${why}`),
    ),
    ...listed(openItems.length + staleChecks.length > 0 ? 'Also' : 'Not ready for review', [...obstacles, ...caveats]),
  ].join('\n\n');
}
