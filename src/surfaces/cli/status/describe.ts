import { statusReport } from '../../../actions/status';
import type { JsonObject } from '../../../base/json';
import { describeAge } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import type { WorkspaceSessions } from '../../../health/sessions';
import { describeStatus, statusLine } from '../../../health/status';
import { modeGauges, modeReport } from '../../../mode/journal';
import { rootOf } from '../session-choice';

export function statusData({ views, problems }: WorkspaceSessions): JsonObject {
  return { sessions: views.map(statusReport), problems };
}

/** Live sessions in full, or else the latest; the rest in a line each. */
export function describeSessions(views: SessionView[]): string {
  if (views.length === 0) return `No agent session was found in ${rootOf()}. surf doctor shows where it looked.`;
  const live = views.filter((view) => view.live || view.health.state === 'unknown');
  const detailed = views.some((view) => view.live) ? live : [...new Set([...views.slice(0, 1), ...live])];
  const earlier = views.filter((view) => !detailed.includes(view)).map(summaryLine);
  return [
    ...detailed.map((view) => describeStatus(view, modeGauges(modeReport(view)))),
    ...(earlier.length > 0 ? [['Earlier sessions', ...earlier].join('\n')] : []),
  ].join('\n\n');
}

function summaryLine(view: SessionView): string {
  const age = describeAge(view.session.lastActivityAt ?? view.modifiedAt, Date.now());
  return `  ${statusLine(view)}  ${view.agentName} ${view.id}, ${age}: ${view.title}`;
}
