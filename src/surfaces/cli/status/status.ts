import { workspaceSessions } from '../../../health/sessions';
import { warn, type Call } from '../call';
import { rootOf, sessionOf } from '../session-choice';
import { describeSessions, statusData } from './describe';

export async function runStatus(call: Call): Promise<number> {
  const named = (call.text('session') ?? call.text('transcript')) === undefined ? undefined : await sessionOf(call);
  if (call.flag('watch')) return (await import('./watch')).watchStatus(call, named);
  const found = named ? { views: [named], problems: [] } : await workspaceSessions([rootOf()]);
  found.problems.forEach(warn);
  call.answer(statusData(found), describeSessions(found.views));
  return named?.health.state === 'unknown' ? 1 : 0;
}
