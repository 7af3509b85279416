import { parse } from 'smol-toml';
import { asNumber, asObject, asString } from '../../text/json';
import type { Windows } from '../agent';

// Codex states 95% of a model's window as the limit, and compacts at 90% of the whole.
const SMALL = 121_600;
const STANDARD = 258_400;
/** Its meter leaves out this much, for the instructions that every thread starts with. */
const BASELINE = 12_000;
const COMPACT_LIMIT = 'model_auto_compact_token_limit';

function compactLimitIn(text: string | undefined): number | undefined {
  if (!text?.includes(COMPACT_LIMIT)) return undefined;
  try {
    const config = parse(text);
    const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
    const limit = asNumber(profile[COMPACT_LIMIT] ?? config[COMPACT_LIMIT]) ?? 0;
    return limit > 0 ? limit : undefined;
  } catch {
    // Codex does not start with such a file, so it is not the one that the thread ran under.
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
  readSetup: ({ home, cwd, text }) => ({
    compactsAt:
      compactLimitIn(cwd ? text(`${cwd}/.codex/config.toml`) : '') ?? compactLimitIn(text(`${home}/config.toml`)),
  }),
};
