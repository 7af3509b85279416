// Which sessions a user can mean who names none. Every surface chooses by this.
import type { SessionView } from './session-view';

/** A session that is over, or whose work has gone on elsewhere, needs no attention. */
export function isAtWork({ live, continuedIn }: SessionView): boolean {
  return live && continuedIn === undefined;
}

/** Those at work. Failing that the `live` ones, or else all, each replaced by the session that has its work now. */
export function meantAmong(views: SessionView[], live = views.filter((view) => view.live)): SessionView[] {
  if (live.some(isAtWork)) return live.filter(isAtWork);
  const heirs = new Set((live.length > 0 ? live : views).map((view) => heirOf(view, views)));
  return views.filter((view) => heirs.has(view));
}

/** One whose successor is not listed stands for itself, or an unrelated session would be taken in its stead. */
function heirOf(view: SessionView, views: SessionView[]): SessionView {
  if (view.continuedIn === undefined) return view;
  const later = successorsOf(view, views);
  return later.find(({ continuedIn }) => continuedIn === undefined) ?? later.at(-1) ?? view;
}

/** The listed sessions that its work has passed through since, in order. */
export function successorsOf(view: SessionView, views: SessionView[]): SessionView[] {
  const others = views.filter((other) => other !== view);
  const next = others.find(({ key }) => key === view.successorKey);
  return next ? [next, ...successorsOf(next, others)] : [];
}
