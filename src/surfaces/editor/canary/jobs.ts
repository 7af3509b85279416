import { loadSettings } from '../../../base/settings';
import {
  addStandingCanary,
  faultInName,
  installCanary,
  rememberCanaryName,
  removeStandingCanary,
  standingCanary,
  suggestCanaryName,
} from '../../../health/canary';

export const CANARY_JOBS = {
  'canary.rememberedName': (): string => loadSettings().settings['canary.name'],
  'canary.suggestName': suggestCanaryName,
  'canary.faultInName': faultInName,
  'canary.rememberName': rememberCanaryName,
  'canary.contract': installCanary,
  'canary.standingText': standingCanary,
  'canary.addStanding': addStandingCanary,
  'canary.removeStanding': removeStandingCanary,
};
