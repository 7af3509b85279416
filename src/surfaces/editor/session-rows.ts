// A session as a row of the Sessions view.
import { capitalized, counted, withThousands } from '../../base/text';
import { describeAgeBriefly, describeMoment } from '../../base/time';
import { adviceOn } from '../../health/advice';
import { percent } from '../../health/assess';
import {
  briefCause,
  describeCompactions,
  describeFill,
  explainCause,
  explainSign,
  nameSign,
} from '../../health/causes';
import type { HealthState } from '../../health/health';
import { isAtWork } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import type { Signal } from '../../health/signal-kinds';
import { activeAt, canaryWords } from '../../health/status';
import { asMarkdown, type Reading } from './display';
import { sessionTooltip } from './session-tooltip';
import { toldApart } from './told-apart';
import type { Row } from './tree';

/** About this much of a title shows in a sidebar of the default width. */
const VISIBLE_TITLE = 12;

const LOOKS: Record<HealthState, Pick<Row, 'icon' | 'tone'>> = {
  ok: { icon: 'pass', tone: 'good' },
  aging: { icon: 'warning', tone: 'warning' },
  thin: { icon: 'error', tone: 'error' },
  limit: { icon: 'debug-pause', tone: 'warning' },
  unknown: { icon: 'question' },
};

interface Surroundings {
  /** The sessions from which its title must be told apart. */
  views?: SessionView[];
  isPinned?: boolean;
  /** Further lines for its tooltip, and further rows below it. */
  added?: Reading[];
  below?: Row[];
}

/** `thin 88% · 5m`, and then the title, which is the part that a narrow sidebar cuts. */
export function sessionRow(
  view: SessionView,
  { views = [], isPinned, added = [], below = [] }: Surroundings = {},
): Row {
  const { key, health } = view;
  // A healthy session that could not take its handoff over must not look as if all were well.
  const hasFailed = below.some(({ tone }) => tone === 'error');
  const look = isAtWork(view)
    ? LOOKS[hasFailed && health.state === 'ok' ? 'aging' : health.state]
    : { icon: 'history' };
  const needsCare = isAtWork(view) && (adviceOn(view).action !== null || hasFailed);
  return {
    // The editor remembers by the id whether a row is open, and one that comes to need care should open.
    id: needsCare ? `${key} in need` : key,
    expanded: needsCare,
    sessionKey: key,
    label: `${stateWords(view)} · ${describeAgeBriefly(activeAt(view), Date.now())}`,
    description: distinctTitle(view, views),
    tooltip: sessionTooltip(view, added),
    ...look,
    ...(isPinned && { icon: 'pinned' }),
    command: commandOn(view, 'showTimeline'),
    contextValue: ['session', view.live && 'live', isPinned && 'pinned'].filter(Boolean).join(' '),
    children: [...detailRows(view), ...below].map((child) => ({ sessionKey: key, ...child })),
  };
}

function stateWords({ health: { state, context }, continuedIn, isTailOnly }: SessionView): string {
  if (continuedIn) return 'handed off';
  const word = state !== 'unknown' ? state : isTailOnly ? 'reading' : 'unreadable';
  return context.ratio === null || word === 'unreadable' ? word : `${word} ${percent(context.ratio)}`;
}

/** Leads with what tells it from the others: the words where their titles part, or else its start or its id. */
export function distinctTitle(view: SessionView, views: SessionView[]): string {
  const others = views.filter(({ key }) => key !== view.key);
  const twins = others.filter(({ title }) => title === view.title);
  const title = toldApart(
    view.title,
    others.map((other) => other.title),
    VISIBLE_TITLE,
  );
  if (twins.length === 0) return title;
  const clock = ({ session }: SessionView): string | undefined =>
    session.startedAt === null ? undefined : describeMoment(session.startedAt, Date.now()).slice(-5);
  const isClockEnough = clock(view) !== undefined && twins.every((twin) => clock(twin) !== clock(view));
  return `(${isClockEnough ? clock(view) : `#${view.id.slice(-4)}`}) ${title}`;
}

/** What is so, the causes of the state first, and then what to do. What there is none of gets no row. */
function detailRows(view: SessionView): Row[] {
  const { session, health, signals } = view;
  const { action, todo, reasons } = adviceOn(view);
  const step: Row[] = action
    ? [{ ...sentenceRow('step', action.title, todo), icon: 'arrow-right', command: commandOn(view, action.command) }]
    : [];
  if (health.state === 'unknown') return [...reasons.map((reason) => sentenceRow('why', reason, reason)), ...step];
  const signs = signals.filter(({ status, kind }) => status === 'open' && kind !== 'canary');
  return [
    ...(health.limit ? [limitRow(health.limit, reasons)] : []),
    ...signs.map((sign) => ({ ...signRow(sign, view), command: commandOn(view, 'recover') })),
    ...canaryRows(view),
    ...(session.compactionCount > 0 ? [compactionRow(view)] : []),
    ...otherCauseRows(view),
    contextRow(view),
    ...step,
  ];
}

function limitRow({ resetTime, hasReset }: NonNullable<SessionView['health']['limit']>, [reason = '']: string[]): Row {
  const description = resetTime === null ? undefined : `${hasReset ? 'reset' : 'resets'} ${resetTime}`;
  return { ...sentenceRow('limit', 'Usage limit', reason), description, icon: 'debug-pause' };
}

function signRow(sign: Signal, view: SessionView): Row {
  const [label, description] = nameSign(sign, view);
  return { ...sentenceRow(sign.id, label, explainSign(sign)), description, icon: 'report' };
}

function canaryRows(view: SessionView): Row[] {
  const cause = view.health.causes.find(({ kind }) => kind === 'canary');
  if (!cause) return [];
  const row = sentenceRow('canary', canaryWords(view) ?? '', explainCause(cause, view).join(' '));
  return [{ ...row, description: `in turn ${view.session.canary.sinceTurn}`, icon: 'bell' }];
}

function compactionRow(view: SessionView): Row {
  const row = sentenceRow(
    'compactions',
    counted(view.session.compactionCount, 'compaction'),
    describeCompactions(view),
  );
  return { ...row, description: 'see what was lost', icon: 'fold', command: commandOn(view, 'whatWasLost') };
}

/** The leading cause, where no row above tells of it. */
function otherCauseRows(view: SessionView): Row[] {
  const [cause] = view.health.causes;
  const brief = briefCause(view);
  if (!cause || !brief || ['strong-signal', 'signals', 'compactions'].includes(cause.kind)) return [];
  return [{ ...sentenceRow('cause', brief, explainCause(cause, view).join(' ')), icon: 'info' }];
}

function contextRow({ session, health: { context }, agentName }: SessionView): Row {
  const { ratio, tokens } = context;
  const whose = `${agentName}, ${counted(session.turns, 'turn')}`;
  if (tokens === null) return { id: 'context', icon: 'hubot', label: whose };
  const label = ratio === null ? `${withThousands(tokens)} tokens in context` : `Context ${percent(ratio)} full`;
  return {
    ...sentenceRow('context', label, `${describeFill(ratio)}. ${whose}.`),
    icon: 'dashboard',
    description: agentName,
  };
}

function sentenceRow(id: string, label: string, sentence: string): Row {
  return { id, label: capitalized(label), tooltip: asMarkdown(sentence) };
}

function commandOn({ key }: SessionView, name: string): Row['command'] {
  return { title: '', command: `contextSurf.${name}`, arguments: [key] };
}
