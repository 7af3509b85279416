import { asObject, asString } from '../../base/json';
import type { AgentSetup, Meter, SetupSources, Windows } from '../agent';

const STANDARD = 200_000;
const LARGE = 1_000_000;
/** The room that the client keeps free for a reply, and with it the room for the summary. */
const REPLY_RESERVE = 20_000;
const RESERVE = 33_000;
/** These models have the large window, but the client meters and compacts them as if it were 400k. */
const METERED_EARLY = /(?:opus|sonnet)-5-6/;
const EARLY_SCALE = 400_000;
export const WIDE = /\[1m\]$/i;
/** A compaction below this was forced by one huge result, and says nothing about the window. */
const EARLIEST_COMPACTION = 100_000;

/** Gateways write `anthropic/claude-opus-4.7`. */
const plainName = (model: string | null): string => (model ?? '').toLowerCase().replace(/(\d)\.(\d)/g, '$1-$2');

function limitOf(model: string | null, { wideModel, isNarrow, isBedrock }: AgentSetup): number | undefined {
  const name = plainName(model);
  if (!/claude|opus|sonnet|haiku/.test(name) && !WIDE.test(name)) return undefined;
  if (isNarrow) return STANDARD;
  if (WIDE.test(name) || (wideModel !== undefined && name.includes(plainName(wideModel)))) return LARGE;
  if ((isBedrock || name.includes('anthropic.claude')) && name.includes('opus-4-8')) return STANDARD;
  return /claude-(?:[a-z]{1,12}-[5-9]|opus-4-[7-9])(?!\d)/.test(name) ? LARGE : STANDARD;
}

function meter(limit: number, model: string | null, setup: AgentSetup): Meter {
  const name = plainName(model);
  if (setup.neverCompacts) return { scale: limit };
  const scale = Math.min(limit, setup.window ?? (METERED_EARLY.test(name) ? EARLY_SCALE : limit));
  const { share = 1, seenToCompactAt: seen = 0 } = setup;
  const compactsAt = Math.min(scale - RESERVE, Math.floor((scale - REPLY_RESERVE) * share));
  if (seen >= EARLIEST_COMPACTION && seen < compactsAt * 0.85) {
    // A flag such as `--autocompact` leaves no other trace. In the standard window the scale is known.
    return { scale: Math.min(scale, Math.max(STANDARD, seen + RESERVE)), compactsAt: seen };
  }
  // The current client let Sonnet 4.5 pass 200k without compacting. A smaller limit is the user's own budget.
  const isUnproven =
    (limit < STANDARD || (limit === STANDARD && name.includes('sonnet-4-5'))) &&
    setup.window === undefined &&
    share === 1;
  return isUnproven || compactsAt < scale / 20 ? { scale } : { scale, compactsAt };
}

function readSetup({ home, cwd, env, json, text }: SetupSources): AgentSetup {
  const files = [
    `${home}/settings.json`,
    ...['settings', 'settings.local'].map((name) => cwd && `${cwd}/.claude/${name}.json`),
  ];
  const layers = files.map((file) => (file ? json(file) : {}));
  const setting = (key: string): unknown => layers.map((layer) => layer[key]).findLast((value) => value !== undefined);
  const variable = (name: string): string =>
    String(
      [env[name], ...layers.map((layer) => asObject(layer.env)[name])].findLast((value) => value !== undefined) ?? '',
    );
  const isOn = (name: string): boolean => /^(?:1|true|yes|on)$/i.test(variable(name));
  const window = Number(variable('CLAUDE_CODE_AUTO_COMPACT_WINDOW')) || Number(setting('autoCompactWindow')) || 0;
  const percent = Number.parseFloat(variable('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE'));
  const model = variable('ANTHROPIC_MODEL') || (asString(setting('model')) ?? '');
  // `/config` writes this one switch into the client's state file, which can be megabytes long.
  const isSwitchedOff = (): boolean =>
    /"autoCompactEnabled":\s*false/.test(text(`${home}/.claude.json`) ?? text(`${home}.json`) ?? '');
  const enabled = setting('autoCompactEnabled');
  return {
    window: window > RESERVE ? window : undefined,
    share: percent > 0 && percent <= 100 ? percent / 100 : undefined,
    wideModel: WIDE.test(model) ? model.replace(WIDE, '').replace(/plan$/, '') : undefined,
    isNarrow: isOn('CLAUDE_CODE_DISABLE_1M_CONTEXT'),
    isBedrock: isOn('CLAUDE_CODE_USE_BEDROCK'),
    neverCompacts:
      isOn('DISABLE_AUTO_COMPACT') ||
      isOn('DISABLE_COMPACT') ||
      enabled === false ||
      (enabled === undefined && isSwitchedOff()),
  };
}

export const WINDOWS: Windows = {
  limitOf,
  known: [STANDARD, LARGE],
  meter,
  readSetup,
  variables:
    /^(?:CLAUDE_CODE_(?:AUTO_COMPACT_WINDOW|DISABLE_1M_CONTEXT|USE_BEDROCK)|CLAUDE_AUTOCOMPACT_PCT_OVERRIDE|ANTHROPIC_MODEL|DISABLE_(?:AUTO_)?COMPACT)$/,
};
