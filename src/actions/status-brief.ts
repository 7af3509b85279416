// A workspace's sessions in a line each, which is what `surf` alone prints.
import { clip, counted } from '../base/text';
import { describeAge } from '../base/time';
import { branchAt } from '../base/workspace';
import { pendingHandoffs } from '../handoff/folder';
import { isAtWork } from '../health/meant';
import { workplaceOf, type SessionView } from '../health/session-view';
import { activeAt, isOver, statusLine } from '../health/status';
import { hasHandoffSince, transfersOfFile } from '../transfer/journal';
import { isUnderWay } from '../transfer/transfer';
import type { Context } from './action';
import { block, type Report } from './report';

const LONGEST_BRANCH = 24;
const SHORTEST_JOB = 12;

/** A live session is on its checkout's branch. A transcript may name only the one that it started on. */
export function branchOf(view: SessionView): string | null {
  const { checkout } = workplaceOf(view);
  const recorded = view.session.branch === 'HEAD' ? null : view.session.branch;
  return (view.live && checkout !== null ? branchAt(checkout) : undefined) ?? recorded;
}

/** In columns: the status line, the agent, the branch and the job. The job is cut to fit the `width`. */
export function sessionLines(views: SessionView[], width = Infinity): string[] {
  const columns = [
    views.map((view) => statusLine(view)),
    views.map(({ agentName }) => agentName),
    views.map((view) => clip(branchOf(view) ?? '', LONGEST_BRANCH)),
  ].flatMap((cells) => {
    const widest = Math.max(0, ...cells.map(({ length }) => length));
    return widest === 0 ? [] : [cells.map((cell) => cell.padEnd(widest + 2))];
  });
  return views.map((view, index) => {
    const start = columns.map((cells) => cells[index]).join('');
    const end = endOfLine(view);
    return `${start}${clip(view.title, Math.max(SHORTEST_JOB, width - start.length - end.length))}${end}`;
  });
}

function endOfLine(view: SessionView): string {
  if (view.continuedIn) return ' (handed off)';
  const ending = view.hasCrashed ? 'cut off ' : isOver(view) ? 'ended ' : '';
  return view.live ? '' : ` (${ending}${describeAge(activeAt(view), Date.now())})`;
}

/** The sessions at work first, then what there is to do. */
export function briefReportOf(views: SessionView[], { root, terminal }: Context): Report {
  const ordered = [...views.filter(isAtWork), ...views.filter((view) => !isAtWork(view))];
  const pending = pendingHandoffs(root);
  const waiting = pending.filter(({ path }) => !transfersOfFile(root, path).some(isUnderWay)).length;
  const needsAdvice = (view: SessionView): boolean => {
    if (view.health.state === 'ok' || view.continuedIn || (pending.length > 0 && hasHandoffSince(view))) return false;
    // The latest session matters even when it is not live: a limit can last for days.
    return view.live || (view === views[0] && view.health.limit?.hasReset === false);
  };
  const troubled = ordered.find(needsAdvice);
  const whose = troubled && views.length > 1 ? `, for "${clip(troubled.title, 30)}"` : '';
  const command = troubled?.health.state === 'thin' ? ' To do so: surf handoff now' : '';
  const steps = [
    troubled && `Next${whose}: ${troubled.health.nextStep}${command}`,
    waiting > 0 && `${counted(waiting, 'handoff')} pending. To go on: surf handoff resume`,
  ];
  const next =
    steps.filter(Boolean).join('\n') ||
    (views.length === 0 && 'Start an agent in this folder, then run surf again. To see a replay first: surf demo');
  const lines = sessionLines(ordered, terminal?.columns);
  return {
    ...(views.length === 0 && noSessionReport(root)),
    blocks: [...block.lines(lines), ...block.text(next)],
  };
}

export function noSessionReport(root: string): Report {
  return { headline: `No agent session was found in ${root}. surf doctor shows where it looked.` };
}
