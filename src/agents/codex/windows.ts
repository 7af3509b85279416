import type { Windows } from '../agent';

// Codex states 95% of a model's window as the limit, and compacts at 90% of the whole.
const SMALL = 121_600;
const STANDARD = 258_400;

export const WINDOWS: Windows = {
  limitOf(model) {
    if (model === null || !/^gpt-[56]/.test(model)) return undefined;
    return model.includes('spark') ? SMALL : STANDARD;
  },
  known: [SMALL, STANDARD, 475_000, 950_000],
  compactsAt: (limit) => Math.round((limit * 90) / 95),
};
