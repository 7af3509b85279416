// The notices about a live session: a broken rule, a tripped canary, a thin context, and rules that a compaction dropped.
import type * as vscode from 'vscode';
import { commandOffer, type CommandOffer } from '../../actions/report';
import { describeError } from '../../base/errors';
import { clip, counted } from '../../base/text';
import { adviceOn, HAND_OFF, RECOVER } from '../../health/advice';
import type { Cause } from '../../health/assess';
import { explainCause, warningSigns } from '../../health/causes';
import type { SessionView } from '../../health/session-view';
import { brokenRule } from '../../health/signal-kinds';
import { nameOf } from './display';
import type { Host } from './host';
import type { Notice } from './notifications';
import type { Advance } from './stores';
import { isOn } from './workspace';

const LONGEST_QUOTE = 120;
/** A context that falls to this share from one turn to the next has been relieved. Less is the figure's own wobble. */
const RELIEVED = 0.75;

const WHY_HAND_OFF = 'A handoff carries the work into a fresh session.';
const WRITE_HANDOFF = { title: 'Write Handoff', command: 'writeHandoff' };
const WHAT_WAS_LOST = { title: 'What Was Lost?', command: 'whatWasLost' };
const COPY_REMINDER = { title: 'Copy Reminder', command: 'copyRecital' };
const NEW_CANARY = { title: 'Reinstall Canary', command: 'installCanary' };

type News = Pick<Notice, 'name' | 'setting' | 'text'> & { remedies: CommandOffer[] };

export function registerSessionNotices(host: Host): vscode.Disposable {
  const openedAt = Date.now();
  /** What this window has dealt with, so that a session's every line does not ask the journal again. */
  const handled = new Set<string>();
  const thin = new Set<string>();
  const isFirstTime = ({ key }: SessionView, { name }: News): boolean =>
    handled.size < handled.add(`${key} ${name}`).size;

  function raise({ key, root }: SessionView, { remedies, ...news }: News): void {
    const offers = remedies.map(({ title, command }) => commandOffer(title, command, key));
    const text = remedies[0] === HAND_OFF ? `${news.text} ${WHY_HAND_OFF}` : news.text;
    host.notifyOnce({ ...news, text, subject: key, root, level: 'warning', offers });
  }

  async function onAdvance(advance: Advance): Promise<void> {
    const view = advance.after;
    if (view.continuedIn) return;
    for (const news of [...brokenRules(view, openedAt), ...canaryTrip(view)])
      if (isFirstTime(view, news)) raise(view, news);
    // What a summary drops and the thinness that it brings are one event.
    if (awaitsSummary(view) || view.health.limit) return;
    const thinness = thinContext(view);
    const wasThin = thin.delete(view.key);
    if (thinness) thin.add(view.key);
    const newThinness = thinness && isFirstTime(view, thinness) ? thinness : undefined;
    const dropped = hasNewSummary(advance, openedAt) ? await droppedRules(host, view) : undefined;
    if (dropped) raise(view, dropped);
    if (!newThinness) return;
    // Claimed in silence, so that no window takes it for news later.
    if (wasThin || dropped) await host.inBackground('host.claimNotice', view.key, newThinness.name);
    else raise(view, newThinness);
  }

  return host.sessions.onDidAdvance((advance) => host.quietly(() => onAdvance(advance)));
}

/** One for each deed since the window opened. Of earlier ones only the latest, for which the session is still thin. */
function brokenRules(view: SessionView, openedAt: number): News[] {
  const signs = warningSigns(view).filter(brokenRule);
  const latest = view.signals.findLast(brokenRule);
  return signs.flatMap((sign) => {
    const together = signs.filter(({ at }) => at === sign.at);
    const broken = brokenRule(sign);
    if (!broken || together[0] !== sign || (sign !== latest && (sign.at ?? 0) < openedAt)) return [];
    const more = together.length > 1 ? ` and ${counted(together.length - 1, 'other')}` : '';
    return {
      name: `rule ${sign.id}`,
      setting: 'notifications.rule',
      text: `Your rule "${clip(broken.rule, LONGEST_QUOTE)}"${more} ${more ? 'were' : 'was'} broken: the ${nameOf(view)} ${clip(broken.deed, LONGEST_QUOTE)}`,
      remedies: [RECOVER, COPY_REMINDER],
    };
  });
}

