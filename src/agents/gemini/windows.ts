import { asNumber, asObject } from '../../base/json';
import type { Windows } from '../agent';

const GEMMA = 256_000;
const DEFAULT = 1_048_576;

export const WINDOWS: Windows = {
  limitOf: (model) => (model?.startsWith('gemma-4') ? GEMMA : DEFAULT),
  known: [GEMMA, DEFAULT, 2_097_152],
  meter: (limit, _model, { share = 0.5 }) => ({ scale: limit, compactsAt: Math.round(limit * share) }),
  readSetup({ home, cwd, json }) {
    const share = [cwd ? json(`${cwd}/.gemini/settings.json`) : {}, json(`${home}/settings.json`)]
      .map((settings) => asNumber(asObject(settings.model).compressionThreshold))
      .find((value) => value !== undefined && value > 0 && value <= 1);
    return { share };
  },
};
