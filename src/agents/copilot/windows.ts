import type { Windows } from '../agent';

// Copilot caps the prompt below the vendors' own windows. The first match wins.
const PROMPT_LIMITS: [RegExp, number][] = [
  [/-1m\b/, 936_000],
  [/^claude-(?:3|\w+-4(?:[.-][15])?(?:-\d{8})?$)/, 128_000],
  [/^claude-/, 168_000],
  [/^gpt-4o/, 64_000],
  [/^gpt-(?:4\.1|5(?:\.1)?(?:-|$))/, 128_000],
  [/^gpt-5\./, 272_000],
  [/^gemini-/, 128_000],
];

export const WINDOWS: Windows = {
  limitOf: (model) => PROMPT_LIMITS.find(([pattern]) => pattern.test(model?.toLowerCase() ?? ''))?.[1],
  known: [64_000, 128_000, 168_000, 272_000, 936_000],
  meter: (limit) => ({ scale: limit, compactsAt: Math.round(limit * 0.8) }),
};
