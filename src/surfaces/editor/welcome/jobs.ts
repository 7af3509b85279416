import { clearStage, handOffDemo, playScene, setStage } from '../../../actions/demo';
import { debugInformation } from './debug-information';

export const WELCOME_JOBS = {
  'welcome.debugInformation': debugInformation,
  'demo.setStage': setStage,
  'demo.playScene': playScene,
  'demo.handOff': handOffDemo,
  'demo.clearStage': clearStage,
};
