import { parse } from 'smol-toml';
import { asObject, asString } from '../../base/json';
import type { SetupSources, Windows } from '../agent';

// Codex states 95% of a model's window as the limit, and compacts at 90% of the whole.
const SMALL = 121_600;
const STANDARD = 258_400;
/** Its meter leaves out this much, for the instructions that every thread starts with. */
const BASELINE = 12_000;
const COMPACT_LIMIT = 'model_auto_compact_token_limit';

function compactLimitIn(path: string, sources: SetupSources): number | undefined {
  const text = sources.text(path);
  if (!text?.includes(COMPACT_LIMIT)) return undefined;
  try {
    const config = parse(text);
    const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
    const limit = Number(profile[COMPACT_LIMIT] ?? config[COMPACT_LIMIT]);
    return limit > 0 ? limit : undefined;
  } catch {
    sources.onFault(path);
    return undefined;
  }
}

export const WINDOWS: Windows = {
  limitOf(model) {
    if (model === null || !/^gpt-[56]/.test(model)) return undefined;
    return model.includes('spark') ? SMALL : STANDARD;
  },
  known: [SMALL, STANDARD, 475_000, 950_000],
  meter: (limit, _model, setup) => ({
    scale: limit,
    floor: limit > BASELINE * 2 ? BASELINE : 0,
    compactsAt: Math.min(Math.round((limit * 90) / 95), setup.seenToCompactAt ?? setup.compactsAt ?? Infinity),
  }),
  readSetup(sources) {
    const own = sources.cwd ? compactLimitIn(`${sources.cwd}/.codex/config.toml`, sources) : undefined;
    return { compactsAt: own ?? compactLimitIn(`${sources.home}/config.toml`, sources) };
  },
};