function canaryTrip(view: SessionView): News[] {
  const cause = view.health.causes.find(({ kind, level }) => kind === 'canary' && level === 'thin');
  if (!cause) return [];
  const { generation, sinceTurn } = view.session.canary;
  return [
    {
      name: `canary ${generation} ${sinceTurn}`,
      setting: 'notifications.canary',
      text: `The ${nameOf(view)} may be losing your instructions. ${explainCause(cause, view).join(' ')}`,
      remedies: [HAND_OFF, NEW_CANARY],
    },
  ];
}

function thinContext(view: SessionView): News | undefined {
  const cause = view.health.causes.find((each) => each.level === 'thin' && !isToldOtherwise(each, view));
  if (!cause) return undefined;
  const { action } = adviceOn(view);
  return {
    name: `thin ${mendings(view).join(' ')}`,
    setting: 'notifications.thin',
    text: `The ${nameOf(view)} is running thin. ${explainCause(cause, view).slice(0, 2).join(' ')}`,
    remedies: [action ?? HAND_OFF, WRITE_HANDOFF],
  };
}

/** A broken rule and a trip have notices of their own, and what the user has just reported or confirmed needs none. */
function isToldOtherwise({ kind }: Cause, view: SessionView): boolean {
  if (kind === 'canary' || kind === 'self-check') return view.session.canary.state === 'tripped';
  if (kind !== 'signals' && kind !== 'strong-signal') return false;
  const [sign] = warningSigns(view);
  return sign !== undefined && sign.source !== 'agent' && (sign.source === 'user' || sign.strength === 'strong');
}

/** Changes with all that can mend a session, and is the same in every window. So it names one spell of thinness. */
function mendings({ session, health, signals }: SessionView): (number | null)[] {
  const sizes = session.turnLog.flatMap(({ tokens }) => tokens ?? []);
  return [
    session.compactionCount,
    sizes.filter((size, index) => size < RELIEVED * (sizes[index - 1] ?? 0)).length,
    health.context.scale,
    signals.filter(({ status }) => status !== 'open').length,
    session.canary.generation,
  ];
}

/** Where the summary cannot be read, the next request ends the wait. */
function awaitsSummary({ session }: SessionView): boolean {
  return session.compactions.at(-1)?.hasSummary === false && session.tokens === null;
}

/** A summary is written after its compaction's record. An old session that is taken up again brings old summaries. */
function hasNewSummary({ before, after }: Advance, openedAt: number): boolean {
  const compaction = after.session.compactions.at(-1);
  if (!compaction?.hasSummary) return false;
  if (!before) return (compaction.at ?? 0) >= openedAt;
  const { compactionCount, compactions } = before.session;
  return compactionCount < after.session.compactionCount || compactions.at(-1)?.hasSummary === false;
}

async function droppedRules({ runAction, log }: Host, view: SessionView): Promise<News | undefined> {
  const setting = 'notifications.compaction';
  if (!isOn(setting, view.root)) return undefined;
  const lost = await runAction('anchor lost', {}, { view }).catch((error: unknown) => log.error(describeError(error)));
  const rules = lost?.data.rules ?? [];
  const [first] = rules;
  if (first === undefined) return undefined;
  const isThin = view.health.state === 'thin';
  return {
    name: `compaction ${view.session.compactionCount}`,
    setting,
    text: `A compaction dropped ${counted(rules.length, 'rule')} from the ${nameOf(view)}: "${clip(first, LONGEST_QUOTE)}" is not in the summary that the agent now works from.${isThin ? ' The session is running thin.' : ''}`,
    remedies: isThin ? [HAND_OFF, WHAT_WAS_LOST] : [COPY_REMINDER, WHAT_WAS_LOST],
  };
}
