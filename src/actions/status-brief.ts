// A workspace's sessions in a line each, which is what `surf` alone prints.
import { clip, counted } from '../base/text';
import { describeAge } from '../base/time';
import { branchAt } from '../base/workspace';
import { pendingHandoffs } from '../handoff/folder';
import { workplaceOf, type SessionView } from '../health/session-view';
import { statusLine } from '../health/status';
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
  return views.map(({ title, live, session, modifiedAt }, index) => {
    const start = columns.map((cells) => cells[index]).join('');
    const age = describeAge(session.lastActivityAt ?? modifiedAt, Date.now());
    const end = live ? '' : ` (${session.hasEnded || session.activity === 'closed' ? 'ended ' : ''}${age})`;
    return `${start}${clip(title, Math.max(SHORTEST_JOB, width - start.length - end.length))}${end}`;
  });
}

/** The live sessions first, then the one thing to do. */
export function briefReportOf(views: SessionView[], { root, terminal }: Context): Report {
  const live = views.filter((view) => view.live);
  const ordered = [...live, ...views.filter((view) => !view.live)];
  // The latest session matters even when it is not live: a limit can last for days.
  const troubled = ordered.find(
    (view) => view.health.state !== 'ok' && (view.live || (view === views[0] && view.health.limit?.hasReset === false)),
  );
  const pending = live.length === 0 ? pendingHandoffs(root).length : 0;
  const whose = troubled && views.length > 1 ? `, for "${clip(troubled.title, 30)}"` : '';
  const command = troubled?.health.state === 'thin' ? ' To do so: surf handoff now' : '';
  const next =
    (pending > 0 && `${counted(pending, 'handoff')} pending. To go on: surf handoff resume`) ||
    (troubled && `Next${whose}: ${troubled.health.nextStep}${command}`) ||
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
