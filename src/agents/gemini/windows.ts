import type { Windows } from '../agent';

const GEMMA = 256_000;
const DEFAULT = 1_048_576;

export const WINDOWS: Windows = {
  limitOf: (model) => (model?.startsWith('gemma-4') ? GEMMA : DEFAULT),
  known: [GEMMA, DEFAULT, 2_097_152],
  compactsAt: (limit) => Math.round(limit / 2),
};
